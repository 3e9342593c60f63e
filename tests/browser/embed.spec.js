// The element as a guest. Unless a test says otherwise, its page is on another origin, under the strict policy.

import { DIST, expect } from "./fixtures.js";
import { expectToPlay, queuescope, reportIn, reportOf, SHOP, SHOP_TOML, test } from "./harness/embedding.js";

const CORS = { "Access-Control-Allow-Origin": "*" };
const paused = (name, more = "") => `<queue-scope figure="${name}" autoplay="false" ${more}></queue-scope>`;

/** Notes each wasm instance's memory, and the frames that are asked for. */
const spy = (page) =>
  page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    const frame = requestAnimationFrame;
    Object.assign(window, { memories: [], framesAskedFor: 0 });
    WebAssembly.instantiate = async (...args) => {
      const made = await instantiate(...args);
      window.memories.push(made.exports.memory);
      return made;
    };
    window.requestAnimationFrame = (callback) => (window.framesAskedFor++, frame(callback));
  });

test("a figure, a file and a link play although the wasm has the wrong type", async ({ page, host, blog }) => {
  const types = { ".wasm": "text/plain" };
  const from = await host({ root: DIST, base: "/a/b/", headers: CORS, types, files: { "shop.toml": SHOP_TOML } });
  const link = await queuescope(["link", "fan-out", "--set", "job.search.work=9s"]);

  await blog(
    `<queue-scope figure="checkout"></queue-scope><queue-scope src="${from.url("shop.toml")}"></queue-scope>
     <queue-scope link="${link}"></queue-scope>`,
    { from },
  );

  const expected = [await reportOf("checkout"), await reportOf("-", SHOP_TOML), await reportOf(link)];
  for (const [index, report] of expected.entries()) {
    const figure = page.locator("queue-scope").nth(index);
    expect(await reportIn(figure)).toEqual(report);
    await expectToPlay(figure);
  }
});

test("`set` goes on top of a link", async ({ page, blog }) => {
  const link = await queuescope(["link", "fan-out", "--set", "job.search.work=9s"]);
  await blog(`<queue-scope link="${link.split("#")[1]}" set="producer.checkout.count=2"></queue-scope>`);

  const both = await queuescope(["link", link, "--set", "producer.checkout.count=2"]);
  expect(await reportIn(page.locator("queue-scope"))).toEqual(await reportOf(both));
});

test("the page's styles change nothing inside the figure", async ({ page, blog }) => {
  await blog(paused("fan-out", 'at="3s"'), { policy: false });
  const figure = page.locator("queue-scope");
  const looks = () =>
    figure.evaluate(async (element) => {
      await element.ready;
      const frame = element.shadowRoot.querySelector(".frame");
      const origin = frame.getBoundingClientRect();
      return [frame, ...frame.querySelectorAll("*")].map((part) => {
        const { x, y, width, height } = part.getBoundingClientRect();
        const box = width ? [x - origin.x, y - origin.y, width, height].map((length) => length.toFixed(0)) : [];
        const style = getComputedStyle(part);
        const names = ["color", "fill", "stroke", "font", "direction", "textTransform", "textShadow", "cursor"];
        return [part.localName, ...box, ...names.map((name) => style[name])].join(" ");
      });
    });
  await page.addStyleTag({ content: "queue-scope { position: fixed; top: 0; left: 0; width: 1200px !important }" });
  await expect(figure.locator(".stage > svg")).toHaveAttribute("viewBox", /^0 0 844 /);
  const before = await looks();

  await page.addStyleTag({
    content: `html { font-size: 40px; direction: rtl; --ink: red; --page: red }
      * { color: lime !important; font: italic 900 3rem/4 cursive !important; letter-spacing: 1em; word-spacing: 2em;
        text-transform: uppercase; text-align: right; text-indent: 3em; text-shadow: 2px 2px red; white-space: pre;
        fill: red; stroke: red; stroke-width: 9; cursor: wait; list-style: square; box-sizing: content-box }
      svg, button, input, figure, div, .frame, .root { display: none !important }`,
  });

  expect(await looks()).toEqual(before);
  await expectToPlay(figure);
});

