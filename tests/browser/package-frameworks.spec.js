// The npm tarball in React 19 and Vue 3 apps, under Vite's dev server and from its build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect } from "./fixtures.js";
import { expectToPlay, installInto, reportIn, reportOf, ROOT, run, SHOP_TOML, test as withFolder } from "./harness/embedding.js";

const MODULES = join(ROOT, "tests/node_modules");

// Each app passes `props` on to the element as a wrapper component would, `undefined` and all, and notes its events.
const APPS = {
  React: `
    import { StrictMode } from "react";
    import { createRoot } from "react-dom/client";
    const root = createRoot(document.querySelector("main"));
    const hear = (event) => heard.push(event.type);
    window.show = ({ figure, scenario, link, set, at, autoplay, controls }) =>
      root.render(
        <StrictMode>
          <queue-scope {...{ figure, scenario, link, set, at, autoplay, controls }} onplay={hear} onpause={hear} onended={hear} onchange={hear} />
        </StrictMode>,
      );`,
  Vue: `
    import { createApp, shallowRef } from "vue/dist/vue.esm-bundler.js";
    const props = shallowRef();
    const app = createApp({
      setup: () => ({ props, hear: (event) => heard.push(event.type) }),
      template: \`<queue-scope v-if="props" :figure="props.figure" :scenario="props.scenario" :link="props.link" :set="props.set" :at="props.at"
        :autoplay="props.autoplay" :controls="props.controls" @play="hear" @pause="hear" @ended="hear" @change="hear" />\`,
    });
    app.config.compilerOptions.isCustomElement = (tag) => tag === "queue-scope";
    app.mount("main");
    window.show = (given) => (props.value = given);`,
};

/** Installs the tarball, and borrows the frameworks from the tests' own packages. */
async function createProject(folder) {
  await installInto(folder);
  for (const name of ["react", "react-dom", "vue", "@types"]) symlinkSync(join(MODULES, name), join(folder, "node_modules", name), "junction");
}

async function createApp(folder, script) {
  await createProject(folder);
  const page = `<!doctype html><title>An app</title><link rel="icon" href="data:,"><main></main><script type="module" src="/app.jsx"></script>`;
  writeFileSync(join(folder, "index.html"), page);
  writeFileSync(join(folder, "app.jsx"), `import "queuescope"; window.heard = []; ${script}`);
}

const test = withFolder.extend({
  /** Starts a Vite dev server in `folder`, on a free loopback port, and gives its address. */
  async devServer({ folder, page }, use) {
    let server;
    await use(async (vite) => {
      const args = [join(MODULES, vite, "bin/vite.js"), "--host", "127.0.0.1", "--port", "0"];
      server = spawn(process.execPath, args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
      let printed = "";
      server.stdout.on("data", (text) => (printed += text));
      const address = () => stripVTControlCharacters(printed).match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0];
      await expect.poll(address, { timeout: 30_000 }).toBeDefined();
      return address();
    });
    // Or the page would report that it has lost the server.
    await page.close();
    if (server?.kill()) await once(server, "exit");
  },
});

async function expectToFollowItsProps(page) {
  const show = (props) => page.evaluate((props) => void window.show(props), props);
  const heard = () => page.evaluate(() => window.heard);
  const figure = page.locator("queue-scope");
  const published = async () => (await reportIn(figure)).published;
  const play = figure.getByRole("button", { name: "Play", exact: true });
  await page.waitForFunction(() => window.show);

  const props = { figure: "two-consumers", set: "producer.checkout.count=9", autoplay: false, link: "", at: "" };
  await show(props);
  expect(await published()).toBe(9);
  await expect(play).toBeVisible();

  await figure.evaluate((element) => element.set("producer.checkout.count", 2));
  expect(await published()).toBe(2);
  await figure.evaluate((element) => {
    element.addEventListener("play", () => element.seek(3_600_000), { once: true });
    element.play();
  });
  await expect.poll(heard).toEqual(["change", "play", "pause", "ended"]);

  await show({ ...props, controls: false });
  await expect(figure.getByRole("button", { name: "Restart" })).toBeHidden();
  expect(await published(), "rendering again keeps the reader's run").toBe(2);

  await show({ ...props, set: "producer.checkout.count=5" });
  await expect.poll(published).toBe(5);
  await show({ ...props, set: undefined, scenario: SHOP_TOML });
  await expect.poll(() => reportIn(figure)).toEqual(await reportOf("-", SHOP_TOML));
  await show({ figure: "fan-out" });
  await expect.poll(() => reportIn(figure)).toEqual(await reportOf("fan-out"));
}

for (const [framework, script] of Object.entries(APPS)) {
  test(`${framework} drives the element under Vite's dev server`, async ({ page, folder, devServer }) => {
    await createApp(folder, script);
    await page.goto(await devServer("vite"));
    await expectToFollowItsProps(page);
  });

  test(`${framework} drives the element in Vite's build`, async ({ page, folder, host }) => {
    await createApp(folder, script);
    await run(process.execPath, [join(MODULES, "vite/bin/vite.js"), "build"], { cwd: folder });
    await page.goto((await host({ root: join(folder, "dist") })).url());
    await expectToFollowItsProps(page);
  });
}

for (const [version, vite] of [[7, "vite7"], [8, "vite"]]) {
  test(`Vite ${version}'s dev server plays a figure, and the link that it shares`, async ({ page, folder, devServer }) => {
    await createApp(folder, `document.querySelector("main").innerHTML = '<queue-scope figure="checkout"></queue-scope>';`);
    await page.goto(await devServer(vite));
    const figure = page.locator("queue-scope");
    await expectToPlay(figure);

    await figure.getByRole("button", { name: "Share" }).click();
    await page.goto(await page.getByRole("textbox", { name: /^Link/ }).inputValue());
    expect(await reportIn(figure)).toEqual(await reportOf("checkout"));
  });
}

test("the types fit JSX and the properties, and catch a slip", async ({ folder }) => {
  await createProject(folder);
  writeFileSync(
    join(folder, "app.tsx"),
    `import type {} from "queuescope/react";
     export const good = <queue-scope figure="fan-out" set="seed=7" autoplay={false} controls="play" onended={(event) => event.type}
       ref={(element) => element?.set("seed", 8)} />;
     document.createElement("queue-scope").set = "seed=9";
     // @ts-expect-error
     export const unheard = <queue-scope onEnded={() => {}} />;`,
  );

  const tsc = [join(MODULES, "typescript/bin/tsc"), "--noEmit", "--strict", "--module", "preserve", "--jsx", "react-jsx", "app.tsx"];
  expect(await run(process.execPath, tsc, { cwd: folder }).catch((failure) => failure.stdout + failure.stderr)).toBe("");
});
