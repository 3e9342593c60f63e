// What the essay adds to its figures: a switch that pauses them all, and links that reach into asides.

const KEY = "queuescope-paused";
/** One is in the site bar, and one in the menu that a narrow bar shows instead. */
const switches = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(".pause-all"));

/** @param {boolean} paused */
function pauseAll(paused) {
  for (const button of switches) button.setAttribute("aria-checked", String(paused));
  for (const figure of document.querySelectorAll("queue-scope")) {
    if (paused) figure.setAttribute("autoplay", "false");
    else figure.removeAttribute("autoplay");
  }
}

/** @returns {Storage | undefined} Nothing, where the browser's settings forbid storage. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** Opens the aside that the address points to or into, which not every browser does by itself. */
function openLinkedAside() {
  const target = document.getElementById(location.hash.slice(1));
  const aside = target?.closest("details");
  if (!target || !aside || aside.open) return;
  aside.open = true;
  target.scrollIntoView();
}

for (const button of switches) {
  button.addEventListener("click", () => {
    const paused = button.getAttribute("aria-checked") !== "true";
    pauseAll(paused);
    storage()?.setItem(KEY, String(paused));
  });
  button.hidden = false;
}
pauseAll(storage()?.getItem(KEY) === "true");

addEventListener("hashchange", openLinkedAside);
openLinkedAside();
