//! Writes the markup that carries the element's scripts and wasm in a figure that is saved as one HTML file.
//!
//! The modules are not bundled: an import map gives each as a `data:` URL. Share fetches the markup and puts its page
//! around it, in `web/element/src/share`. It is one file so that a cache cannot mix the parts of two releases, and it
//! is not named `.html` because hosts add their own scripts to those.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec_zlib};

use crate::Result;

const FILE: &str = "queuescope-offline.txt";
const WASM: &str = "queuescope-element_bg.wasm";
const ENTRY_MODULES: [&str; 2] = ["embed/frame.js", "queuescope.js"];
/// The one module that knows where the files are, and what replaces it.
const SITE_MODULE: (&str, &str) =
    ("queuescope-site.js", include_str!("../../../web/element/offline/queuescope-site.js"));
/// A `data:` URL has no folder, so an import from beside it becomes one by a name in the map.
const RELATIVE_IMPORT: &str = "from \"./";
const MAPPED_IMPORT: &str = "from \"queuescope/";
/// Only an unoptimised wasm is larger, and `serve` should not wait for it to be compressed well.
const MOST_BYTES_COMPRESSED_WELL: usize = 5_000_000;

/// The element's scripts must be finished.
pub fn write(site: &Path) -> Result {
    let modules = modules(|name| Ok(fs::read_to_string(site.join(name)).map_err(|error| format!("{name}: {error}"))?))?;
    let mapping = |(name, source): (&String, &String)| {
        format!(r#""queuescope/{name}": "data:text/javascript;base64,{}""#, STANDARD.encode(source))
    };
    let mappings = modules.iter().map(mapping).collect::<Vec<_>>().join(",\n");
    let imports = ENTRY_MODULES.map(|name| format!(r#"import "queuescope/{name}";"#)).join(" ");
    let wasm = STANDARD.encode(compress(&fs::read(site.join(WASM))?));
    let markup = format!(
        r#"<div id="queuescope-offline" hidden="">
<script type="application/zlib" id="queuescope-wasm">{wasm}</script>
<script type="importmap">{{"imports": {{
{mappings}
}}}}</script>
<script type="module">{imports}</script>
</div>"#
    );
    Ok(fs::write(site.join(FILE), markup)?)
}

/// The entry modules and all that they import, by name.
fn modules(read: impl Fn(&str) -> Result<String>) -> Result<BTreeMap<String, String>> {
    let mut modules = BTreeMap::from([(SITE_MODULE.0.to_owned(), SITE_MODULE.1.to_owned())]);
    let mut wanted = ENTRY_MODULES.map(String::from).to_vec();
    while let Some(name) = wanted.pop() {
        if modules.contains_key(&name) {
            continue;
        }
        let source = read(&name)?;
        if source.contains("import.meta") {
            return Err(format!("{name} reads `import.meta`, so it would not work in a saved figure").into());
        }
        let imported = source.split(RELATIVE_IMPORT).skip(1).filter_map(|rest| rest.split('"').next());
        wanted.extend(imported.map(String::from));
        modules.insert(name, source.replace(RELATIVE_IMPORT, MAPPED_IMPORT));
    }
    Ok(modules)
}

fn compress(wasm: &[u8]) -> Vec<u8> {
    let is_large = wasm.len() > MOST_BYTES_COMPRESSED_WELL;
    let level = if is_large { CompressionLevel::BestSpeed } else { CompressionLevel::DefaultLevel };
    compress_to_vec_zlib(wasm, level as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site_with(loader: &'static str) -> impl Fn(&str) -> Result<String> {
        move |name| match name {
            "queuescope.js" => Ok(r#"import { load } from "./load.js";"#.into()),
            "load.js" => Ok(loader.into()),
            "embed/frame.js" => Ok(String::new()),
            _ => Err(format!("{name} is missing").into()),
        }
    }

    #[test]
    fn imports_are_followed_and_the_site_module_is_replaced() {
        let modules = modules(site_with(r#"import { site } from "./queuescope-site.js";"#)).unwrap();
        assert_eq!(modules["load.js"], r#"import { site } from "queuescope/queuescope-site.js";"#);
        assert_eq!(modules["queuescope-site.js"], SITE_MODULE.1);
    }

    #[test]
    fn a_module_that_needs_its_own_address_fails_the_build() {
        assert!(modules(site_with("fetch(import.meta.url)")).unwrap_err().to_string().starts_with("load.js reads"));
    }
}
