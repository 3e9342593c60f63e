// Starts the playground's wasm, or says why it cannot.

const root = /** @type {HTMLElement} */ (document.getElementById("playground"));

try {
  const file = new URL("./queuescope-playground_bg.wasm", import.meta.url);
  const [bundle, response] = await Promise.all([import("./queuescope-playground.js"), fetch(file)]);
  if (!response.ok) throw new Error(`${file} could not be fetched: the server answered ${response.status}`);
  // From its bytes, so that the MIME type does not matter.
  await bundle.default({ module_or_path: await response.arrayBuffer() });
  bundle.mount(root);
} catch (thrown) {
  const cause = thrown instanceof Error ? thrown.message : thrown;
  root.querySelector("p")?.replaceChildren(`The playground could not start, and your drafts are untouched. ${cause}`);
}
