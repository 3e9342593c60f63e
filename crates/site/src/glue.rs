//! Turns the element's JavaScript from wasm-bindgen into a module that can start any number of instances.
//!
//! wasm-bindgen keeps its instance in a variable of the script, for ever. But the element needs a new instance after
//! a trap, and `simulate()` one for each call. So the whole script, built for the `no-modules` target, becomes the
//! body of a function. Its parameters take the place of two globals: see `web/element/js/queuescope-instances.js`.

use std::fs;
use std::path::Path;

use crate::Result;

const FILE: &str = "queuescope-element.js";

pub fn wrap_element(site: &Path) -> Result {
    let path = site.join(FILE);
    let script = fs::read_to_string(&path)?;
    if !script.contains("let wasm_bindgen") {
        return Err(format!("{FILE} does not declare `wasm_bindgen`: build it for the `no-modules` target").into());
    }
    let module =
        format!("export default function ({{ WebAssembly, TextDecoder }}) {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    Ok(fs::write(path, module)?)
}
