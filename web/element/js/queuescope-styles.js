// What must look right before the wasm, which brings the other styles, has loaded, and if it never does.
// A strict content security policy blocks `<style>` and fetched sheets, but not a constructed one.

/** No figure fits a shorter iframe, so it is taken to be one that its page will size to the figure. */
const SHORTEST_FIXED_IFRAME = 400;
/** Such an iframe cannot see its page's window, and assumes a small one. */
const ASSUMED_WINDOW_HEIGHT = 664;

const RULES = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  /* The empty grid gives the figure a width of its own where the page shrinks things to fit. */
  .frame::before, .placeholder::before { content: ""; display: grid; grid-template-columns: minmax(0, 1100px); }
  .frame { visibility: inherit; }

  .failure, .sign { all: initial; visibility: inherit; direction: ltr; color-scheme: light dark; }
  [data-theme="light"] > :is(.failure, .sign) { color-scheme: light; }
  [data-theme="dark"] > :is(.failure, .sign) { color-scheme: dark; }

  .failure {
    display: block;
    padding: 14px 16px;
    border: 1px solid var(--qs-bad, light-dark(#bb2d23, #ff8f85));
    border-radius: 12px;
    background: var(--qs-page, light-dark(#fff5f3, #271a1d));
    color: var(--qs-ink, light-dark(#20242e, #eceef3));
    font: 13px/20px ui-monospace, Menlo, Consolas, monospace;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  /* A page may be dark although the reader's system is not, and only its text can tell. */
  @media (prefers-color-scheme: light) {
    .shell:not([data-theme="light"], [data-theme="dark"]) > .failure { background: #e5484d14; color: inherit; }
  }
  .failure:empty { display: none; }

  /* While it loads, the placeholder alone sets the height. The children and a large run's progress lie over it. */
  .shell:not(.loading) > :is(.placeholder, .sign), .shell.drawn > slot { display: none; }
  .shell.loading { display: grid; grid-template-columns: minmax(0, 1fr); }
  .shell.loading > * { grid-area: 1 / 1; }
  .shell.loading > :is(.placeholder, slot) { padding: var(--qs-padding, clamp(8px, 2%, 20px)); }
  .shell.loading > slot { display: block; box-sizing: border-box; height: 0; min-height: 100%; overflow: hidden; }
  .shell.loading > .container { align-self: center; }
  .shell.loading .frame { background: none; }
  .shell.loading:has(.frame) > .sign { display: none; }
  .placeholder { border-radius: var(--qs-radius, 16px); background: #8881; animation: unless-quick 0.2s; }
  .placeholder > div { height: 0; overflow: hidden; }
  .placeholder > div > div { height: var(--qs-max-height, var(--window-height)); }
  .placeholder > svg { display: block; width: 0; }

  .sign {
    display: flex;
    position: relative;
    place-self: center;
    align-items: center;
    gap: 5px;
    padding: 9px 18px;
    border: 1px solid var(--qs-line, light-dark(#cfcabd, #474d5e));
    border-radius: 20px;
    background: var(--qs-card, light-dark(#ffffff, #252936));
    color: var(--qs-dim, light-dark(#5b616e, #a3a9b8));
    font: 14px/20px var(--qs-font, Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Arial, sans-serif);
    animation: unless-quick 0.2s;
  }
  .sign span { width: 9px; height: 9px; border-radius: 50%; background: var(--qs-message, #f6bd3f); }
  .sign span:last-of-type { margin-right: 6px; }
  @media (prefers-reduced-motion: no-preference) {
    .sign span { animation: pulse 1.2s ease-in-out infinite; }
    .sign span:nth-of-type(2) { animation-delay: 0.2s; }
    .sign span:nth-of-type(3) { animation-delay: 0.4s; }
  }
  @keyframes unless-quick { from, to { opacity: 0; } }
  @keyframes pulse { 40% { opacity: 0.35; scale: 0.7; } }
`;

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** Parsed once, for all of a page's figures. */
export function baseStyles() {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(`${RULES} .frame, .placeholder { --window-height: ${windowHeight()}; }`);
  }
  return sheet;
}

/** As a CSS length. An iframe's is read once, before any room is kept, since its page may size it to the figure. */
function windowHeight() {
  if (parent === window) return "100svh";
  return `${innerHeight >= SHORTEST_FIXED_IFRAME ? innerHeight : ASSUMED_WINDOW_HEIGHT}px`;
}
