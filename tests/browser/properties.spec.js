// The element under a page's script: its attributes, its properties, and calls at awkward moments.

import { expect } from "./fixtures.js";
import { queuescope, reportIn, reportOf, SHOP, SHOP_TOML, test } from "./harness/embedding.js";

const NINE = "producer.checkout.count=9";

test("each property reflects its attribute, both ways", async ({ page, blog }) => {
  await blog("");
  const values = { figure: "fan-out", src: "a.toml", link: "v1.a", at: "2s", theme: "dark", autoplay: false, heading: true, controls: "play legend" };

  const seen = await page.evaluate((values) => {
    const [written, assigned] = [0, 1].map(() => document.createElement("queue-scope"));
    const each = (read) => Object.fromEntries(Object.keys(values).map((name) => [name, read(name)]));
    const absent = each((name) => written[name]);
    each((name) => written.setAttribute(name, values[name]));
    Object.assign(assigned, values);
    const isSame = assigned.outerHTML === written.outerHTML;
    each((name) => (assigned[name] = undefined));
    return { absent: [...new Set(Object.values(absent))], read: each((name) => written[name]), isSame, left: assigned.getAttributeNames() };
  }, values);

  expect(seen).toEqual({ absent: [null], read: values, isSame: true, left: [] });
});

test("properties that were set before the element was defined are kept", async ({ page, site, host }) => {
  const post = `<!doctype html><title>A post</title><queue-scope figure="checkout"></queue-scope>${"<queue-scope></queue-scope>".repeat(2)}`;
  await page.goto((await host({ files: { "index.html": post } })).url());

  await page.evaluate(
    async ([script, set, shop, toml]) => {
      const [named, given, written] = document.querySelectorAll("queue-scope");
      Object.assign(named, { figure: "two-consumers", set, theme: "dark", controls: false });
      given.scenario = shop;
      written.setAttribute("scenario", toml);
      await import(script);
    },
    [site.url("queuescope.js"), NINE, SHOP, SHOP_TOML],
  );

  const [named, ...shops] = await page.locator("queue-scope").all();
  expect((await reportIn(named)).published).toBe(9);
  await expect(named.locator(".frame.dark figure.bare")).toBeVisible();
  await named.evaluate((element) => element.set("producer.checkout.count", 4));
  expect((await reportIn(named)).published).toBe(4);
  for (const shop of shops) expect(await reportIn(shop)).toEqual(await reportOf("-", SHOP_TOML));
});

test("a switch is off however that is spelled", async ({ page, blog }) => {
  await blog(`<queue-scope figure="checkout" autoplay="False"></queue-scope>`);
  const figure = page.locator("queue-scope");
  await expect(figure.getByRole("button", { name: "Play", exact: true })).toBeVisible();

  for (const [spellings, isOn] of [[[false, "false", "False", " NO ", "0", "off", "none"], false], [[true, "", "True", "yes", "1", "ON"], true]]) {
    for (const spelling of spellings) {
      const read = await figure.evaluate((element, spelling) => {
        const names = ["autoplay", "controls", "heading"];
        return names.map((name) => ((element[name] = spelling), element[name]));
      }, spelling);
      expect(read, String(spelling)).toEqual([isOn, isOn, isOn]);
      await expect(figure.locator("figcaption")).toBeVisible({ visible: isOn });
      await expect(figure.getByRole("button", { name: "Restart" })).toBeVisible({ visible: isOn });
    }
  }
});

test("empty attributes are ignored, and writing one does not load the figure afresh", async ({ page, blog }) => {
  await blog(`<queue-scope figure="checkout" link="" src=" " at="" set="" theme=""></queue-scope>`);
  const figure = page.locator("queue-scope");
  expect(await reportIn(figure)).toEqual(await reportOf("checkout"));

  const isKept = await figure.evaluate((element) => {
    const { ready } = element;
    Object.assign(element, { link: null, at: " ", set: undefined, figure: "checkout" });
    return element.ready === ready;
  });
  expect(isKept).toBe(true);
});

