// wasm-bindgen writes these modules during the build, so there is no source to check against.
declare module "*/queuescope-element.js";
declare module "*/queuescope-explainer.js";
declare module "*/queuescope-playground.js";
declare module "*/queuescope-importer.js";
declare module "*/queuescope-reader.js";
declare module "*/queuescope-runner.js";
declare module "*/queuescope-searcher.js";
