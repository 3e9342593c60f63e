// What the journeys about other people's pages share: such a page, the command line, and the packages.

import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { test as base, expect } from "../fixtures.js";

/** @import { QueueScopeElement } from "../../../web/package/queuescope.js" */
/** @import { Host, HostOptions } from "./server.js" */
/** @import { Fixtures, Locator, PlaywrightTestArgs } from "@playwright/test" */

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

export const SHOP = {
  title: "A shop",
  producer: { checkout: { to: "orders", count: 3 } },
  sqs: { orders: { visibility_timeout: "2s", duplicate_rate: 0.3 } },
  job: { search: { from: "orders", work: "3s" }, counter: { from: "orders" } },
};

export const SHOP_TOML = `title = "A shop"
[producer.checkout]
to = "orders"
count = 3
[sqs.orders]
visibility_timeout = "2s"
duplicate_rate = 0.3
[job.search]
from = "orders"
work = "3s"
[job.counter]
from = "orders"
`;

/** The whole policy that docs/embedding.md promises is enough. @param {string} origin */
export const strictPolicy = (origin) => `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}`;

/**
 * Runs a program, and gives its output. Rejects, with `stderr`, if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, input?: string, maxBuffer?: number }} [options]
 */
export async function run(program, args, { input, ...options } = {}) {
  const running = promisify(execFile)(program, args, { cwd: ROOT, encoding: "utf8", ...options });
  running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

/** @param {string} name One of the workspace's programs. */
export const builtProgram = (name) => join(TARGET, "debug", process.platform === "win32" ? `${name}.exe` : name);

/**
 * Runs one of the workspace's programs, which must have been built.
 * @param {string} name
 * @param {string[]} args
 * @param {Parameters<typeof run>[2]} [options]
 */
export async function runBuilt(name, args, options) {
  // `cargo install` moves a program away, so the test of that leaves a copy for the journeys that run meanwhile.
  for (const program of [name, `${name}-stand-in`].map(builtProgram)) {
    try {
      return await run(program, args, options);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") throw error;
    }
  }
  throw new Error(`${name} is not built: run \`cargo build --workspace --bins\``);
}

/**
 * @param {string[]} args
 * @param {Parameters<typeof run>[2]} [options]
 */
export const queuescope = (args, options) => runBuilt("queuescope", args, options);

/**
 * The command line's report.
 * @param {string} file
 * @param {string} [input] For the file "-".
 */
export const reportOf = async (file, input) => JSON.parse(await queuescope(["run", file, "--json"], { input }));

/** The element's report, once it is ready. @param {Locator} figure */
export const reportIn = (figure) =>
  figure.evaluate((/** @type {QueueScopeElement} */ element) => element.ready.then(() => element.report()));

/** Plays it from the start, sees time move, and pauses it. @param {Locator} figure */
export async function expectToPlay(figure) {
  const time = figure.getByRole("slider", { name: "Time", exact: true });
  // Measured from a standstill, since a figure that is playing may reach a question and wait there at any moment.
  await time.fill("0");
  await figure.getByRole("button", { name: "Restart", exact: true }).click();
  await expect(time).not.toHaveValue("0");
  await figure.evaluate((/** @type {QueueScopeElement} */ element) => element.pause());
}

/**
 * Packs dist/ as `cargo xtask package` does.
 * @param {string} folder
 */
export async function packInto(folder) {
  await runBuilt("queuescope-package", [folder]);
  const find = (/** @type {string} */ end) => join(folder, readdirSync(folder).find((name) => name.endsWith(end)) ?? end);
  return { tarball: find(".tgz"), zip: find(".zip") };
}

/** Makes `folder` a project that depends on the tarball. @param {string} folder */
export async function installInto(folder) {
  const { tarball } = await packInto(folder);
  await run("npm", ["install", "--prefix", folder, "--offline", "--no-audit", "--no-fund", tarball], { cwd: folder });
}

/**
 * @typedef {object} BlogOptions
 * @property {Host} [from] Serves the script, in place of `site`.
 * @property {string | false} [policy] In place of the strict one.
 * @property {HostOptions["files"]} [files]
 *
 * @typedef {object} Ours
 * @property {(body: string, options?: BlogOptions) => Promise<Host>} blog Opens a post, on an origin of its own.
 * @property {string} folder An empty one, outside the checkout.
 */

/** @type {Fixtures<Ours, {}, PlaywrightTestArgs & { site: Host, host(options: HostOptions): Promise<Host> }>} */
const fixtures = {
  async blog({ page, site, host }, use) {
    await use(async (body, { from = site, policy = strictPolicy(from.origin), files } = {}) => {
      const post = `<!doctype html><html lang="en"><meta charset="utf-8"><title>A post</title>
        <meta name="viewport" content="width=device-width"><script type="module" src="${from.url("queuescope.js")}"></script>
        <main><h1>A post</h1>${body}</main>`;
      const headers = policy ? { "Content-Security-Policy": policy } : undefined;
      const blog = await host({ files: { "index.html": post, ...files }, headers });
      await page.goto(blog.url());
      return blog;
    });
  },

  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), "queuescope-test-"));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
};

export const test = base.extend(fixtures);
