// What the cross-browser tests do to a page: open it, find things in it, and read a figure.

import { By } from "selenium-webdriver";

/** @import { WebDriver, WebElement } from "selenium-webdriver" */

const WAIT_MS = 30_000;

export class Page {
  /** @param {WebDriver} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /** Loads the address afresh, even if only its fragment is new. @param {string} address */
  async open(address) {
    await this.driver.get("about:blank");
    await this.driver.get(address);
  }

  /**
   * Waits for a truthy answer, and gives it.
   * @template T
   * @param {string} what Completes "waited in vain for".
   * @param {() => Promise<T>} ask
   */
  until(what, ask) {
    return this.driver.wait(ask, WAIT_MS, `waited in vain for ${what}`);
  }

  /** An element of the page itself. @param {string} selector */
  find(selector) {
    return this.until(selector, async () => (await this.driver.findElements(By.css(selector)))[0]);
  }

  /** A button of the page itself. @param {string} text */
  findButton(text) {
    const button = By.xpath(`//button[normalize-space()="${text}"]`);
    return this.until(`the button "${text}"`, async () => (await this.driver.findElements(button))[0]);
  }

  /**
   * An element of the page's first figure.
   * @param {string} selector
   * @param {string} [text] What its text or its label starts with.
   * @returns {Promise<WebElement>}
   */
  findInFigure(selector, text = "") {
    const search = (/** @type {string} */ selector, /** @type {string} */ text) => {
      const found = [...(document.querySelector("queue-scope")?.shadowRoot?.querySelectorAll(selector) ?? [])];
      const labelOf = (/** @type {Element} */ element) => (element instanceof HTMLInputElement ? element.labels?.[0] : element);
      return found.find((element) => labelOf(element)?.textContent?.trim().startsWith(text) ?? text === "");
    };
    return this.until(`${selector} ${text}`, () => this.driver.executeScript(search, selector, text));
  }

  /** @param {string} selector @returns {Promise<string>} */
  async textInFigure(selector) {
    return this.driver.executeScript("return arguments[0].textContent", await this.findInFigure(selector));
  }

  /** The report of the page's first figure, once it is ready. @returns {Promise<unknown>} */
  async report() {
    await this.findInFigure(".stage");
    return this.driver.executeScript(`const figure = document.querySelector("queue-scope");
      return figure.ready.then(() => figure.report());`);
  }
}
