// Runs check and sweep off the main thread. The page cancels a search by ending this worker.

import { asError, launch, once } from "../queuescope-load.js";

const searcher = once(() =>
  launch(import("../queuescope-searcher.js"), new URL("../queuescope-searcher_bg.wasm", import.meta.url)),
);

addEventListener("message", async ({ data }) => {
  try {
    postMessage((await searcher()).search(data));
  } catch (thrown) {
    postMessage(JSON.stringify({ error: `The search could not be run: ${asError(thrown).message}` }));
  }
});
