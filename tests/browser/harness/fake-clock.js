// A page whose time passes only when a journey says so.
// Playwright's own clock cannot say what is waiting on it, which is what the tests of an idle page ask.

import { installFakeClock } from "../../../web/element/src/tests/fake-clock.js";

/** @import { Page } from "@playwright/test" */
/** @import { FakeClock as ClockInPage } from "../../../web/element/src/tests/fake-clock.js" */

export class FakeClock {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** Call it before the page is opened. @param {Page} page */
  static async install(page) {
    await page.addInitScript(installFakeClock);
    return new FakeClock(page);
  }

  /** The frames and timers that the page has asked for and not yet had. */
  waiting() {
    return this.#page.evaluate(() => /** @type {ClockInPage} */ (Reflect.get(window, "fakeClock")).waiting());
  }

  /** Lets time pass, and says whether the page still wants more. @param {number} ms */
  advance(ms) {
    return this.#page.evaluate((ms) => /** @type {ClockInPage} */ (Reflect.get(window, "fakeClock")).advance(ms), ms);
  }

  async advanceUntilIdle() {
    if (await this.advance(600_000)) throw new Error("after ten minutes of its time the page still asks for frames");
  }
}
