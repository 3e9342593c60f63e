// The Share dialog, on another origin and under the strict policy.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { accessibilityViolations, DIST, expect } from "./fixtures.js";
import { expectToPlay, reportIn, reportOf, ROOT, SHOP, strictPolicy, test } from "./harness/embedding.js";
import { download, onShow, openShare } from "./harness/sharing.js";

test("a link holds the reader's changes, clicks and playhead, for the page and the command line", async ({ page, site, blog }) => {
  await blog(`<queue-scope figure="dashboard-zero" set="seed=5" at="1s"></queue-scope>`);
  const figure = page.locator("queue-scope");
  await figure.getByRole("slider", { name: "Visibility timeout" }).press("Home");
  await figure.getByRole("button", { name: "Buy one" }).click();
  await figure.getByRole("button", { name: /^Crash/ }).first().click();
  // Sharing pauses it, here with messages in flight.
  const requests = [...site.requests];
  const { link } = await openShare(figure);
  expect(site.requests, "sharing fetches nothing").toEqual(requests);
  const [report, shown] = [await reportIn(figure), await onShow(figure)];
  const width = await figure.evaluate((element) => element.offsetWidth);

  expect(link.startsWith(site.url("embed.html#v1."))).toBe(true);
  expect(report.published).toBe(2);
  expect(await reportOf(link)).toEqual(report);

  await blog(`<queue-scope link="${link}"></queue-scope>`);
  expect(await figure.evaluate((element) => element.ready.then(() => element.offsetWidth))).toBe(width);
  expect(await onShow(figure)).toEqual(shown);
  expect((await openShare(figure)).link).toBe(link);

  await page.goto(link);
  expect(await reportIn(figure)).toEqual(report);
  await expect(figure.locator(".clock")).toHaveText(shown.clock);
  await expect(figure.getByRole("button", { name: "Play", exact: true })).toBeVisible();
});

test("both snippets play when pasted, and from the start if the box is cleared", async ({ page, blog }) => {
  await blog(`<queue-scope at="end"></queue-scope>`);
  const figure = page.locator("queue-scope");
  await figure.evaluate((element, shop) => (element.scenario = shop), SHOP);
  const report = await reportIn(figure);
  const { dialog, iframe } = await openShare(figure);
  await dialog.getByRole("checkbox", { name: /^Open paused at/ }).uncheck();
  const script = await dialog.getByRole("textbox", { name: /^Embed/ }).inputValue();
  expect(script.split("\n")).toHaveLength(2);

  await blog("", { policy: false, files: { "index.html": `<!doctype html><title>Pasted</title>${script}${iframe}` } });

  expect(await reportIn(figure)).toEqual(report);
  await expect(figure.getByRole("button", { name: "Pause", exact: true })).toBeVisible();
  await page.locator("iframe").scrollIntoViewIfNeeded();
  expect(await reportIn(page.frameLocator("iframe").locator("queue-scope"))).toEqual(report);
});

test("the keyboard opens it, copies the link and closes it", async ({ page, blog }) => {
  await blog(`<queue-scope figure="checkout" at="1s"></queue-scope><textarea aria-label="Draft"></textarea>`);
  const share = page.getByRole("button", { name: "Share" });

  await share.press("Enter");
  await expect(page.getByRole("button", { name: "Copy link" })).toBeFocused();
  const link = await page.getByRole("textbox", { name: /^Link/ }).inputValue();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Link copied.");
  await page.keyboard.press("Escape");

  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(share).toBeFocused();
  await page.getByRole("textbox", { name: "Draft" }).press("ControlOrMeta+v");
  await expect(page.getByRole("textbox", { name: "Draft" })).toHaveValue(link);
});

