// Plays what the fragment names: a link's data and options, or the element's attributes as `figure=NAME&theme=dark`.

import "./frame.js";
import "../queuescope.js";

const ATTRIBUTES = ["figure", "src", "link", "set", "theme", "autoplay", "controls", "heading", "at"];
const UNTITLED = document.title;

const page = document.documentElement;
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

/**
 * @param {string} fragment
 * @returns {[string, string][]}
 */
function attributesIn(fragment) {
  if (!fragment) throw new Error("This address names no figure. It should end in a link's #v1.… or in #figure=NAME.");
  if (!/^[\w-]+[=&]/.test(fragment)) return [["link", fragment]];
  const attributes = [...new URLSearchParams(fragment)];
  const unknown = attributes.find(([name]) => !ATTRIBUTES.includes(name));
  if (unknown) throw new Error(`This address has “${unknown[0]}”, which is not one of ${ATTRIBUTES.join(", ")}.`);
  return attributes;
}

async function show() {
  document.querySelector("queue-scope")?.remove();
  document.title = UNTITLED;
  const figure = document.createElement("queue-scope");
  try {
    for (const [name, value] of attributesIn(location.hash.slice(1))) figure.setAttribute(name, value);
  } catch (error) {
    notice.textContent = /** @type {Error} */ (error).message;
    notice.hidden = false;
    return;
  }
  notice.hidden = true;
  page.dataset.theme = new URLSearchParams(location.hash.slice(1)).get("theme") ?? "";
  notice.after(figure);

  // A failure is on show in the element.
  await figure.ready.catch(() => {});
  const title = figure.shadowRoot?.querySelector("figure")?.getAttribute("aria-label");
  if (title && figure.isConnected) document.title = `${title} · queuescope`;
}

notice.className = "";
addEventListener("hashchange", show);
show();
