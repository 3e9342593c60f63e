// Sites that other tools build from the packages.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect } from "./fixtures.js";
import { expectToPlay, installInto, packInto, reportIn, reportOf, ROOT, run, SHOP_TOML, test } from "./harness/embedding.js";

test("Vite bundles the tarball, wasm and all", async ({ page, host, folder, problems }) => {
  await installInto(folder);
  writeFileSync(join(folder, "shop.toml"), SHOP_TOML);
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><title>An app</title><queue-scope figure="checkout"></queue-scope><queue-scope id="shop"></queue-scope>
     <script type="module">
       import "queuescope";
       import shop from "./shop.toml?raw";
       document.querySelector("#shop").scenario = shop;
     </script>`,
  );
  await run(process.execPath, [join(ROOT, "tests/node_modules/vite/bin/vite.js"), "build", "--base=/app/"], { cwd: folder });
  const app = await host({ root: join(folder, "dist"), base: "/app/" });

  await page.goto(app.url());
  await expectToPlay(page.locator("queue-scope").first());
  const report = await reportIn(page.locator("#shop"));
  expect(report).toEqual(await reportOf("-", SHOP_TOML));

  // Links need the site's files beside the bundle, and the dialog says so until they are.
  problems.allow(/404/);
  await page.locator("#shop").getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("This site does not serve");
  await page.getByRole("button", { name: "Close" }).click();
  cpSync(join(folder, "node_modules/queuescope/dist"), join(folder, "dist/assets"), { recursive: true });
  await page.locator("#shop").getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).not.toContainText("This site does not serve");
  await page.goto(await page.getByRole("textbox", { name: /^Link/ }).inputValue());
  expect(await reportIn(page.locator("queue-scope"))).toEqual(report);
});

test("Hugo builds the example from the zip, and its figures and feed links play", async ({ page, host, folder }) => {
  const source = join(folder, "blog");
  cpSync(join(ROOT, "examples/hugo"), source, { recursive: true });
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync((await packInto(folder)).zip)))) {
    mkdirSync(dirname(join(source, "static", name)), { recursive: true });
    writeFileSync(join(source, "static", name), bytes);
  }
  const blog = await host({ root: join(source, "public"), base: "/blog/" });
  await run("hugo", ["--minify", "--baseURL", blog.url()], { cwd: source });

  await page.goto(blog.url("outage/"));
  const figures = page.locator("queue-scope");
  await expect(figures).toHaveCount(2);
  for (const figure of await figures.all()) await expectToPlay(figure);
  expect(await reportIn(figures.last())).toEqual(await reportOf(join(source, "content/outage/outage.toml")));

  const shown = [];
  for (const figure of await figures.all()) shown.push([await figure.locator("a").getAttribute("href"), await reportIn(figure)]);
  for (const [link, report] of shown) {
    await page.goto(blog.url());
    await page.goto(link);
    expect(await reportIn(figures)).toEqual(report);
  }
});
