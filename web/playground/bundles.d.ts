// wasm-bindgen writes these modules during the build, so there is no source to check against.

declare module "*/queuescope-playground.js" {
  export default function init(): Promise<unknown>;
}

declare module "*/queuescope-worker.js" {
  export default function init(): Promise<unknown>;
}
