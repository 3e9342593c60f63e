import { expect } from "./fixtures.js";
import { runBuilt, test } from "./harness/embedding.js";

test("random scenarios give the native report, digest and all, in wasm", async ({ page, site, blog }) => {
  const cases = JSON.parse(await runBuilt("random-scenarios", [], { maxBuffer: Infinity }));
  // Equal digests would prove little if they did not depend on the scenario.
  expect(new Set(cases.map(({ report }) => report.digest)).size).toBeGreaterThan(cases.length * 0.9);

  await blog("");
  const reports = await page.evaluate(
    async ([source, scenarios]) => {
      const { simulate } = await import(source);
      const found = [];
      for (const scenario of scenarios) found.push(await simulate(scenario));
      return found;
    },
    [site.url("queuescope.js"), cases.map(({ scenario }) => scenario)],
  );
  for (const [index, { seed, scenario, report }] of cases.entries()) {
    expect(reports[index], `QUEUESCOPE_SEED=${seed}\n${scenario}`).toEqual(report);
  }
});
