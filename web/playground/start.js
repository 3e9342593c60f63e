// Starts the playground's wasm, or says why it cannot.

import { asError, launch } from "../queuescope-load.js";

const root = /** @type {HTMLElement} */ (document.getElementById("playground"));

try {
  const file = new URL("./queuescope-playground_bg.wasm", import.meta.url);
  (await launch(import("./queuescope-playground.js"), file)).mount(root);
  document.getElementById("workspace")?.removeAttribute("hidden");
} catch (thrown) {
  root.querySelector("p")?.replaceChildren(`The playground could not start: ${asError(thrown).message}`);
}
