// Nothing that was typed in the playground is lost: not to a second tab, a reload, an import or a full storage.

import { accessibilityViolations, expect } from "./fixtures.js";
import { savedBy } from "./harness/downloads.js";
import { Playground, test } from "./harness/playground.js";

/** @import { Page } from "@playwright/test" */

const QUEUE = 'title = "Mine"\n\n[producer.shop]\nto = "orders"\ncount = 2\n\n[sqs.orders]\n';
const WITH_JOB = `${QUEUE}\n[job.search]\nfrom = "orders"\n`;
const TEMPLATE = `Parameters:
  Wait: {Type: Number}
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Metadata: {Password: hunter2}
    Properties:
      DelaySeconds: !Ref Wait
`;

test.use({ reducedMotion: "reduce" });

/** The rows of "Your drafts". @param {Page} page */
const drafts = (page) => page.locator(".saved > .drafts > li");

/**
 * Opens the text as a file.
 * @param {Playground} playground
 * @param {string | Buffer} text
 */
async function choose(playground, text) {
  await playground.press("Open");
  const file = { name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(text) };
  await playground.page.getByLabel("Choose a file").setInputFiles(file);
  await expect(playground.page.getByRole("dialog")).toBeHidden();
}

test("a job that a second tab removes is still in the first, and Open has both versions", async ({ page, context, playground }) => {
  await playground.open();
  await playground.text.fill(WITH_JOB);
  const second = new Playground(await context.newPage(), playground.address);
  await second.page.setViewportSize({ width: 1440, height: 1000 });
  await second.open();
  await second.part("search").click();
  await second.press("Remove search");
  await expect(second.text).toHaveValue(QUEUE);
  await second.page.close();

  await page.reload();
  await expect(playground.text).toHaveValue(WITH_JOB);
  await playground.press("Open", "3 versions of Mine", /removed job\.search Today, \d\d:\d\d:\d\d$/);
  await expect(playground.text).toHaveValue(QUEUE);
  await playground.press("Undo edit");
  await expect(playground.text).toHaveValue(WITH_JOB);
});

test("a download that is opened again is a second draft, told apart, and deleting can be undone", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill(WITH_JOB);
  await choose(playground, (await savedBy(playground.button("Download"))).bytes);
  await playground.enter("seed", "2");
  await playground.press("Undo edit");
  await playground.enter("seed", "3");

  await playground.press("Open");
  await expect(drafts(page)).toHaveText([/Open now.*Today, .*Last edit: seed = 3/, /Today, .*Compared with the newer one: removed seed/]);
  await playground.button("Delete: Mine").dblclick();
  await expect(drafts(page).last()).toContainText("Deleted");
  await expect(playground.button("Bring back: Mine")).toBeFocused();

  await page.reload();
  await playground.press("Open");
  await expect(drafts(page)).toHaveCount(1);
  await page.getByText("Deleted drafts (1)").click();
  await playground.press("Bring back: Mine", "2 versions of Mine");
  expect(await accessibilityViolations(page)).toEqual([]);
  await playground.press(/^Mine .*removed seed$/);
  await expect(playground.text).toHaveValue(WITH_JOB);
});

test("a reload keeps an emptied draft's undo, the pin, and a value with no Enter", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill(WITH_JOB);
  await page.getByRole("tab", { name: "Compare" }).click();
  await playground.press("Pin this run");
  await playground.text.press("ControlOrMeta+a");
  await playground.text.press("Backspace");
  await page.reload();
  await expect(playground.text).toHaveValue("");
  await playground.press("Undo edit");
  await expect(playground.text).toHaveValue(WITH_JOB);

  await page.getByLabel("seed", { exact: true }).pressSequentially("42");
  await page.reload();
  await expect(playground.text).toHaveValue(/seed = 42/);
  await page.getByRole("tab", { name: "Compare" }).click();
  await expect(playground.button("Unpin")).toBeVisible();
});

test("an edited incident keeps its question", async ({ page, playground }) => {
  await playground.open();
  await playground.press("Incidents", /Webhooks go out twice/);
  await playground.enter("seed", "9");
  await page.reload();
  await expect(playground.text).toHaveValue(/seed = 9/);
  await expect(page.getByText("Show the answer")).toBeVisible();
});

test("Set variables keeps edits, the next import starts afresh, and a reload keeps it but no secret", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill(TEMPLATE);
  await expect(playground.text).toHaveValue(/# unresolved: DelaySeconds/);
  await playground.enter("title", "Mine");
  await playground.press("Set variables");
  await page.getByLabel("Parameters and variables").fill("Wait=7");
  await playground.press("Import and check");
  await expect(playground.text).toHaveValue(/title = "Mine".*delay = "7s" +# read: DelaySeconds/s);

  await playground.text.fill("Resources:\n  Refunds:\n    Type: AWS::SQS::Queue\n    Metadata: {Password: hunter2}\n");
  await expect(playground.text).toHaveValue(/\[sqs\.Refunds\]/);
  await page.reload();
  await expect(playground.text).toHaveValue(/\[sqs\.Refunds\]/);
  await expect(page.getByText("to set variables, import them again")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).toMatch(/^(?!.*hunter2).*Mine/);
});

test("a full storage gets one notice with a download, until room is made", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill(WITH_JOB.replace("Mine", "Old"));
  await page.evaluate(() => {
    for (let power = 23; power >= 0; power--) {
      try {
        localStorage.setItem(String(power), "x".repeat(2 ** power));
      } catch {
        // Those that still fit fill it to the brim.
      }
    }
  });
  await playground.press("New");
  await playground.text.fill(QUEUE);
  await expect(page.locator(".notices")).toContainText("storage is full");
  await expect(page.locator(".notices")).not.toContainText("is kept");
  expect((await savedBy(playground.button("Download mine.toml"))).bytes.toString()).toBe(QUEUE);

  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept());
  await Promise.all([asked, page.reload()]);
  await expect(playground.text).toHaveValue(QUEUE);
  await playground.press("Open");
  await expect(drafts(page).first()).toContainText("Only in this tab");
  await playground.press("Delete: Old", "Delete for good: Old", "Yes, erase 2 versions: Old");
  await expect(page.getByText("storage is full")).toBeHidden();
  expect(await page.evaluate(() => JSON.stringify(localStorage).includes("Mine"))).toBe(true);
});

test("undo leaves the caret where it was, and in a box it undoes the draft", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill(WITH_JOB);
  await playground.text.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.insertText(" # first");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(playground.text).toHaveValue(WITH_JOB);
  await page.keyboard.type(" # next");
  await expect(playground.text).toHaveValue(WITH_JOB.replace('"Mine"', '"Mine" # next'));

  const seed = page.getByLabel("seed", { exact: true });
  await playground.enter("seed", "5");
  await page.keyboard.type("6");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(seed).toHaveValue("5");
  await expect(playground.text).toHaveValue(/seed = 5\n/);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(seed).toHaveValue("");
  await expect(playground.text).not.toHaveValue(/seed/);
});
