import { dirname, extname, join } from "node:path";
import { expect } from "./fixtures.js";
import { PROGRAM, run, test } from "./harness/embedding.js";

const GENERATOR = join(dirname(PROGRAM), `random-scenarios${extname(PROGRAM)}`);

test("random scenarios give the native report, digest and all, in wasm", async ({ page, site, blog }) => {
  const printed = await run(GENERATOR, [], { maxBuffer: Infinity }).catch((error) => {
    throw error.code === "ENOENT" ? new Error("the generator is not built: run `cargo build -p queuescope-testkit`") : error;
  });
  const cases = JSON.parse(printed);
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
