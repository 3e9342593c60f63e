import { accessibilityViolations } from "./fixtures.js";
import { END, FIGURES, Figure, expect, test } from "./harness/figure.js";
import { layoutFaults, smallPrint } from "./harness/measure.js";

const NOTCHES = [0, 23, 62, 85, 107, 152, 176, END];

/** Windows, and the column that a page gives its figures in each. Every figure must fit these whole. */
const LAPTOP = { width: 1366, height: 700, column: 1286 };
const COLUMN = { width: 1366, height: 760, column: 680 };
const PHONE = { width: 390, height: 664, column: 390 };
const SMALL_PHONE = { width: 320, height: 568, column: 320 };

const describe = ({ width, height, column }) => `${column} px of a ${width} by ${height} window`;
const builtIn = (name) => `<queue-scope figure="${name}" autoplay="false"></queue-scope>`;
const heightOf = async (locator) => (await locator.boundingBox()).height;

/** Opens a plain page, on which figures keep their own padding. */
async function openPage({ page, essay }, { width, height, column }, figures) {
  await page.setViewportSize({ width, height });
  await essay.openInstead(`<!doctype html><html lang="en"><title>Figures</title><meta name="viewport" content="width=device-width">
    <link rel="icon" href="data:,"><script type="module" src="queuescope.js"></script>
    <body style="max-width: ${column}px; margin: auto"><main><h1 style="position: absolute; top: -99px">Figures</h1>${figures}</main>`);
}

/** A user's scenario of this many lanes, with a slider for the last lane and one that adds workers to the first. */
async function openShop(fixtures, size, lanes) {
  const names = Array.from({ length: lanes }, (_, lane) => `q${lane + 1}`);
  const scenario = {
    title: "A shop",
    producer: { checkout: { to: names, count: 3 } },
    sqs: Object.fromEntries(names.map((name) => [name, { visibility_timeout: "5s" }])),
    job: Object.fromEntries(names.map((name) => [`${name}-job`, { from: name, work: "1s", workers: 1 }])),
    lane: Object.fromEntries(names.map((name) => [name, { title: `Lane ${name}`, members: name }])),
    control: {
      work: { label: "Work", hint: "How long one order takes", sets: `job.q${lanes}-job.work`, min: "1s", max: "8s" },
      workers: { label: "Workers", sets: "job.q1-job.workers", min: 1, max: 12 },
    },
    chart: { backlog: { series: ["q1.backlog"] } },
  };
  const address = `data:application/json,${encodeURIComponent(JSON.stringify(scenario))}`;
  await openPage(fixtures, size, `<queue-scope src="${address}" autoplay="false"></queue-scope>`);
  return new Figure(fixtures.page.locator("queue-scope"));
}

for (const size of [LAPTOP, COLUMN, PHONE, SMALL_PHONE]) {
  test(`in ${describe(size)}, no figure's labels or controls collide, overflow or shrink`, async ({ page, essay }) => {
    test.slow();
    await openPage({ page, essay }, size, [...FIGURES.keys()].map(builtIn).join(""));

    const faults = [];
    for (const name of FIGURES.keys()) faults.push(...(await essay.figure(name).element.evaluate(layoutFaults, NOTCHES)));
    expect(faults).toEqual([]);
    expect(await page.evaluate(smallPrint)).toEqual([]);
  });
}

for (const size of [LAPTOP, COLUMN, PHONE]) {
  test(`every figure fits ${describe(size)}, from its title to its controls`, async ({ page, essay }) => {
    await openPage({ page, essay }, size, [...FIGURES.keys()].map(builtIn).join(""));

    const heights = await page.locator("queue-scope").evaluateAll((all) => all.map((one) => [one.getAttribute("figure"), one.offsetHeight]));
    expect(heights).toHaveLength(FIGURES.size);
    expect(heights.filter(([, height]) => height > size.height)).toEqual([]);
  });

  test(`a scenario of twelve lanes fits ${describe(size)}`, async ({ page, essay }) => {
    const figure = await openShop({ page, essay }, size, 12);

    await expect(figure.element).toBeInViewport({ ratio: 1 });
    await expect(figure.tabs).toHaveCount(13);
    expect(await figure.element.evaluate(layoutFaults, [0, END])).toEqual([]);
  });

  test(`in ${describe(size)}, a slider stays under the pointer while it makes the stage taller`, async ({ page, essay }) => {
    const figure = await openShop({ page, essay }, size, 1);
    const slider = figure.slider("Workers");
    const [place, height] = [await slider.boundingBox(), await heightOf(figure.element)];

    await page.mouse.move(place.x + 10, place.y + place.height / 2);
    await page.mouse.down();
    await page.mouse.move(place.x + place.width, place.y + place.height / 2, { steps: 6 });
    await expect(slider).toHaveAttribute("aria-valuetext", "12");
    await figure.drawn();
    expect((await slider.boundingBox()).y).toBeCloseTo(place.y, 0);
    expect(await heightOf(figure.element)).toBeCloseTo(height, 0);

    await page.mouse.up();
    await expect.poll(() => figure.element.evaluate(layoutFaults, [END])).toEqual([]);
    await expect(figure.element).toBeInViewport({ ratio: 1 });
  });
}