test("it takes the room there is in a page that shrinks things to fit, and hides with its parent", async ({ page, blog }) => {
  await blog(paused("checkout"), { policy: false });
  await page.addStyleTag({ content: "main { display: flex; flex-direction: column; align-items: center; width: 700px }" });
  const figure = page.locator("queue-scope");
  await reportIn(figure);
  expect((await figure.boundingBox()).width).toBe(700);

  await page.addStyleTag({ content: "main { visibility: hidden }" });
  await expect(figure.locator("figure")).toBeHidden();
});

test("--qs- variables theme it", async ({ page, blog }) => {
  await blog(paused("checkout"), { policy: false });
  await page.addStyleTag({
    content: `main { --qs-page: rgb(1, 2, 3); --qs-ink: rgb(4, 5, 6); --qs-job-1: rgb(7, 8, 9); --qs-font: serif;
      --qs-radius: 3px; --qs-padding: 5px }`,
  });

  const frame = page.locator("queue-scope .frame");
  await expect(frame).toHaveCSS("background-color", "rgb(1, 2, 3)");
  await expect(frame).toHaveCSS("color", "rgb(4, 5, 6)");
  await expect(frame).toHaveCSS("font-family", "serif");
  await expect(frame).toHaveCSS("border-top-left-radius", "3px");
  await expect(frame).toHaveCSS("padding-left", "5px");
  await expect(frame.locator(".fill-job-1").first()).toHaveCSS("fill", "rgb(7, 8, 9)");
});

test("twenty figures share one instance, and each is drawn when it is ready, before the next is begun", async ({ page, site, blog }) => {
  await spy(page);
  await blog("");

  const drawn = await page.evaluate(async () => {
    const figures = Array.from({ length: 20 }, () => document.createElement("queue-scope"));
    for (const figure of figures) figure.setAttribute("figure", "three-ways");
    for (const figure of figures) figure.pause();
    const countDrawn = () => figures.filter((figure) => figure.shadowRoot.querySelector(".picture text")).length;
    const counts = figures.map((figure) => figure.ready.then(countDrawn));
    document.body.append(...figures);
    return Promise.all(counts);
  });

  expect(drawn).toEqual(Array.from({ length: 20 }, (_, index) => index + 1));
  expect(await page.evaluate(() => window.memories.length)).toBe(1);
  expect(site.requests.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  await expectToPlay(page.locator("queue-scope").last());
});

test("removing a figure stops its timer, and it plays again when it is put back", async ({ page, blog }) => {
  await spy(page);
  await blog(`<queue-scope figure="three-ways"></queue-scope>`);
  await page.waitForFunction(() => window.framesAskedFor > 5, null, { polling: 50 });

  const framesAfter = await page.evaluate(async () => {
    window.figure = document.querySelector("queue-scope");
    window.figure.remove();
    const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    await wait(100);
    const before = window.framesAskedFor;
    await wait(400);
    return window.framesAskedFor - before;
  });

  expect(framesAfter).toBe(0);
  await page.evaluate(() => document.body.append(window.figure));
  await expectToPlay(page.locator("queue-scope"));
});

test("removing a figure frees its memory", async ({ page, blog }) => {
  await spy(page);
  await blog("");
  const bytesAfter = (rounds) =>
    page.evaluate(async (rounds) => {
      for (let round = 0; round < rounds; round++) {
        const figure = document.createElement("queue-scope");
        figure.setAttribute("figure", "three-ways");
        document.body.append(figure);
        await figure.ready;
        figure.remove();
        await new Promise((resolve) => setTimeout(resolve));
      }
      return window.memories[0].buffer.byteLength;
    }, rounds);

  const settled = await bytesAfter(5);
  // Wasm memory grows 64 KiB at a time, and a figure that was kept would take more than that.
  expect(await bytesAfter(30)).toBeLessThanOrEqual(settled + 65_536);
});

test("the script may be loaded again, under other addresses", async ({ page, site, host, blog }) => {
  const mirror = await host({ root: DIST, headers: CORS });
  const copies = [site.url("queuescope.js"), site.url("queuescope.js?v=2"), mirror.url("queuescope.js")];
  await spy(page);
  await blog(copies.map((src) => `<script type="module" src="${src}"></script>`).join("") + paused("checkout"), { policy: false });

  const digests = await page.evaluate(
    ([copies, shop]) => Promise.all(copies.map(async (src) => (await (await import(src)).simulate(shop)).digest)),
    [copies, SHOP],
  );

  expect(digests).toEqual(Array(3).fill((await reportOf("-", SHOP_TOML)).digest));
  expect(await page.evaluate(() => window.memories.length), "one for the figure, and one for each call").toBe(4);
  expect(site.requests.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  await expectToPlay(page.locator("queue-scope"));
});

test("children stand in until the figure is drawn", async ({ page, blog }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.exposeFunction("held", () => held);
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (...args) => window.held().then(() => fetch(...args));
  });
  await blog(`<queue-scope figure="checkout"><p>A picture of it</p></queue-scope>`);
  await page.evaluate(() => customElements.whenDefined("queue-scope").then(() => {}));
  await expect(page.getByText("A picture of it")).toBeVisible();

  release();

  await expect(page.locator("queue-scope figure")).toBeVisible();
  await expect(page.getByText("A picture of it")).toBeHidden();
});

