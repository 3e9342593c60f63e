//! A build script runs natively whatever the target, so this is how a test in a browser learns the native answer.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut digests = Vec::new();
    for name in queuescope_figures::names() {
        let figure = queuescope_format::figure_from_toml(queuescope_figures::toml(name).ok_or("no such figure")?)?;
        digests.push((name, format!("{:016x}", queuescope_core::run(&figure.scenario).digest)));
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("digests.rs"), format!("&{digests:?}"))?)
}