for (const [theme, width] of [["light", 1280], ["dark", 320]]) {
  test(`it fits at ${width} px in the ${theme} theme, axe finds nothing, and a click outside closes it`, async ({ page, site }) => {
    await page.setViewportSize({ width, height: 640 });
    await page.goto(site.url(`embed.html#figure=checkout&at=1s&theme=${theme}`));
    const { dialog } = await openShare(page.locator("queue-scope"));

    await expect(dialog).toBeInViewport({ ratio: 1 });
    expect(await dialog.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect(await accessibilityViolations(page)).toEqual([]);
    await page.mouse.click(2, 2);
    await expect(dialog).toHaveCount(0);
  });
}

for (const [theme, name, at] of [["light", "three-ways", "2s"], ["dark", "whole-path", "end"]]) {
  test(`the PNG of ${name} is its SVG as the browser draws it, in the ${theme} theme`, async ({ page, blog }) => {
    await blog(`<queue-scope figure="${name}" at="${at}" theme="${theme}"></queue-scope>`);
    const figure = page.locator("queue-scope");
    await openShare(figure);
    const clock = await figure.locator(".clock").textContent();
    const [svg, png] = [await download(page, "SVG"), await download(page, "PNG")];
    expect(svg.name).toMatch(/^[a-z0-9-]+\.svg$/);
    expect(svg.bytes.toString()).toContain(`>${clock}</text>`);

    await blog("", { policy: false, files: { "a.svg": svg.bytes, "a.png": png.bytes } });
    const { zoom, corner, unlike } = await page.evaluate(async () => {
      const images = ["a.svg", "a.png"].map((src) => Object.assign(new Image(), { src }));
      await Promise.all(images.map((image) => image.decode()));
      const { width, height } = images[1];
      const [ours, theirs] = images.map((image) => {
        const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
        pen.drawImage(image, 0, 0, width, height);
        return pen.getImageData(0, 0, width, height).data;
      });
      let [inked, differing] = [0, 0];
      for (let red = 0; red < ours.length; red += 4) {
        inked += Math.abs(ours[red] - ours[0]) > 100;
        differing += Math.abs(ours[red] - theirs[red]) > 100;
      }
      return { zoom: width / images[0].width, corner: [...theirs.subarray(0, 4)], unlike: differing / inked };
    });

    expect(zoom).toBe(2);
    expect(corner).toEqual(theme === "dark" ? [0x14, 0x16, 0x1c, 255] : [0xff, 0xfd, 0xf9, 255]);
    // Only the edges of letters differ.
    expect(unlike).toBeLessThan(0.03);
  });
}

test("a scenario's words stay words in the page, the snippets and the pictures", async ({ page, blog }) => {
  const words = `</text></a>"'><b id=x>{{ & }}`;
  const scenario = {
    title: words,
    caption: words,
    producer: { checkout: { to: "orders", label: words, attributes: { a: words }, body: { a: words } } },
    sqs: { orders: { label: words } },
    job: { search: { from: "orders", label: words, unit: words } },
    control: { buy: { label: words, event: { publish: "checkout" } } },
    note: [{ at: "end", text: words }],
  };
  await blog(`<queue-scope at="end"></queue-scope>`);
  const figure = page.locator("queue-scope");
  await figure.evaluate((element, scenario) => (element.scenario = scenario), scenario);
  await figure.locator('[data-target^="inspect"]').first().press("Enter");
  await expect(figure.locator(".panel")).toContainText(words);
  const { script, iframe } = await openShare(figure);
  await expect(figure.locator("figcaption .title")).toHaveText(words);
  await expect(page.locator("#x")).toHaveCount(0);
  const [svg, png] = [await download(page, "SVG"), await download(page, "PNG")];

  const read = await page.evaluate(([html, svg]) => {
    const [pasted, picture] = [[html, "text/html"], [svg, "image/svg+xml"]].map((pair) => new DOMParser().parseFromString(...pair));
    const titles = [pasted.querySelector("a").textContent, pasted.querySelector("iframe").title, picture.querySelector("title").textContent];
    return { titles, strays: [pasted, picture].flatMap((parsed) => [...parsed.querySelectorAll("#x, parsererror")]).length };
  }, [script + iframe, svg.bytes.toString()]);

  expect(read).toEqual({ titles: [words, words, words], strays: 0 });
  expect(script + iframe).not.toContain("{{");
  expect(png.name).toBe("text-a-b-id-x.png");
});

test("the example blog plays three figures, and a link made there has the same digest on the command line", async ({ page, host }) => {
  const site = await host({ root: DIST, headers: { "Access-Control-Allow-Origin": "*" } });
  const root = join(ROOT, "examples/blog");
  const post = readFileSync(join(root, "index.html"), "utf8").replaceAll("http://127.0.0.1:8080", site.origin);
  expect(post).toContain(`content="${strictPolicy(site.origin)}; style-src 'self'"`);
  const blog = await host({ root, files: { "index.html": post } });
  await page.goto(blog.url());

  const figures = page.locator("queue-scope");
  await expect(figures).toHaveCount(3);
  for (const figure of await figures.all()) await expectToPlay(figure);

  const before = await reportIn(figures.last());
  await figures.last().getByRole("button", { name: /^Crash/ }).first().click();
  const { link } = await openShare(figures.last());
  const { digest } = await reportIn(figures.last());
  expect(digest).not.toBe(before.digest);
  expect((await reportOf(link)).digest).toBe(digest);
});