test("the last source wins over a slower one, and a failure leaves nothing behind", async ({ page, host, blog }) => {
  const from = await host({ root: DIST, headers: CORS, files: { "shop.toml": SHOP_TOML } });
  await blog(paused("checkout"), { from });
  const figure = page.locator("queue-scope");

  const outcomes = await figure.evaluate(async (element, src) => {
    await element.ready;
    element.setAttribute("figure", "nothing");
    element.set("seed", 9);
    element.set("job.nobody.work", "1s");
    const failed = await element.ready.catch(() => "failed");
    element.setAttribute("src", src);
    const promised = element.ready;
    const stale = element.shadowRoot.querySelector(".failure").textContent;
    await new Promise((resolve) => setTimeout(resolve));
    element.removeAttribute("src");
    element.setAttribute("figure", "fan-out");
    await promised;
    await new Promise((resolve) => setTimeout(resolve, 300));
    return { failed, stale };
  }, from.url("shop.toml"));

  expect(outcomes).toEqual({ failed: "failed", stale: "" });
  expect(await reportIn(figure)).toEqual(await reportOf("fan-out"));
  await expect(figure.locator("figure")).toHaveCount(1);
});

test("the page hears of playing, pausing, ending and changes, and may act on them at once", async ({ page, blog }) => {
  await blog(paused("checkout"));
  const figure = page.locator("queue-scope");
  await figure.evaluate(async (element) => {
    await element.ready;
    window.heard = [];
    for (const type of ["play", "pause", "ended"]) element.addEventListener(type, () => window.heard.push(type));
    element.addEventListener("change", () => window.heard.push(`change to ${element.report().published}`));
    element.addEventListener("ended", () => element.set("producer.checkout.count", 3));
  });
  const heard = () => page.evaluate(() => window.heard);

  await figure.getByRole("combobox", { name: "Speed" }).selectOption("8×");
  await figure.getByRole("button", { name: "Play", exact: true }).click();
  await expect.poll(heard).toEqual(["play", "pause", "ended", "change to 3"]);

  await figure.evaluate((element) => {
    window.heard = [];
    element.addEventListener("play", () => element.remove());
    element.play();
  });
  await expect.poll(heard).toEqual(["play", "pause"]);
});

test("playing and asking why fetch nothing but the scripts and one wasm file", async ({ page, site, blog }) => {
  await blog(paused("checkout"));
  const figure = page.locator("queue-scope");
  await expectToPlay(figure);
  await figure.locator('[data-target^="inspect:"]').first().press("Enter");

  await expect(figure.locator(".panel .details")).toBeVisible();
  expect(site.requests.filter((path) => !path.endsWith(".js"))).toEqual(["/queuescope/queuescope-element_bg.wasm"]);
});
