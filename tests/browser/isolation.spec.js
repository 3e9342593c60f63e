// A trap in the wasm instance that a page's figures share stops only the figure that caused it.

import { expect } from "./fixtures.js";
import { expectToPlay, reportIn, SHOP, test } from "./harness/embedding.js";

const FIGURES = ["checkout", "dashboard-zero"].map((name) => `<queue-scope figure="${name}" autoplay="false"></queue-scope>`);

/** Opens two figures, and changes the second as a reader might. Gives the first, and a check of the second. */
async function openPair({ page, blog, problems }) {
  problems.allow(/this run stopped/);
  await blog(FIGURES.join(""));
  const [first, second] = await page.locator("queue-scope").all();
  await reportIn(first);
  await second.getByRole("slider", { name: "Visibility timeout" }).press("Home");
  await second.evaluate((element) => element.seek(1_500));
  await expect(second.locator(".clock")).toHaveText("1.5 s");
  const [report, picture] = [await reportIn(second), await second.locator(".picture").textContent()];

  async function expectOnlyTheFirstToStop() {
    await expect(first.getByRole("alert")).toContainText("ran out of memory, or met a bug");
    await expect(reportIn(first)).rejects.toThrow("this run stopped");
    expect(await reportIn(second)).toEqual(report);
    await expect(second.locator(".picture")).toHaveText(picture);
    await expect(second.getByRole("button", { name: "Reset" })).toBeEnabled();
    await expectToPlay(second);

    await first.evaluate((element) => element.setAttribute("figure", "fan-out"));
    await expectToPlay(first);
  }
  return { first, expectOnlyTheFirstToStop };
}

test("a figure panics while it draws a frame", async ({ page, blog, problems }) => {
  const { first, expectOnlyTheFirstToStop } = await openPair({ page, blog, problems });
  await first.getByRole("button", { name: "Play", exact: true }).click();

  // The view panics when an attribute cannot be set.
  await first.locator(".scrubber .stroke-ink").evaluate((line) => {
    line.setAttribute = () => {
      throw new Error("refused");
    };
  });

  await expect(first.getByRole("alert")).toContainText(/panicked at .*\.rs:\d+[^]*refused/);
  await expectOnlyTheFirstToStop();
});

test("a figure runs out of memory", async ({ page, blog, problems }) => {
  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
      const made = await instantiate(...given);
      window.memory ??= made.exports.memory;
      return made;
    };
  });
  const { first, expectOnlyTheFirstToStop } = await openPair({ page, blog, problems });

  const enlarging = first.evaluate((element) => {
    // Pages that are never touched cost nothing, and the allocator does not know of these.
    const [most, spare] = [65_536, 100];
    window.memory.grow(most - spare - window.memory.grow(0));
    element.set("producer.checkout.count", 1_000_000);
    return element.ready;
  });
  await expect(enlarging).rejects.toThrow("this run stopped");

  await expectOnlyTheFirstToStop();
});

test("a trap in simulate() says what it was, and leaves the figures alone", async ({ page, site, blog }) => {
  await blog(FIGURES[0]);
  await reportIn(page.locator("queue-scope"));

  const message = await page.evaluate(async ([script, shop]) => {
    // The glue passes on whatever the clock gives, and no number can be made of a symbol.
    const { now } = performance;
    performance.now = () => Symbol("broken clock");
    const { simulate } = await import(script);
    return simulate(shop)
      .catch((error) => error.message)
      .finally(() => (performance.now = now));
  }, [site.url("queuescope.js"), SHOP]);

  expect(message).toMatch(/^this run stopped[^]*Symbol/);
  await expectToPlay(page.locator("queue-scope"));
});
