// The switch that pauses every figure on the page, and remembers that it did.

const KEY = "queuescope-paused";
const button = /** @type {HTMLButtonElement} */ (document.getElementById("pause-all"));

/** @param {boolean} paused */
function apply(paused) {
  button.setAttribute("aria-checked", String(paused));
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

button.addEventListener("click", () => {
  const paused = button.getAttribute("aria-checked") !== "true";
  apply(paused);
  storage()?.setItem(KEY, String(paused));
});
apply(storage()?.getItem(KEY) === "true");
button.hidden = false;
