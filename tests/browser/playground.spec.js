// The playground, under the strict policy. What needs no browser is tested in web/playground/src/model/tests.

import { accessibilityViolations, expect } from "./fixtures.js";
import { savedBy } from "./harness/downloads.js";
import { reportIn, SHOP_TOML } from "./harness/embedding.js";
import { Playground, test } from "./harness/playground.js";

test("a system is built by pointing, checked, mended and shared", async ({ page, playground }) => {
  await playground.open();
  await playground.press("New", "Add Producer", "Add SNS topic", "Add SQS queue", "Add SQS queue", "Add Job", "Add Job");
  await expect(page.getByText("producer has nowhere to send yet")).toBeVisible();
  await playground.enter("name", "counter");
  await playground.press("Connect");
  const pairs = ["producer", "topic", "topic", "queue", "topic", "queue-2", "queue", "job"];
  for (const name of pairs) await playground.part(name).click();
  for (const name of ["queue-2", "counter"]) await playground.part(name).press("Enter");
  await playground.expectRun({ jobs: { job: { once: 5 }, counter: { once: 5 } } });
  const built = await playground.text.inputValue();

  await playground.press("Run check");
  const findings = page.getByRole("listitem").filter({ hasText: "crash-before-ack" });
  await expect(findings).toHaveCount(2);
  await findings.last().getByRole("button", { name: "Play witness" }).click();
  await playground.expectRun({ jobs: { counter: { causes: { "crash-before-ack": 1 } } } });
  await expect(playground.text).toHaveValue(built);
  await playground.press("Back to my system");

  await findings.last().getByRole("button", { name: /^Apply: .*idempotent/i }).click();
  await expect(playground.text).toHaveValue(`${built}idempotent = true\n`);
  await playground.press("Run check");
  await expect(findings).toHaveCount(1);

  await playground.expectRun({ jobs: { counter: { once: 5 } } });
  const { digest } = await reportIn(playground.stage);
  await playground.press("Share link");
  const link = await page.getByRole("textbox", { name: "Link to edit" }).inputValue();
  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await expect(playground.text).toHaveValue(/from = "queue-2"\nidempotent = true/);
  await playground.expectRun({ digest });
});

test("forms and text follow each other, keep comments and the playhead, and can be undone", async ({ page, playground }) => {
  const mine = SHOP_TOML.replace('"2s"', '"2s"   # too short?');
  await playground.open();
  await playground.text.fill(mine);
  await playground.expectRun({ published: 3 });
  await playground.stage.evaluate((/** @type {any} */ stage) => [stage.pause(), stage.seek(1500)]);
  await playground.part("orders").click();
  await expect(page.getByLabel("visibility_timeout")).toHaveValue("2s");
  await expect(page.getByLabel("visibility_timeout")).toHaveAccessibleDescription(/stays hidden\. 0 s to 12 h/);

  await playground.enter("visibility_timeout", "1m");
  await playground.enter("name", "sales");
  const changed = mine.replace('"2s"', '"1m"').replaceAll("orders", "sales");
  await expect(playground.text).toHaveValue(changed);
  await playground.expectRun({ brokers: { sales: { accepted: 3 } } });
  await expect(playground.stage.locator(".clock")).toHaveText("1.5 s");

  await playground.press("Undo edit");
  await playground.text.press("Control+z");
  await expect(playground.text).toHaveValue(mine);
  await playground.press("Redo edit", "Redo edit");
  await expect(playground.text).toHaveValue(changed);
});

test("broken text is marked on its line, and the last good run stays, even after a reload", async ({ page, playground }) => {
  const broken = SHOP_TOML.replace("count = 3", "count = <b>3");
  await playground.open();
  await playground.text.fill(SHOP_TOML);
  await playground.text.fill(broken);
  await page.reload();
  await expect(playground.text).toHaveValue(broken);
  await expect(page.locator(".copy .faulty")).toHaveText("count = <b>3");
  await expect(playground.text).toHaveAccessibleDescription(/^Line 4 Invalid TOML/);
  await expect(page.getByText("This is the last version that ran.")).toBeVisible();
  await playground.expectRun({ published: 3 });
});

test("a link or a dropped file never costs the draft", async ({ page, playground }) => {
  await playground.open();
  await playground.enter("title", "Mine");
  await playground.open("#figure=fan-out");
  await expect(playground.part("search-queue")).toBeVisible();
  await playground.press("Back to my draft");
  await expect(playground.text).toHaveValue(/^title = "Mine"/);

  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    const utf16 = Uint16Array.from(`\uFEFF${text}`, (character) => character.charCodeAt(0));
    dataTransfer.items.add(new File([utf16], "shop.toml"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, SHOP_TOML);
  await expect(playground.text).toHaveValue(SHOP_TOML);
  await playground.enter("seed", "7");

  await page.reload();
  await expect(playground.text).toHaveValue(/^title = "A shop"\nseed = 7/);
  await playground.press("Open", /^Mine/);
  await playground.open("#v1.cut");
  await expect(page.getByText("This link is cut short or damaged")).toBeVisible();
  await expect(playground.text).toHaveValue(/^title = "Mine"/);
});

test("a chosen file opens, and Download gives it back with its comments", async ({ page, playground }) => {
  const mine = `# Mine\n${SHOP_TOML}`;
  await playground.open();
  await playground.press("Open");
  await page.getByLabel("Choose a file").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer: Buffer.from(mine) });
  await expect(playground.text).toHaveValue(mine);
  const { name, bytes } = await savedBy(playground.button("Download"));
  expect([name, bytes.toString()]).toEqual(["a-shop.toml", mine]);
});

