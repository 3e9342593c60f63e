//! Reports what each part of the site weighs. No size fails a build.

use std::path::{Path, PathBuf};

use crate::process::{Run, about};
use crate::toolbox::{Toolbox, entries};
use crate::{Result, setup};

/// Prints the sum of the named files' sizes, each compressed as a static host would.
const BROTLI_SCRIPT: &str =
    "const sizes = process.argv.slice(1).map((file) => zlib.brotliCompressSync(fs.readFileSync(file)).length);
    console.log(String(sizes.reduce((sum, size) => sum + size)))";

pub fn report(tools: &Toolbox) -> Result {
    let dist = &tools.root.join("dist");
    let (worker, playground): (Vec<_>, Vec<_>) =
        code_in(&dist.join("playground"))?.into_iter().partition(|file| file_name(file).contains("worker"));
    let bundles = [("element", code_in(dist)?), ("playground", playground), ("playground's worker", worker)];

    let has_node = setup::has_node(tools);
    println!("{:<20}{:>12}{:>12}", "Wasm and JavaScript", "plain", "brotli");
    for (name, files) in bundles {
        let compressed = if has_node { kilobytes(brotli_size(tools, &files)?) } else { "needs Node".into() };
        println!("{name:<20}{:>12}{compressed:>12}", kilobytes(plain_size(&files)?));
    }
    Ok(())
}

fn code_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = entries(directory)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "js" || extension == "wasm"));
    Ok(files)
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn plain_size(files: &[PathBuf]) -> Result<u64> {
    files.iter().map(|file| Ok(file.metadata().map_err(about(file))?.len())).sum()
}

fn brotli_size(tools: &Toolbox, files: &[PathBuf]) -> Result<u64> {
    let printed = tools.command("node").args(["--eval", BROTLI_SCRIPT]).args(files).read_text()?;
    printed.parse().map_err(|_| format!("Node printed `{printed}` in place of a size"))
}

fn kilobytes(bytes: u64) -> String {
    format!("{:.1} kB", bytes as f64 / 1000.0)
}
