// Starts the worker's wasm. A failure reaches the page as the worker's `error` event.

import init from "./queuescope-worker.js";

init().catch(reportError);
