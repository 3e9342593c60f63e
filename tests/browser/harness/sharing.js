// The Share dialog, and what a figure has on screen to compare with what it gives.

import { savedBy } from "./downloads.js";

/** @import { QueueScopeElement } from "../../../web/package/queuescope.js" */
/** @import { Locator, Page } from "@playwright/test" */

/** @param {Locator} figure */
export async function openShare(figure) {
  const share = figure.getByRole("button", { name: "Share" });
  const more = figure.getByRole("button", { name: "More", exact: true });
  // On a narrow figure it is behind More.
  await share.or(more).first().waitFor();
  if (!(await share.isVisible())) await more.click();
  await share.click();
  const dialog = figure.getByRole("dialog", { name: "Share this run" });
  const value = (/** @type {RegExp} */ name) => dialog.getByRole("textbox", { name }).inputValue();
  return { dialog, link: await value(/^Link/), script: await value(/^Embed/), iframe: await value(/^Iframe/) };
}

/**
 * @param {Page | Locator} within
 * @param {"HTML" | "SVG" | "PNG"} format
 */
export const download = (within, format) => savedBy(within.getByRole("button", { name: `Download ${format}` }));

/** @param {Locator} figure */
export const onShow = (figure) =>
  figure.evaluate(async (/** @type {QueueScopeElement} */ element) => {
    await element.ready;
    const all = (/** @type {string} */ selector) => [...(element.shadowRoot?.querySelectorAll(selector) ?? [])];
    const text = (/** @type {string} */ selector) => all(selector)[0]?.textContent;
    const describe = (/** @type {Element} */ shape) =>
      [...shape.attributes].map(({ name, value }) => `${name}=${value}`).sort() + shape.textContent;
    return {
      picture: all(".stage .picture :not(g)").map(describe),
      clock: text(".clock"),
      time: /** @type {HTMLInputElement} */ (all(".scrubber input")[0]).value,
      sentence: text(".said"),
      tab: text("[role=tab][aria-selected=true]"),
      panel: text(".panel .title"),
    };
  });
