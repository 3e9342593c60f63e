import { END, FIGURES, expect, test } from "./harness/figure.js";
import { layoutFaults } from "./harness/measure.js";

const NOTCHES = [0, 23, 62, 85, 107, 152, 176, END];

// The essay's margins, around every built-in figure, whether or not the essay shows it.
const GALLERY = `<!doctype html><title>Figures</title><link rel="stylesheet" href="essay/essay.css">
  <script type="module" src="queuescope.js"></script>
  <main>${[...FIGURES.keys()].map((name) => `<queue-scope figure="${name}" autoplay="false"></queue-scope>`).join("")}</main>`;

for (const width of [320, 375, 700, 1100]) {
  test(`at ${width} px, no figure's labels or controls collide, overflow or shrink`, async ({ page, essay }) => {
    test.slow();
    await page.setViewportSize({ width, height: 700 });
    await essay.openInstead(GALLERY);

    const faults = [];
    for (const name of FIGURES.keys()) faults.push(...(await essay.figure(name).element.evaluate(layoutFaults, NOTCHES)));
    expect(faults).toEqual([]);
  });
}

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
