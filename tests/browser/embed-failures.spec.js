// Each way that a figure can fail to load says what failed, beside the element's children.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, expect } from "./fixtures.js";
import { expectToPlay, queuescope, strictPolicy, test } from "./harness/embedding.js";

const WASM = "queuescope-element_bg.wasm";
const CORS = { "Access-Control-Allow-Origin": "*" };
const APP_SHELL = "\n<!doctype html><title>My app</title>";
const guest = (attributes) => `<queue-scope ${attributes}><p>A picture of it</p></queue-scope>`;

async function expectFailure(figure, message) {
  const rejection = await figure.evaluate((element) => element.ready.catch((error) => error.message));
  expect(rejection).toMatch(message);
  expect(await figure.getByRole("alert").textContent()).toBe(rejection);
  await expect(figure.getByRole("alert")).toBeVisible();
  await expect(figure.getByText("A picture of it")).toBeVisible();
}

for (const [fault, contents, message] of [
  ["is missing", () => null, /_bg\.wasm could not be fetched: the server answered 404/],
  ["is answered with a page", () => APP_SHELL, /_bg\.wasm could not be fetched: the server answered with an HTML page/],
  ["is cut short", () => readFileSync(join(DIST, WASM)).subarray(0, 5000), /_bg\.wasm is damaged/],
  ["is garbled", () => readFileSync(join(DIST, WASM)).fill(7, 20_000, 30_000), /_bg\.wasm is damaged/],
]) {
  test(`the wasm ${fault}`, async ({ page, host, blog, problems }) => {
    problems.allow(/404/);
    const from = await host({ root: DIST, headers: CORS, files: { [WASM]: contents() } });
    await blog(guest('figure="checkout"'), { from });

    await expectFailure(page.locator("queue-scope"), message);
  });
}

test("the policy lacks 'wasm-unsafe-eval'", async ({ page, site, blog, problems }) => {
  problems.allow(/WebAssembly/);
  await blog(guest('figure="checkout"'), { policy: strictPolicy(site.origin).replace(" 'wasm-unsafe-eval'", "") });

  await expectFailure(page.locator("queue-scope"), /policy forbids WebAssembly\nAdd 'wasm-unsafe-eval' to script-src/);
});

test("the policy lacks connect-src", async ({ page, site, blog, problems }) => {
  problems.allow(/Content.Security.Policy|connect-src/);
  await blog(guest('figure="checkout"'), { policy: strictPolicy(site.origin).replace(/; connect-src.*/, "") });

  await expectFailure(page.locator("queue-scope"), /_bg\.wasm could not be fetched\n.*the page's policy/);
});

test("the browser has no WebAssembly", async ({ page, blog }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await blog(guest('figure="checkout"'));

  await expectFailure(page.locator("queue-scope"), /needs WebAssembly/);
});

test("each mistake in a page is named, and the good figure among them plays", async ({ page, blog, problems }) => {
  problems.allow(/404/);
  const link = await queuescope(["link", "fan-out", "--seed", "7"]);
  const mistakes = [
    ["", /has nothing to show/],
    ['figure="fanout"', /no built-in figure called `fanout`\nDid you mean `fan-out`/],
    ['figure="checkout" set="job.search.wrok=2s"', /setting `job.search.wrok=.*\nDid you mean `work`/],
    ['figure="checkout" set="seed"', /`seed`/],
    ['figure="checkout" at="noon"', /`at` is `noon`, which is not a time/],
    ['src="gone.toml"', /^gone\.toml could not be fetched: the server answered 404/],
    ['src="app.toml"', /^app\.toml could not be fetched: the server answered with an HTML page/],
    [`link="${link.slice(0, -3)}"`, /cut short or damaged/],
    [`link="${link.replace("#v1.", "#v9.")}"`, /version 9/],
  ];
  const body = mistakes.map(([attributes]) => guest(attributes)).join("") + guest('figure="checkout"');
  await blog(body, { policy: false, files: { "app.toml": APP_SHELL } });

  const figures = page.locator("queue-scope");
  for (const [index, [, message]] of mistakes.entries()) await expectFailure(figures.nth(index), message);
  await expectToPlay(figures.last());
});

test("a bad scenario gets the command line's message", async ({ page, blog, folder }) => {
  const files = {
    "slip.toml": '[sqs.orders]\nvisibilty_timeout = "30s"\n',
    "syntax.toml": "[sqs.orders\n",
    "range.json": '{\n  "sqs": { "orders": { "delay": "1h" } }\n}',
  };
  const names = Object.keys(files);
  await blog(names.map((name) => guest(`src="${name}"`)).join(""), { policy: false, files });

  for (const [index, name] of names.entries()) {
    writeFileSync(join(folder, name), files[name]);
    const { stderr } = await queuescope(["run", name], { cwd: folder }).catch((failure) => failure);
    expect(stderr).toMatch(new RegExp(`^${name}:\\d+:\\d+: `));
    await expect.poll(() => page.locator("queue-scope").nth(index).getByRole("alert").textContent()).toBe(stderr.trim());
  }
});

test("wasm that could not be fetched is tried again for the next figure", async ({ page, blog, problems }) => {
  problems.allow(/503/);
  await page.route(`**/${WASM}`, (route) => route.fulfill({ status: 503, headers: CORS }));
  await blog(guest('figure="checkout"'));
  const figure = page.locator("queue-scope");
  await expectFailure(figure, /the server answered 503/);

  await page.unrouteAll();
  await figure.evaluate((element) => element.setAttribute("figure", "fan-out"));
  await expectToPlay(figure);
});