test("a set() that is refused before `ready` leaves the figure, and the calls around it", async ({ page, blog }) => {
  await blog("");

  const refusal = await page.evaluate(() => {
    const element = Object.assign(document.createElement("queue-scope"), { figure: "checkout" });
    document.body.append(element);
    element.set("job.search.wrok", "1s");
    element.set("producer.checkout.count", 4);
    return element.ready.catch((error) => error.message);
  });

  const figure = page.locator("queue-scope");
  expect(refusal).toContain("Did you mean `work`");
  expect((await reportIn(figure)).published).toBe(4);
  await expect(figure.locator(".stage")).toBeVisible();
  await expect(figure.getByRole("alert")).toContainText("Did you mean `work`");
});

test("calls reach only the figure that they were meant for", async ({ page, blog }) => {
  await blog("");

  const published = await page.evaluate(async () => {
    const enlarge = (element) => element.set("producer.checkout.count", 9);
    const mount = (element) => document.body.append(element);
    const unmount = async (element) => element.remove();
    const settle = (element) => element.ready.catch(() => {});
    const name = (figure) => (element) => (element.figure = figure);
    const journeys = {
      "before it is mounted": [enlarge, name("checkout"), mount],
      "before it names a figure": [mount, settle, enlarge, name("checkout")],
      "while it moves": [name("checkout"), mount, enlarge, mount],
      "once it names the next": [name("fan-out"), mount, settle, unmount, name("checkout"), enlarge, mount],
      "while it is unmounted": [name("checkout"), mount, settle, unmount, enlarge, mount],
      "unmounted, for another": [name("fan-out"), mount, settle, unmount, enlarge, name("checkout"), mount],
      "unmounted while it loads": [name("checkout"), mount, enlarge, unmount, mount],
      "after a failure": [name("nothing"), mount, settle, enlarge, name("checkout")],
    };
    const published = {};
    for (const [when, steps] of Object.entries(journeys)) {
      const element = document.createElement("queue-scope");
      for (const step of steps) await step(element);
      await element.ready;
      published[when] = element.report().published;
      element.remove();
    }
    return published;
  });

  expect(published).toEqual({
    "before it is mounted": 9,
    "before it names a figure": 9,
    "while it moves": 9,
    "once it names the next": 9,
    "while it is unmounted": 1,
    "unmounted, for another": 1,
    "unmounted while it loads": 1,
    "after a failure": 1,
  });
});

test("a link's options stand in for attributes that the element lacks", async ({ page, blog }) => {
  const link = `${await queuescope(["link", "checkout"])}&amp;theme=dark&amp;heading=no`;
  await blog(`<queue-scope link="${link}"></queue-scope>`);
  const figure = page.locator("queue-scope");
  await expect(figure.locator(".frame.dark .stage")).toBeVisible();
  await expect(figure.locator("figcaption")).toBeHidden();

  await figure.evaluate((element) => (element.theme = "light"));
  await expect(figure.locator(".frame.light")).toBeVisible();
});

test("forty unmounts leave no nodes and no listeners", async ({ page, blog }) => {
  await blog("");
  const devtools = await page.context().newCDPSession(page);
  const mountAndUnmount = (rounds) =>
    page.evaluate(async (rounds) => {
      for (let round = 0; round < rounds; round++) {
        const figure = Object.assign(document.createElement("queue-scope"), { figure: "checkout" });
        document.body.append(figure);
        await figure.ready;
        figure.shadowRoot.querySelector(".frame").dispatchEvent(new Event("pointerdown"));
        figure.remove();
      }
    }, rounds);
  async function count() {
    await devtools.send("HeapProfiler.collectGarbage");
    return devtools.send("Memory.getDOMCounters");
  }
  // The first figure starts the instance, which stays. What a figure held may take a second collection to go.
  await mountAndUnmount(1);
  await count();
  const before = await count();

  await mountAndUnmount(40);

  await expect.poll(async () => (await count()).nodes).toBeLessThanOrEqual(before.nodes);
  expect((await count()).jsEventListeners).toBeLessThanOrEqual(before.jsEventListeners);
});
