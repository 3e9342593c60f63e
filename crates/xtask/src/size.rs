//! Weighs what a page downloads to play a built-in figure.

use std::path::{Path, PathBuf};

use crate::process::Run;
use crate::toolbox::{Toolbox, entries};
use crate::{Result, setup};

const BUDGET_BYTES: usize = 200_000;
const DOWNLOADS: [&str; 3] = ["queuescope.js", "queuescope-load.js", "queuescope-element_bg.wasm"];
/// Minifying moves these into the loader, with any JavaScript that a crate brings along.
const UNMINIFIED: [&str; 4] =
    ["queuescope-element.js", "queuescope-instances.js", "queuescope-slices.js", "queuescope-streams.js"];

/// `shortfall` says what the build lacked to be as small as it can be.
pub fn check(tools: &Toolbox, dist: &Path, shortfall: Option<String>) -> Result {
    let files = downloads(dist)?;
    let sizes = files.iter().map(|file| brotli_size(tools, file)).collect::<Result<Vec<_>>>()?;
    println!("Downloaded to play a built-in figure, with brotli at quality 11:");
    for (file, &size) in files.iter().zip(&sizes) {
        println!("{:>10}  {}", kilobytes(size), file.strip_prefix(dist).unwrap_or(file).display());
    }
    let total = sizes.iter().sum();
    println!("{:>10}  in all, of {} allowed", kilobytes(total), kilobytes(BUDGET_BYTES));
    match shortfall {
        None => within_budget(total),
        Some(lack) if std::env::var_os("QUEUESCOPE_REQUIRE_BUDGET").is_some() => Err(lack),
        Some(lack) => {
            eprintln!("note: the site works, but the budget is not enforced, because {lack}");
            Ok(())
        }
    }
}

fn downloads(dist: &Path) -> Result<Vec<PathBuf>> {
    let mut files = DOWNLOADS.map(|name| dist.join(name)).to_vec();
    if let Some(missing) = files.iter().find(|file| !file.is_file()) {
        return Err(format!("the build made no {}: see the data-trunk links in index.html", missing.display()));
    }
    files.extend(UNMINIFIED.map(|name| dist.join(name)).into_iter().filter(|file| file.is_file()));
    let figures =
        entries(&dist.join("figures"))?.into_iter().filter(|file| file.extension().is_some_and(|it| it == "json"));
    files.push(
        figures.max_by_key(|file| file.metadata().map_or(0, |about| about.len())).ok_or("the build made no figure")?,
    );
    Ok(files)
}

fn brotli_size(tools: &Toolbox, file: &Path) -> Result<usize> {
    let compressed = if setup::adopt_cached_node(tools) {
        let script = "process.stdout.write(zlib.brotliCompressSync(fs.readFileSync(process.argv[1])))";
        tools.command("node").args(["--eval", script]).arg(file).read()?
    } else {
        tools.command(setup::brotli(tools)?).args(["-c", "-q11", "-w22"]).arg(file).read()?
    };
    Ok(compressed.len())
}

fn within_budget(total: usize) -> Result {
    match total.saturating_sub(BUDGET_BYTES) {
        0 => Ok(()),
        excess => Err(format!("the element is {excess} bytes over its budget of {}", kilobytes(BUDGET_BYTES))),
    }
}

fn kilobytes(bytes: usize) -> String {
    format!("{:.1} kB", bytes as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_byte_too_many_fails_the_build() {
        assert_eq!(within_budget(200_000), Ok(()));
        assert!(within_budget(200_001).unwrap_err().contains("over its budget of 200.0 kB"));
    }
}
