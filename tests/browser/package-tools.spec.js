// The packages away from a browser: in Node, under TypeScript, and through `cargo install`.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import Ajv from "ajv";
import { builtProgram, installInto, queuescope, reportOf, ROOT, run, SHOP, SHOP_TOML, TARGET, test as withFolder } from "./harness/embedding.js";

// Without this, the check for a page's errors would start a browser.
const test = withFolder.extend({ problems: [({}, use) => use(null), { auto: true }] });

test("simulate() in Node gives the command line's report for an object, JSON and TOML", async ({ folder }) => {
  await installInto(folder);
  const script = `
    const before = Object.keys(globalThis).length;
    const { simulate } = await import("queuescope");
    const globals = Object.keys(globalThis).length - before;
    const reports = await Promise.all(${JSON.stringify([SHOP, JSON.stringify(SHOP), SHOP_TOML])}.map(simulate));
    const refusals = await Promise.all(["[sqs.orders]\\ndealy = 1", undefined].map((bad) => simulate(bad).catch((error) => error.message)));
    console.log(JSON.stringify({ globals, reports, refusals }));`;

  const { globals, reports, refusals } = JSON.parse(await run(process.execPath, ["--input-type=module"], { cwd: folder, input: script }));

  expect(globals).toBe(0);
  expect(reports).toEqual(Array(3).fill(await reportOf("-", SHOP_TOML)));
  expect(refusals).toEqual([expect.stringMatching(/^scenario:2:1: [^]*Did you mean `delay`/), expect.stringMatching(/TOML text/)]);
});

test("the types fit real reports, and catch a slip", async ({ folder }) => {
  await installInto(folder);
  const reports = await Promise.all(["three-ways", "never-delete", "retention"].map((name) => reportOf(name)));
  writeFileSync(
    join(folder, "use.mts"),
    `import { simulate, type Report } from "queuescope";
     export const real: Report[] = ${JSON.stringify(reports)};
     export const missed: number = (await simulate("")).jobs.counter.missed;
     document.querySelector("queue-scope")?.seek(5);
     // @ts-expect-error
     (await simulate({})).jobs.counter.lost;`,
  );

  const tsc = [join(ROOT, "tests/node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "use.mts"];
  expect(await run(process.execPath, tsc, { cwd: folder }).catch((failure) => failure.stdout + failure.stderr)).toBe("");
});

test("`cargo install` gives a program with its figures, from a path and from git", async ({ folder }) => {
  test.setTimeout(600_000);
  // A repository of what is on disk, committed or not. At one place and date, it leaves one entry in Cargo's cache.
  const repository = join(TARGET, "install-test");
  rmSync(repository, { recursive: true, force: true });
  mkdirSync(repository);
  const listed = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT });
  for (const name of listed.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) cpSync(join(ROOT, name), join(repository, name));
  const date = "2000-01-01T00:00:00Z";
  const git = (...args) => run("git", args, { cwd: repository, env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false", "commit", "--message=Test");
  const [figures, report] = [await queuescope(["figures", "--json"]), await reportOf("three-ways")];

  const [program, standIn] = ["queuescope", "queuescope-stand-in"].map(builtProgram);
  cpSync(program, standIn);
  try {
    for (const [name, source] of [["path", ["--path", "crates/cli"]], ["git", ["--git", pathToFileURL(repository).href, "queuescope"]]]) {
      await run("cargo", ["install", "--debug", "--locked", "--target-dir", TARGET, "--root", join(folder, name), ...source]);

      const installed = (...args) => run(join(folder, name, "bin/queuescope"), args, { cwd: folder });
      expect(await installed("figures", "--json"), name).toBe(figures);
      expect(JSON.parse(await installed("run", "three-ways", "--json")), name).toEqual(report);
    }
  } finally {
    renameSync(standIn, program);
  }
});

test("the published JSON Schema takes every figure, and refuses a slip", () => {
  const read = (name) => JSON.parse(readFileSync(`dist/${name}`, "utf8"));
  const fits = new Ajv().compile(read("scenario.schema.json"));
  const figures = readdirSync("dist/figures").filter((name) => name.endsWith(".json"));
  expect(figures.length).toBeGreaterThan(30);
  for (const name of figures) expect(fits(read(`figures/${name}`)) ? null : fits.errors, name).toBeNull();

  const slips = [{ sqs: { q: { visibility: 5 } } }, { job: { j: { ack: "later" } } }, { job: { j: { workers: 0 } } }];
  expect(slips.map((scenario) => fits(scenario))).toEqual([false, false, false]);
});
