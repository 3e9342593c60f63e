// The HTML that an author pastes. Each tag is on one line, since Markdown and Hugo break up anything longer.

/** Braces and backticks go too: Jekyll, Hugo, MDX and Markdown would read them as code. @param {string} text */
const escaped = (text) => text.replace(/\s+/g, " ").replace(/[&<>"'{}`*_[\]\\]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @param {string} url Already percent-encoded. */
const inAttribute = (url) => url.replaceAll("&", "&amp;");

/**
 * The link inside is what feeds, and readers without wasm, get.
 * @param {string} page The address of embed.html.
 * @param {string} fragment
 * @param {string} title
 */
export function scriptSnippet(page, fragment, title) {
  const script = inAttribute(new URL("queuescope.js", page).href);
  const fallback = `<a href="${inAttribute(page)}#${fragment}">${escaped(title)}</a>`;
  return `<script type="module" src="${script}"></script>\n<queue-scope link="${fragment}">${fallback}</queue-scope>`;
}

/**
 * @param {string} page
 * @param {string} fragment
 * @param {string} title
 * @param {number} height Of the figure as it is now.
 */
export function iframeSnippet(page, fragment, title, height) {
  // Room for the page's padding, and for a narrower column's longer lines.
  const size = `width="100%" height="${Math.min(Math.ceil(height / 20) * 20 + 60, 900)}"`;
  const source = `src="${inAttribute(page)}#${fragment}"`;
  return `<iframe ${source} title="${escaped(title)}" ${size} frameborder="0" loading="lazy"></iframe>`;
}