test("tabs give each lane's verdict at the playhead, and arrows choose among them", async ({ page, essay }) => {
  const figure = await openShop({ page, essay }, PHONE, 6);
  await figure.element.evaluate((element) => {
    element.set("job.q6-job.workers", 2);
    element.set("job.q6-job.work", "8s");
  });
  await figure.tabs.first().click();
  await expect(figure.tabs.nth(5)).toHaveAccessibleName("Lane q6");
  await figure.scrub(END);
  await expect(figure.tabs.nth(5)).toHaveAccessibleName(/^Lane q6: \d repeated/);
  await expect(figure.label("Lane q6")).toHaveCount(0);

  await figure.tabs.first().press("End");
  await expect(figure.element.getByRole("tabpanel", { name: "Chart" })).toBeVisible();
  await page.keyboard.press("ArrowLeft");
  await expect(figure.tabs.nth(5)).toBeFocused();
  await expect(figure.tabs.nth(5)).toHaveAttribute("aria-selected", "true");
  await expect(figure.label("Lane q6")).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("a control brings the lane that it changes into view, and a new scenario keeps the reader's tab", async ({ page, essay }) => {
  const figure = await openShop({ page, essay }, PHONE, 6);
  await expect(figure.label("Lane q6")).toHaveCount(0);
  await figure.slider("Work").press("ArrowRight");
  await expect(figure.label("Lane q6")).toBeVisible();

  await figure.tabs.nth(3).click();
  await figure.element.evaluate((element) => element.setAttribute("set", "seed=2"));
  await essay.ready();
  await expect(figure.tabs.nth(3)).toHaveAttribute("aria-selected", "true");
});

test("a page can give a figure more height, or all that it wants", async ({ page, essay }) => {
  const figure = await openShop({ page, essay }, COLUMN, 12);
  const allow = (height) => figure.element.evaluate((element, height) => element.style.setProperty("--qs-max-height", height), height);

  await allow("1000px");
  await expect.poll(() => heightOf(figure.element)).toBeGreaterThan(COLUMN.height);
  expect(await heightOf(figure.element)).toBeLessThanOrEqual(1000);
  await allow("none");
  await expect(figure.tabs).toHaveCount(0);
});

test("on a phone the tools wait in a menu, which Escape closes", async ({ page, essay }) => {
  const figure = await openShop({ page, essay }, PHONE, 1);
  await figure.slider("Work").press("End");
  await expect(figure.slider("Work")).toHaveAccessibleDescription("How long one order takes");
  await expect(figure.button("Reset")).toBeHidden();

  await figure.useTool("Reset");
  await expect(figure.slider("Work")).toHaveValue("0");
  await page.keyboard.press("Escape");
  await expect(figure.button("Reset")).toBeHidden();
  await expect(figure.button("More")).toBeFocused();
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("a figure holds still as the browser's bars slide away, and is fitted anew when the phone is turned", async ({ page, essay }) => {
    const figure = await openShop({ page, essay }, PHONE, 12);
    const height = await heightOf(figure.element);

    await page.setViewportSize({ width: PHONE.width, height: PHONE.height + 140 });
    await essay.settle();
    await essay.settle();
    expect(await heightOf(figure.element)).toBe(height);
    await page.setViewportSize({ width: 380, height: 1000 });
    await expect.poll(() => heightOf(figure.element)).toBeGreaterThan(height);
  });
});

test("`controls` shows what it lists, and says so if a name is unknown", async ({ page, essay }) => {
  const figure = await openShop({ page, essay }, { ...COLUMN, height: 1200 }, 1);
  const list = (names) => figure.element.evaluate((element, names) => element.setAttribute("controls", names), names);
  const stageHeight = await heightOf(figure.stage);

  await list("scrubber, workers");
  await expect(figure.element.getByRole("slider")).toHaveCount(2);
  await expect(figure.slider("Workers")).toBeVisible();
  for (const name of ["Play", "Share", "Open in playground"]) await expect(figure.button(name)).toBeHidden();
  expect(await heightOf(figure.stage)).toBeLessThan(stageHeight);

  await list("play share");
  await expect(figure.element.getByRole("slider")).toHaveCount(0);
  for (const name of ["Play", "Share"]) await expect(figure.button(name)).toBeVisible();

  await list("play wokers");
  await expect(figure.element.locator(".problem")).toContainText("Did you mean `workers`?");
  await list("true");
  await expect(figure.element.locator(".problem")).toBeHidden();
  await expect(figure.element.getByRole("slider")).toHaveCount(3);
});

test("the measuring notices labels that are too big for their places", async ({ page, essay }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  const { element } = await essay.openAt("three-ways");
  await element.evaluate(({ shadowRoot }) => {
    shadowRoot.adoptedStyleSheets[0].insertRule(".picture text, .clock { font-size: 40px !important }");
  });

  const faults = (await element.evaluate(layoutFaults, [END])).join("\n");
  for (const kind of ["overlaps", "sticks out of the stage", "does not fit in its box"]) expect(faults).toContain(kind);
});

test("a figure is laid out anew when the window narrows, and keeps its place", async ({ page, essay }) => {
  const figure = await essay.openAt("three-ways");
  await figure.scrub(60);
  const time = await figure.clock.textContent();

  await page.setViewportSize({ width: 360, height: 700 });
  await expect.poll(() => figure.element.evaluate(layoutFaults, [60])).toEqual([]);
  await expect(figure.clock).toHaveText(time);
});
