// A figure saved as one HTML file.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { accessibilityViolations, DIST, expect } from "./fixtures.js";
import { expectToPlay, reportIn, SHOP, test } from "./harness/embedding.js";
import { download, onShow, openShare } from "./harness/sharing.js";

/** Opens the file from disk with every other request refused, and gives the list to which those are added. */
async function openFromDisk(page, folder, { name, bytes }) {
  writeFileSync(join(folder, name), bytes);
  const address = pathToFileURL(join(folder, name)).href;
  const requests = [];
  await page.goto("about:blank");
  await page.route(
    (url) => url.href !== address,
    (route) => {
      requests.push(route.request().url());
      return route.abort();
    },
  );
  await page.goto(address);
  return requests;
}

test("from another origin's embed it plays from disk with the reader's changes, and saves itself again", async ({ page, blog, folder }) => {
  await blog(`<queue-scope figure="dashboard-zero" theme="dark" at="2s"></queue-scope>`);
  const figure = page.locator("queue-scope");
  const slider = figure.getByRole("slider", { name: "Visibility timeout" });
  await slider.press("Home");
  await openShare(figure);
  const [report, { sentence, clock }] = [await reportIn(figure), await onShow(figure)];
  const file = await download(page, "HTML");
  expect(file.name).toBe("receive-hide-work-delete.html");

  const requests = await openFromDisk(page, folder, file);
  expect(await reportIn(figure)).toEqual(report);
  expect(await onShow(figure)).toMatchObject({ sentence, clock });
  await expect(figure.locator("figure")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator(".still")).toBeHidden();
  await expect(figure.getByRole("button", { name: "Open in playground" })).toBeHidden();
  expect(await accessibilityViolations(page)).toEqual([]);

  await expectToPlay(figure);
  await slider.press("End");
  const changed = await reportIn(figure);
  expect(changed.digest).not.toBe(report.digest);
  await figure.getByRole("slider", { name: "Time", exact: true }).press("End");
  await figure.locator('[data-target^="cell:"]').first().press("Enter");
  await expect(figure.locator(".panel")).toContainText("Step by step");

  await openShare(figure);
  const shown = await onShow(figure);
  const again = await download(page, "HTML");
  expect(requests).toEqual([]);
  await page.unrouteAll();
  const laterRequests = await openFromDisk(page, folder, { ...again, name: "again.html" });
  expect(await reportIn(figure)).toEqual(changed);
  expect(await onShow(figure)).toEqual(shown);
  expect(laterRequests).toEqual([]);
});

test("from the essay it plays on a static host, in a sandboxed frame too, and asks for nothing else", async ({ page, site, host }) => {
  await page.goto(site.url("index.html"));
  const first = page.locator("queue-scope").first();
  await openShare(first);
  const report = await reportIn(first);
  const { bytes } = await download(page, "HTML");

  const post = `<!doctype html><title>A post</title><link rel="icon" href="data:,">
    <iframe title="Figure" sandbox="allow-scripts" src="figure.html" width="900" height="700"></iframe>`;
  const elsewhere = await host({ files: { "index.html": post, "figure.html": bytes } });
  const requestsBefore = site.requests.length;
  await page.goto(elsewhere.url("index.html"));
  const figure = page.frameLocator("iframe").locator("queue-scope");

  expect(await reportIn(figure)).toEqual(report);
  await expectToPlay(figure);
  await expect(page.frameLocator("iframe").locator("body > header")).toBeHidden();
  expect(elsewhere.requests).toHaveLength(2);
  expect(site.requests).toHaveLength(requestsBefore);
});

test("words stay words, and a reader without scripts gets the picture", async ({ page, blog, folder, browser }) => {
  const words = `</script></title></svg><!-- "'><b id=x> $& &amp;`;
  await blog(`<queue-scope at="end"></queue-scope>`);
  const figure = page.locator("queue-scope");
  const scenario = { ...SHOP, title: words, caption: words, note: [{ at: "end", text: words }] };
  await figure.evaluate((element, scenario) => (element.scenario = scenario), scenario);
  await openShare(figure);
  const file = await download(page, "HTML");

  await openFromDisk(page, folder, file);
  await expect(figure.locator("figcaption .title")).toHaveText(words);
  await expect(page).toHaveTitle(`${words} · queuescope`);
  await expect(page.locator("#x")).toHaveCount(0);

  const withoutScripts = await browser.newPage({ javaScriptEnabled: false });
  await openFromDisk(withoutScripts, folder, file);
  const still = withoutScripts.getByRole("img", { name: `${words}: ${words}` });
  await expect(still.locator("svg:visible")).toHaveCount(1);
  await expect(still.locator("svg:visible")).toContainText("Search");
  await withoutScripts.close();
});

test("it says so when the site lacks the scripts to put in the file, or they cannot be fetched", async ({ page, host, blog, problems }) => {
  problems.allow(/queuescope-offline\.txt/);
  const files = { "queuescope-offline.txt": "<!doctype html><title>Home</title>" };
  const from = await host({ root: DIST, files, headers: { "Access-Control-Allow-Origin": "*" } });
  await blog(`<queue-scope figure="checkout" at="1s"></queue-scope>`, { from });
  const { dialog } = await openShare(page.locator("queue-scope"));
  const save = dialog.getByRole("button", { name: "Download HTML" });

  await save.click();
  const address = from.url("queuescope-offline.txt");
  await expect(dialog.getByRole("status")).toHaveText(`The file could not be made: this site does not serve ${address}.`);

  await page.evaluate(() => {
    const policy = { httpEquiv: "Content-Security-Policy", content: "connect-src 'none'" };
    document.head.append(Object.assign(document.createElement("meta"), policy));
  });
  await save.click();
  await expect(dialog.getByRole("status")).toContainText("this page's policy may forbid it");
});
