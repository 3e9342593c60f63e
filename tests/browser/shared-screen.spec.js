// What is shared is what is on screen, and the dialog is honest in other people's frames.

import { expect } from "./fixtures.js";
import { queuescope, reportIn, reportOf, test } from "./harness/embedding.js";
import { download, onShow, openShare } from "./harness/sharing.js";

const letters = (text) => text.replace(/<[^>]*>|[^\p{L}\p{N}]/gu, "");

for (const reducedMotion of ["no-preference", "reduce"]) {
  test(`after two steps, the link and the picture have the sentence on screen (motion: ${reducedMotion})`, async ({ page, blog }) => {
    await page.emulateMedia({ reducedMotion });
    await blog(`<queue-scope figure="fan-out" autoplay="false"></queue-scope>`);
    const figure = page.locator("queue-scope");
    await figure.getByRole("button", { name: "Step forward" }).click();
    await figure.getByRole("button", { name: "Step forward" }).click();
    const { link } = await openShare(figure);
    const shown = await onShow(figure);
    expect(letters((await download(page, "SVG")).bytes.toString())).toContain(letters(shown.sentence));

    await page.emulateMedia({ reducedMotion: "no-preference" });
    await blog(`<queue-scope link="${link}"></queue-scope>`);
    expect(await onShow(figure)).toEqual(shown);
  });
}

test("on a phone, the link and the picture have the chosen lane", async ({ page, site }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await page.goto(site.url("embed.html#figure=three-ways&at=3s"));
  const figure = page.locator("queue-scope");
  const [first, last] = [figure.getByRole("tab").first(), figure.getByRole("tab").nth(2)];
  await last.click();
  const titles = [await first.locator("b").textContent(), await last.locator("b").textContent()];
  const { link } = await openShare(figure);
  const shown = await onShow(figure);
  const svg = (await download(page, "SVG")).bytes.toString();
  expect(titles.map((title) => svg.includes(`>${title}</text>`))).toEqual([false, true]);

  await page.goto("about:blank");
  await page.goto(link);
  expect(await onShow(figure)).toEqual(shown);
});

test("a dark figure stays dark in its link and both snippets, unless the box is cleared", async ({ page, blog }) => {
  await blog(`<queue-scope figure="checkout" theme="dark" at="1s"></queue-scope>`);
  const { dialog, link, script, iframe } = await openShare(page.locator("queue-scope"));
  await dialog.getByRole("checkbox", { name: "Keep the dark theme" }).uncheck();
  await expect(dialog.getByRole("textbox", { name: /^Link/ })).toHaveValue(link.replace("&theme=dark", ""));

  await blog("", { policy: false, files: { "index.html": `<!doctype html><title>Pasted</title>${iframe}${script}` } });
  await expect(page.locator("queue-scope figure")).toHaveCSS("color-scheme", "dark");
  await expect(page.frameLocator("iframe").locator("queue-scope figure")).toHaveCSS("color-scheme", "dark");
  await page.goto(link);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("queue-scope figure")).toHaveCSS("color-scheme", "dark");
});

test("options can be added to any link, and a misspelt one is named", async ({ page, site }) => {
  const link = await queuescope(["link", "dashboard-zero", "--base", site.url("embed.html")]);
  const withOptions = `${link}&theme=dark&heading=false&at=2s&set=job.search.work=7s`;
  const figure = page.locator("queue-scope");
  await page.goto(withOptions);

  expect(await reportIn(figure)).toEqual(await reportOf(withOptions));
  expect(await reportIn(figure)).not.toEqual(await reportOf(link));
  await expect(figure.locator(".clock")).toHaveText("2.0 s");
  await expect(figure.locator("figure")).toHaveCSS("color-scheme", "dark");
  await expect(figure.locator("figcaption")).toHaveCount(0);

  await page.goto(`${link}&them=dark`);
  await expect(page.getByText("unknown option `them`")).toBeVisible();
});

for (const [place, width] of [["top", 700], ["bottom", 374]]) {
  test(`the dialog is in view in a tall, fitted iframe with Share near its ${place}`, async ({ page, site, blog }) => {
    await page.setViewportSize({ width: 760, height: 500 });
    const src = site.url("embed.html#figure=three-clouds&at=1s");
    const filler = "<p>More of the post.</p>".repeat(30);
    await blog(`${filler}<iframe title="Figure" src="${src}" width="${width}" height="2400"></iframe>${filler}`, { policy: false });
    const figure = page.frameLocator("iframe").locator("queue-scope");
    await page.locator("iframe").scrollIntoViewIfNeeded();
    await reportIn(figure);
    await page.locator("iframe").evaluate((frame, height) => (frame.height = height), await figure.evaluate((element) => element.offsetHeight));
    await page.locator("iframe").evaluate((frame) => frame.scrollIntoView());
    const { dialog } = await openShare(figure);

    await expect(dialog).toBeInViewport({ ratio: 1 });
  });
}

test("in a sandbox that blocks downloads, it claims none and says what to do", async ({ page, site, blog, problems }) => {
  problems.allow(/Download is disallowed/);
  const downloads = [];
  page.on("download", (file) => downloads.push(file));
  const src = site.url("embed.html#figure=checkout&at=1s");
  await blog(`<iframe title="Figure" sandbox="allow-scripts" src="${src}" width="900" height="700"></iframe>`, { policy: false });
  const { dialog } = await openShare(page.frameLocator("iframe").locator("queue-scope"));
  await dialog.getByRole("button", { name: "Download SVG" }).click();

  await expect(dialog.getByRole("status")).toHaveText(/^Asked the browser .* this frame may not download: open the link/);
  expect(downloads).toEqual([]);
});
