// Fetches the importer when someone first brings an infrastructure file.

import { launch, once } from "../queuescope-load.js";

export const importer = once(() =>
  launch(import("../queuescope-importer.js"), new URL("../queuescope-importer_bg.wasm", import.meta.url)),
);
