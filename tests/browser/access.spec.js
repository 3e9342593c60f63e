import { accessibilityViolations } from "./fixtures.js";
import { END, LATER_CHAPTERS, expect, test } from "./harness/figure.js";
import { smallPrint } from "./harness/measure.js";

/** On a phone the switch is in the menu of chapters. */
async function pauseAll({ page, pauseAll }) {
  if (await pauseAll.isVisible()) return pauseAll.click();
  await page.getByRole("button", { name: "Chapters" }).click();
  await pauseAll.click();
  await page.keyboard.press("Escape");
}

/** Leaves the essay paused in mid-play, with a question, a story and an inspector on show. */
async function openEverything(essay, whole = true) {
  await (whole ? essay.open() : essay.openAt("three-ways", "two-consumers", "one-process", "more-hands"));
  await pauseAll(essay);
  await essay.page.locator("details").evaluateAll((asides) => asides.forEach((aside) => (aside.open = true)));
  await essay.page.locator("queue-scope").evaluateAll((all) => all.forEach((figure) => figure.seek(5_000)));
  await essay.figure("two-consumers").seek(0);
  await expect(essay.figure("two-consumers").button("Show me")).toBeVisible();

  const [story, inspector] = [essay.figure("one-process"), essay.figure("more-hands")];
  await story.scrub(END);
  await story.cell("counter", "o2").press("Enter");
  await expect(story.button(/^Try:/).first()).toBeVisible();
  await inspector.button("Inspect Search (A team)").press("Enter");
  await expect(inspector.panel.getByRole("term").first()).toBeVisible();
  await essay.page.evaluate(() => scrollTo(0, 0));
}

for (const chapter of LATER_CHAPTERS) {
  test(`axe-core finds nothing wrong in ${chapter}`, async ({ page, essay }) => {
    await essay.open(chapter);
    await essay.pauseAll.click();
    await page.locator("queue-scope").evaluateAll((all) => all.forEach((figure) => figure.seek(5_000)));
    expect(await accessibilityViolations(page)).toEqual([]);
  });
}

// axe-core is slow, so it sees each figure of chapter 1 once in each theme and once at each width.
for (const [theme, width, whole] of [["light", 1280, true], ["dark", 1280, false], ["light", 320, false], ["dark", 320, true]]) {
  test(`axe-core finds nothing wrong, in the ${theme} at ${width} px`, async ({ page, essay }) => {
    test.slow();
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme: theme });
    await openEverything(essay, whole);

    for (const surface of [page.locator("body"), page.locator("queue-scope .frame").first()]) {
      await expect(surface).toHaveCSS("background-color", theme === "dark" ? /^rgb\(\d\d,/ : /^rgb\(2\d\d,/);
    }
    expect(await accessibilityViolations(page)).toEqual([]);
  });
}

test("at 320 px nothing scrolls sideways, and no text or target is too small", async ({ page, essay }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  await openEverything(essay);

  expect(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth)).toBe(0);
  expect(await page.evaluate(smallPrint)).toEqual([]);
  const targets = await page.locator("nav a, button, input, select, [role=button]").evaluateAll((all) =>
    all.filter((one) => one.checkVisibility()).map((one) => [one.ariaLabel ?? one.textContent, one.getBoundingClientRect().toJSON()]),
  );
  expect(targets.length).toBeGreaterThan(100);
  expect(targets.filter(([, { width, height }]) => Math.min(width, height) < 23.95)).toEqual([]);
});

test("a screen reader gets the ledger as a table, up to the playhead", async ({ essay }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.scrub(END);

  await expect(figure.ledger).toMatchAriaSnapshot(`
    - table /Receive, hide, work, delete/:
      - rowgroup:
        - row "Job Shows Owed Once Repeated Missed Dead-lettered Waiting Orders"
      - rowgroup:
        - row /^Search 1 orders? findable 1 1 0 0 0 0 o1 handled once$/
        - row "Counter 0 orders today 1 0 0 1 0 0 o1 missed"
  `);
  await figure.seek(1);
  await expect(figure.ledger.getByRole("row", { name: /^Counter/ })).toHaveAccessibleName(/1 0 0 0 0 1 o1 /);
});
