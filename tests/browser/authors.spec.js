// An author's own words in the page: emphasis, direction, line breaks, and warnings on notes that are never shown.

import { readFileSync } from "node:fs";
import { savedBy } from "./harness/downloads.js";
import { END, Figure, expect, test } from "./harness/figure.js";
import { test as inPlayground } from "./harness/playground.js";

/** @import { Essay } from "./harness/figure.js" */
/** @import { Locator } from "@playwright/test" */

const OWN_WORDS = readFileSync(new URL("../fixtures/v1/own-words.toml", import.meta.url), "utf8");
const SHOP = `
producer.checkout.to = "orders"
sqs.orders.visibility_timeout = "5s"
job.receipts = { from = "orders", workers = 2, work = "8s" }
`;
const LATE_NOTE = `${SHOP}[[note]]\nat = "30s"\ntext = "Too late."\n`;

/** Opens a page with this scenario, paused at its end. @param {Essay} essay @param {string} scenario */
async function open(essay, scenario) {
  const source = scenario.replaceAll("<", "\\u003c");
  await essay.openInstead(`<!doctype html><meta charset="utf-8"><title>A post</title>
    <queue-scope at="end"></queue-scope><script type="text/plain">${source}</script>
    <script>document.querySelector("queue-scope").scenario = document.querySelector("[type='text/plain']").text</script>
    <script type="module" src="queuescope.js"></script>`);
  return new Figure(essay.page.locator("queue-scope"));
}

/** Where its text is drawn, and the box that holds it. @param {Locator} element */
function edges(element) {
  return element.evaluate((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const [text, box] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
    return { gapOnLeft: text.left - box.left, gapOnRight: box.right - text.right };
  });
}

test("marks become emphasis, and nothing in a note becomes markup", async ({ essay }) => {
  const figure = await open(essay, `${OWN_WORDS}[[note]]\non = "end"\ntext = "*<i>Twice</i>*: \`<img src=x>\`, by Resize 2. 2 * 3"`);
  await expect(figure.sentence).toHaveText("<i>Twice</i>: <img src=x>, by Resize 2. 2 * 3");
  await expect(figure.sentence.locator("strong")).toHaveText("<i>Twice</i>");
  await expect(figure.sentence.locator("code")).toHaveText("<img src=x>");
  await expect(figure.sentence.locator("b")).toHaveText("Resize 2");
  await expect(figure.sentence.locator("i, img")).toHaveCount(0);
  await expect(figure.element.locator(".challenge strong")).toHaveText("once");
  await expect(figure.label("2 photos sent")).toBeVisible();
  await expect(figure.label("Our job table")).toBeVisible();
});

test("Hebrew and Arabic run right to left, even after a name in Latin letters", async ({ essay, page }) => {
  const figure = await open(
    essay,
    `title = "SQS שולח פעמיים"
    caption = "العمل أطول من المهلة."
    control.work = { hint = "משך העבודה", sets = "job.receipts.work", min = "1s", max = "9s" }
    challenge = { text = "שלחו קבלה אחת.", when = { published = 2 } }
    note = [{ on = "end", text = "Receipts 2 קיבל את o1 *שוב*." }]
    ${SHOP}`,
  );
  for (const selector of [".title", ".caption", ".hint", "p:has(> .said)", ".challenge p[aria-live]"]) {
    const { gapOnLeft, gapOnRight } = await edges(figure.element.locator(selector));
    expect(gapOnLeft, selector).toBeGreaterThan(gapOnRight);
    await expect(figure.element.locator(selector)).toHaveCSS("direction", "rtl");
  }
  const [name, id] = await Promise.all(["Receipts 2", "o1"].map((text) => figure.sentence.getByText(text).boundingBox()));
  expect(name?.x).toBeGreaterThan(Number(id?.x));

  // In a picture too, the sentence is against the right edge. It is the only ink between the legend and the track.
  await figure.useTool("Share");
  const { bytes } = await savedBy(page.getByRole("button", { name: /PNG/ }));
  const [left, right] = await page.evaluate(async (base64) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(picture.width, picture.height).getContext("2d")
    );
    context.drawImage(picture, 0, 0);
    const halves = [0, picture.width / 2].map((x) => context.getImageData(x, picture.height - 136, picture.width / 2, 40));
    return halves.map(({ data }) => data.filter((channel) => channel < 100).length);
  }, bytes.toString("base64"));
  expect([left, right > 0]).toEqual([0, true]);

  // A generated sentence is English.
  await page.keyboard.press("Escape");
  await figure.scrub(END / 4);
  await expect(figure.element.locator("p:has(> .said)")).toHaveCSS("direction", "ltr");
});

test("a line never breaks between a number and its unit, or within a worker's name", async ({ essay }) => {
  const figure = await open(essay, `${SHOP}note = [{ on = "end", text = "Hidden for {sqs.orders.visibility_timeout}. Then 8 min for Receipts 2." }]`);
  await expect(figure.sentence).toContainText("Receipts 2");
  const broken = await figure.sentence.evaluate((said) => {
    const letters = [];
    const texts = document.createTreeWalker(said, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      for (let at = 0; at < String(node.nodeValue).length; at++) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        letters.push(range);
      }
    }
    const [paragraph, text] = [/** @type {HTMLElement} */ (said.parentElement), String(said.textContent)];
    const found = new Set();
    for (let width = 110; width < 330; width += 3) {
      paragraph.style.width = `${width}px`;
      for (const words of ["5 s", "8 min", "Receipts 2", "Hidden for 5 s. Then"]) {
        const ends = [0, words.length - 1].map((at) => letters[text.indexOf(words) + at].getBoundingClientRect().top);
        if (ends[1] - ends[0] > 8) found.add(words);
      }
    }
    return [...found];
  });
  expect(broken).toEqual(["Hidden for 5 s. Then"]);
});

test("a note timed after the run's end is named in the console, and the figure plays", async ({ essay, page }) => {
  /** @type {string[]} */
  const warnings = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
  const figure = await open(essay, LATE_NOTE);
  await expect(figure.sentence).toContainText("1 message sent");
  await expect
    .poll(() => warnings.filter((text) => text.startsWith("queuescope")))
    .toEqual([expect.stringContaining("`note.0` (“Too late.”) is never shown: it is at 30 s, and the run ends at 13 s")]);
});

inPlayground("the playground names such a note and its line, until it is mended", async ({ playground, page }) => {
  await playground.open();
  await playground.text.fill(LATE_NOTE);
  const warnings = page.locator(".note-warnings");
  await expect(warnings).toContainText("Line 5: note.0 (“Too late.”) is never shown: it is at 30 s, and the run ends at 13 s.");
  await playground.expectRun({ published: 1 });
  await playground.text.fill(LATE_NOTE.replace("30s", "3s"));
  await expect(warnings).toBeEmpty();
});
