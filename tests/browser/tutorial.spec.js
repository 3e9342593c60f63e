// docs/tutorial.md, followed from an empty playground to a post that plays.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { DIST, expect } from "./fixtures.js";
import { savedBy } from "./harness/downloads.js";
import { END, Figure } from "./harness/figure.js";
import { test } from "./harness/playground.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/tutorial/", import.meta.url));
const PHOTOS = readFileSync(join(EXAMPLE, "photos.toml"), "utf8");
const TWICE = "3 photos, and 6 thumbnails. Try a longer timeout.";
const ONCE = "The timeout covers the work, so each photo is resized once.";

/** @param {Figure} figure @param {string} sentence */
async function expectToEndOn(figure, sentence) {
  await figure.scrubber.fill(String(END));
  await expect(figure.sentence).toHaveText(sentence);
}

test("the file that the playground saves plays in the post, from disk", async ({ playground, page }, { outputDir }) => {
  await playground.open();
  await playground.press("New");
  await playground.text.fill(PHOTOS);
  await playground.expectRun({ jobs: { resize: { duplicated: 3 } } });
  expect(String((await savedBy(playground.button("Download"))).bytes)).toBe(PHOTOS);
  const onStage = new Figure(playground.stage);
  await expectToEndOn(onStage, TWICE);
  await onStage.useTool("Share");
  await page.getByRole("checkbox", { name: /^Open paused at/ }).uncheck();
  const saved = await savedBy(onStage.button("Download HTML"));

  mkdirSync(outputDir, { recursive: true });
  writeFileSync(join(outputDir, "photos.html"), saved.bytes);
  copyFileSync(join(EXAMPLE, "post.html"), join(outputDir, "post.html"));
  await page.goto(pathToFileURL(join(outputDir, "post.html")).href);
  const figure = new Figure(page.frameLocator("iframe").locator("queue-scope"));
  await expect(figure.button("Pause")).toBeVisible();
  await expectToEndOn(figure, TWICE);
  await expect(figure.slider("Visibility timeout")).toBeInViewport({ ratio: 1 });
  await figure.slider("Visibility timeout").press("End");
  await expect(figure.element.locator(".reading")).toHaveText("20 s");
  await expectToEndOn(figure, ONCE);
});

test("a file that the toolbar saves at the run's end plays from the start", async ({ playground, page, host }) => {
  await playground.open();
  await playground.text.fill(PHOTOS);
  await playground.expectRun({ jobs: { resize: { duplicated: 3 } } });
  await expectToEndOn(new Figure(playground.stage), TWICE);
  await playground.press("Share link");
  const saved = await savedBy(page.getByRole("dialog").getByRole("button", { name: "Download HTML" }));

  await page.goto((await host({ files: { "photos.html": saved.bytes } })).url("photos.html"));
  await expect(new Figure(page.locator("queue-scope")).button("Pause")).toBeVisible();
});

test("the post with a script tag plays the fault and its cure", async ({ page, host }) => {
  // The tutorial copies dist/ into the post's folder.
  const names = readdirSync(DIST).filter((name) => name.startsWith("queuescope"));
  const files = Object.fromEntries(names.map((name) => [`queuescope/${name}`, readFileSync(join(DIST, name))]));
  const blog = await host({ root: EXAMPLE, files });
  await page.goto(blog.url("post-with-script.html"));
  const [fault, cure] = [0, 1].map((nth) => new Figure(page.locator("queue-scope").nth(nth)));
  await expect(fault.button("Pause")).toBeVisible();
  await expectToEndOn(fault, TWICE);
  await cure.visit();
  await expectToEndOn(cure, ONCE);
});