test("an incident keeps its answer back, and a pinned run shows what the cure did", async ({ page, playground }) => {
  await playground.open();
  await playground.press("Incidents");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(10);
  await playground.press(/^Webhooks go out twice/);
  await playground.expectRun({ jobs: { sender: { duplicated: 3 } } });
  await expect(page.getByText("A batch of ten does not.")).toBeHidden();
  await page.getByText("Show the answer").click();
  await expect(page.getByText("A batch of ten does not.")).toBeVisible();

  await page.getByRole("tab", { name: "Check" }).press("End");
  await playground.press("Pin this run");
  await playground.part("sender").click();
  await playground.enter("batch", "1");
  await expect(page.getByRole("tabpanel")).toContainText("job.sender.batch 10 → 1");
  await expect(page.getByRole("group", { name: "Outcome for sender" })).toContainText("Twice or more3 → 0 better");
});

test("Open in playground brings the reader's changes, and the stage can add more", async ({ page, context, playground }) => {
  await page.goto(new URL("../embed.html#figure=dashboard-zero&at=1s", playground.address).href);
  await page.getByRole("slider", { name: "Visibility timeout" }).press("Home");
  await playground.press("Buy one");
  const { digest } = await reportIn(playground.stage);
  const [tab] = await Promise.all([context.waitForEvent("page"), playground.press("Open in playground")]);

  const opened = new Playground(tab, playground.address);
  await opened.expectRun({ digest, published: 2 });
  await expect(opened.button("Open in playground")).toBeHidden();
  // The stage's own buttons press none of the playground's.
  await opened.press("Restart", "Step forward", "Step back", "Buy one", "Keep in the draft");
  await expect(tab.getByRole("group", { name: /^Event \d/ })).toHaveCount(2);
});

for (const [colorScheme, width] of /** @type {const} */ ([["light", 1440], ["dark", 375]])) {
  test(`axe-core finds nothing wrong in ${colorScheme} at ${width} px`, async ({ page, playground }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 1000 });
    await playground.open("#figure=two-consumers");
    await playground.press("Run check");
    await expect(playground.button("Play witness").first()).toBeVisible();
    await playground.press("Add event: Crash", "Add SNS topic", "Add Job");
    await playground.enter("workers", "0");
    expect(await accessibilityViolations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    await playground.press(colorScheme === "light" ? "Open" : "Incidents");
    expect(await accessibilityViolations(page)).toEqual([]);
  });
}

const TEMPLATE = `Transform: AWS::Serverless-2016-10-31
Parameters:
  Size:
    Type: Number
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 45
  Search:
    Type: AWS::Serverless::Function
    Properties:
      Timeout: 30
      Environment:
        Variables:
          PASSWORD: hunter2
      Events:
        Orders:
          Type: SQS
          Properties:
            Queue: !GetAtt Orders.Arn
            BatchSize: !Ref Size
`;

test("a pasted template runs and reaches a finding, and its secret goes nowhere", async ({ page, playground }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await playground.open();
  expect(fetched.filter((url) => url.includes("importer"))).toEqual([]);
  await playground.text.fill(TEMPLATE);
  await expect(playground.text).toHaveValue(/visibility_timeout = "45s" +# read: VisibilityTimeout.*\(pasted text:9\)/);
  await expect(page.getByRole("listitem").filter({ hasText: "Unresolved: job.Search.batch" })).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "crash-before-ack" })).toBeVisible();

  await playground.press("Set variables");
  await page.getByLabel("Parameters and variables").fill("Size=0");
  await playground.press("Import and check");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("pasted text:");
  await expect(page.getByLabel("Paste a file")).toHaveValue(TEMPLATE);
  await page.getByLabel("Parameters and variables").fill("Size=7");
  await playground.press("Import and check");
  await expect(playground.text).toHaveValue(/batch = 7 +# read: BatchSize/);

  await page.getByRole("slider", { name: "Handler time (assumed)" }).press("End");
  await playground.press("Keep in the draft", "Run check");
  await expect(page.getByText("7 messages × 5 min is more than the 30 s function timeout (pasted text:13)").first()).toBeVisible();

  await playground.enter("title", "Mine");
  expect(await page.evaluate(() => JSON.stringify({ ...localStorage }))).toMatch(/^(?!.*hunter2).*Mine/);
});

test("several Terraform files are dropped as one module", async ({ page, playground }) => {
  await playground.open();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['resource "aws_sqs_queue" "orders" {\n  delay_seconds = var.wait\n}'], "main.tf"));
    dataTransfer.items.add(new File(['variable "wait" {\n  default = 4\n}'], "variables.tf"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(playground.text).toHaveValue(/delay = "4s" +# read: delay_seconds.*\(main\.tf:2\)/);
  await expect(page.getByText("Imported 2 files.")).toBeVisible();
});

test("a sweep marks the safe range, and a value from it can be used", async ({ page, playground }) => {
  await playground.open();
  await playground.text.fill('[producer.p]\nto = "q"\ncount = 1\n[sqs.q]\n[job.j]\nfrom = "q"\nworkers = 2\nwork = "40s"\n');
  await playground.expectRun({ jobs: { j: { duplicated: 1 } } });
  await page.getByRole("tab", { name: "Sweep" }).click();
  await playground.press("Run sweep");
  await expect(page.getByRole("status").filter({ hasText: "sqs.q.visibility_timeout" })).toContainText(/no repeats from 4[01] s up/);
  await page.getByText("The numbers").click();
  await playground.press("Use 5 min");
  await playground.expectRun({ jobs: { j: { once: 1 } } });
});
