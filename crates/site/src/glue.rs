//! wasm-bindgen's JavaScript is good for one instance of its wasm, for ever. Wrapped in a function it can start
//! another, as `web/queuescope-instances.js` does after a trap.

use std::error::Error;
use std::fs;
use std::path::Path;

/// From here on is the code that fetches the wasm, which the loader does itself.
const FETCHING: &str = "async function __wbg_load(";

/// A frame sends dozens of short strings, and `TextDecoder` is slow to start on each.
const DECODING: &str = "return cachedTextDecoder.decode(bytes);";
const SHORT_CUT: &str =
    "if (bytes.length < 40 && bytes.every((byte) => byte < 128)) return String.fromCharCode.apply(null, bytes);";

/// Wraps the JavaScript of each wasm file in the folder.
pub fn wrap_all(folder: &Path) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        if let Some(stem) = entry?.file_name().to_string_lossy().strip_suffix("_bg.wasm") {
            let path = folder.join(format!("{stem}.js"));
            let wrapped = wrap(&fs::read_to_string(&path)?);
            fs::write(&path, wrapped.ok_or_else(|| format!("{stem}.js is not as wasm-bindgen is known to write it"))?)?;
        }
    }
    Ok(())
}

fn wrap(glue: &str) -> Option<String> {
    let (mut imports, mut body, mut names) = (String::new(), String::new(), Vec::new());
    for line in glue.split_once(FETCHING)?.0.split_inclusive('\n') {
        if line.starts_with("import ") {
            imports += line;
        } else if let Some(declaration) = line.strip_prefix("export ") {
            names.push(declaration.split([' ', '(']).nth(1)?);
            body += declaration;
        } else {
            body += line;
        }
    }
    let (before, after) = body.split_once(DECODING)?;
    let body = [before, SHORT_CUT, DECODING, after].concat();
    let parts = format!("api: {{ {} }}, imports: __wbg_get_imports(), start: __wbg_finalize_init", names.join(", "));
    Some(format!("{imports}export default function () {{\n{body}return {{ {parts} }};\n}}\n"))
}
