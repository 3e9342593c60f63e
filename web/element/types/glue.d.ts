// The build writes this module: it is wasm-bindgen's JavaScript, as crates/site/src/glue.rs wraps it.
declare module "*/queuescope-element.js" {
  export default function createGlue(globals: {
    WebAssembly: typeof WebAssembly;
    TextDecoder: typeof TextDecoder;
  }): import("./bundle.js").Bundle;
}

// It writes this one too.
declare module "*/queuescope-heights.js" {
  const byName: Record<string, import("./heights.js").FigureHeights>;
  export default byName;
}
