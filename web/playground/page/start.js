// Starts the playground's wasm, or says why it cannot.

try {
  const { default: init } = await import("./queuescope-playground.js");
  await init();
} catch (thrown) {
  const cause = thrown instanceof Error ? thrown.message : String(thrown);
  document.querySelector(".waiting p")?.replaceChildren(`The playground could not start: ${cause}`);
}
