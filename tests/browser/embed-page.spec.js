// embed.html, as a page of its own and in a frame.

import { accessibilityViolations, DIST, expect } from "./fixtures.js";
import { expectToPlay, queuescope, reportIn, reportOf, strictPolicy, test } from "./harness/embedding.js";
import { Figure } from "./harness/figure.js";

const go = (page, fragment) => page.evaluate((fragment) => (location.hash = fragment), fragment);

test("it plays a link, then follows its fragment", async ({ page, host }) => {
  const headers = { "Content-Security-Policy": `${strictPolicy("'self'")}; style-src 'self'; img-src 'self'` };
  const site = await host({ root: DIST, base: "/sub/", headers });
  const link = await queuescope(["link", "fan-out", "--set", "job.search.work=9s", "--base", site.url("embed.html")]);
  const figure = page.locator("queue-scope");

  await page.goto(link);
  expect(await reportIn(figure)).toEqual(await reportOf(link));
  await expectToPlay(figure);

  await go(page, "figure=dashboard-zero&set=job.search.work=7s;%20seed=3&theme=dark&at=2s");
  await expect(page).toHaveTitle("Receive, hide, work, delete · queuescope");
  const changed = await queuescope(["link", "dashboard-zero", "--set", "job.search.work=7s", "--seed", "3"]);
  expect(await reportIn(figure)).toEqual(await reportOf(changed));
  await expect(figure.locator(".clock")).toHaveText("2.0 s");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await page.evaluate(() => history.back());
  await expect.poll(async () => (await reportIn(figure)).digest).toBe((await reportOf(link)).digest);
});

test("it says what is wrong with its address, and recovers", async ({ page, site }) => {
  await page.goto(site.url("embed.html"));
  await expect(page.getByText("This address names no figure")).toBeVisible();

  await go(page, "figure=checkout&onclick=1");
  await expect(page.getByText("“onclick”, which is not one of figure, src")).toBeVisible();

  await go(page, "v1.AAAAAAAA");
  await expect(page.getByText("cut short or damaged")).toBeVisible();

  await go(page, "figure=checkout&at=end");
  await expect(page.locator("queue-scope figure")).toBeVisible();
  await expect(page.locator("#notice")).toBeHidden();
  expect(await accessibilityViolations(page)).toEqual([]);
});

for (const [width, height] of [[700, 480], [320, 300]]) {
  test(`in a frame of ${width} by ${height}, Play is in view and the rest is a scroll away`, async ({ page, site, blog }) => {
    const src = site.url("embed.html#figure=three-ways&autoplay=false");
    await blog(`<iframe title="Figure" src="${src}" width="${width}" height="${height}"></iframe>`, { policy: false });
    const figure = page.frameLocator("iframe").locator("queue-scope");
    const isOnTop = (locator) =>
      locator.evaluate((part) => {
        const { x, y, width, height } = part.getBoundingClientRect();
        return part.contains(part.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
      });

    expect(await isOnTop(figure.getByRole("button", { name: "Play", exact: true }))).toBe(true);
    expect(await isOnTop(figure.getByRole("slider", { name: "Time", exact: true }))).toBe(true);
    expect(await figure.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

    if (width < 600) await figure.getByRole("button", { name: "More" }).click();
    for (const last of [figure.getByRole("button", { name: "Share" }), figure.getByRole("button", { name: /^Crash/ }).last()]) {
      await last.focus();
      await expect.poll(() => isOnTop(last)).toBe(true);
    }
    await new Figure(figure).useTool("Share");
    await figure.getByRole("button", { name: "Download PNG" }).focus();
    await expect.poll(() => isOnTop(figure.getByRole("button", { name: "Download PNG" }))).toBe(true);
  });
}

test("in a sandbox it plays, and a host that listens fits the frame to it", async ({ page, site, blog }) => {
  await page.addInitScript(() =>
    addEventListener("message", ({ source, data }) => {
      const frame = [...document.querySelectorAll("iframe")].find((frame) => frame.contentWindow === source);
      if (frame && data?.type === "queuescope:height") frame.height = data.height;
    }),
  );
  const link = await queuescope(["link", "three-ways", "--base", site.url("embed.html")]);
  await blog(`<iframe title="Figure" sandbox="allow-scripts" src="${link}" width="900" height="200"></iframe>`, { policy: false });
  const figure = page.frameLocator("iframe").locator("queue-scope");
  const spare = () => figure.evaluate((element) => Math.abs(innerHeight - element.offsetHeight));

  await expectToPlay(figure);
  await expect.poll(spare).toBeLessThanOrEqual(1);
  const tall = Number(await page.locator("iframe").getAttribute("height"));

  await figure.evaluate(() => (location.hash = "figure=checkout&controls=false"));
  await expect.poll(async () => Number(await page.locator("iframe").getAttribute("height"))).toBeLessThan(tall);
  await expect.poll(spare).toBeLessThanOrEqual(1);
});

test("a figure fits a frame of a fixed height, and one that follows the figure does not change its fit", async ({ page, site, blog }) => {
  const src = site.url("embed.html#figure=three-clouds&autoplay=false");
  await blog(`<iframe title="Figure" src="${src}" width="700" height="720"></iframe>`, { policy: false });
  const figure = page.frameLocator("iframe").locator("queue-scope");
  await expect(figure.getByRole("tablist")).toBeVisible();
  const height = await figure.evaluate((element) => element.offsetHeight);
  expect(height).toBeLessThanOrEqual(720);

  for (const frameHeight of [height - 1, 3000]) {
    await page.locator("iframe").evaluate((frame, height) => (frame.height = height), frameHeight);
    await expect.poll(() => figure.evaluate(() => innerHeight)).toBe(frameHeight);
    await figure.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))));
    expect(await figure.evaluate((element) => element.offsetHeight)).toBe(height);
  }
});

test("in a sandbox, from a server without CORS, it says what it needs", async ({ page, host, blog, problems }) => {
  problems.allow(/CORS|Cross-Origin|ERR_FAILED/);
  const closed = await host({ root: DIST });
  await blog(`<iframe title="Figure" sandbox="allow-scripts" src="${closed.url("embed.html#figure=checkout")}"></iframe>`, { policy: false });

  await expect(page.frameLocator("iframe").getByText("a server that allows CORS")).toBeVisible();
});
