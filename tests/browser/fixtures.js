// What every journey imports in place of "@playwright/test".

import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { Problems } from "./harness/problems.js";
import { startHost } from "./harness/server.js";

export { expect };
export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

/** @import { Host, HostOptions } from "./harness/server.js" */
/** @import { Fixtures, Page, PlaywrightTestArgs } from "@playwright/test" */

/**
 * @typedef {object} Ours
 * @property {(options: HostOptions) => Promise<Host>} host Starts another origin, which ends with the test.
 * @property {Host} site Serves dist/ as GitHub Pages would: under a sub-path, and readable from any origin.
 * @property {Problems} problems Fails the test, whether or not it asks for this fixture.
 */

/** @type {Fixtures<Ours, {}, PlaywrightTestArgs>} */
const fixtures = {
  async host({}, use) {
    /** @type {Host[]} */
    const started = [];
    await use(async (options) => {
      const host = await startHost(options);
      started.push(host);
      return host;
    });
    await Promise.all(started.map((host) => host.close()));
  },

  async site({ host }, use) {
    if (!existsSync(join(DIST, "index.html"))) throw new Error("dist/ holds no site: run `cargo xtask build`");
    await use(await host({ root: DIST, base: "/queuescope/", headers: { "Access-Control-Allow-Origin": "*" } }));
  },

  problems: [
    // Naming `host` makes the servers outlive this check, so that their closing cannot cause an error.
    // eslint-disable-next-line no-unused-vars
    async ({ host, context }, use) => {
      const problems = new Problems();
      problems.watch(context);
      await use(problems);
      expect(problems.unexpected(), "errors and stray requests").toEqual([]);
    },
    { auto: true },
  ],
};

export const test = base.extend(fixtures);

/**
 * One line for each element that breaks one of axe-core's rules.
 * @param {Page} page
 */
export async function accessibilityViolations(page) {
  // WCAG 2.2 AA's rule on targets is off unless asked for. Details of what passes take most of the time.
  const axe = new AxeBuilder({ page }).options({ rules: { "target-size": { enabled: true } }, resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, help, nodes }) => nodes.map(({ target }) => `${id}: ${help}: ${target.join(" ")}`));
}
