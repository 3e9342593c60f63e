// Minifies dist/'s top-level scripts. What only the loader imports moves into it, which saves requests and bytes.

import { rmSync } from "node:fs";
import { buildSync } from "esbuild";

const ON_DEMAND = ["queuescope-reader.js", "queuescope-explainer.js", "queuescope-runner.js"];
const ABSORBED = ["queuescope-element.js", "queuescope-instances.js", "queuescope-slices.js", "queuescope-streams.js"];
/** @type {import("esbuild").BuildOptions} */
const options = { minify: true, format: "esm", logLevel: "warning", allowOverwrite: true, outdir: "dist" };

const external = ON_DEMAND.map((name) => `./${name}`);
buildSync({ ...options, entryPoints: ["dist/queuescope-load.js"], bundle: true, external });
buildSync({ ...options, entryPoints: ["queuescope.js", ...ON_DEMAND].map((name) => `dist/${name}`) });
for (const name of ABSORBED) rmSync(`dist/${name}`);
