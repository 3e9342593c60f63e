//! Finds the tools, and installs those that are missing.

mod browsers;
mod compiler;
mod installers;
mod java;
mod pinned;
mod tool;

use std::fs;

pub use browsers::{DrivenChromium, chromium, firefox};
pub use compiler::{Compiler, WASM};
pub use java::{JAVA_SOURCES, jars};
pub use pinned::{kinesalite, python};
use tool::{Source, Tool, Wanted};

use crate::process::{Run, about};
use crate::toolbox::Toolbox;
use crate::{Result, version};

const TRUNK: Tool = Tool {
    program: "trunk",
    version: Wanted::AtLeast("0.21.14"),
    sources: &[Source::Conda("trunk=0.21.14"), Source::Crate { name: "trunk", version: "0.21.14", locked: true }],
    advice: "See https://trunkrs.dev for other ways to install it.",
};

/// The `wasm-opt` crate is no source: it stops at 116, which cannot read the `table.fill` that wasm-bindgen writes.
const WASM_OPT: Tool = Tool {
    program: "wasm-opt",
    version: Wanted::AtLeast("117"),
    sources: &[Source::Conda("binaryen=121")],
    advice: "Trunk will download it from Binaryen's releases.",
};

const NODE: Tool = Tool {
    program: "node",
    version: Wanted::AtLeast("20.19"),
    sources: &[Source::Conda("nodejs=22")],
    advice: "Install it, with npm, from https://nodejs.org.",
};

const SHELLCHECK: Tool = Tool {
    program: "shellcheck",
    version: Wanted::AtLeast("0.8"),
    sources: &[Source::Conda("shellcheck"), Source::Apt("shellcheck")],
    advice: "Install your system's `shellcheck` package.",
};

const HUGO: Tool = Tool {
    program: "hugo",
    version: Wanted::AtLeast("0.111"),
    sources: &[Source::Conda("hugo"), Source::Apt("hugo")],
    advice: "See https://gohugo.io for other ways to install it.",
};

/// Everything that building the site needs.
pub fn wasm(tools: &Toolbox) -> Result<Compiler> {
    let downloads = || {
        let compiler = Compiler::ensure(tools)?;
        TRUNK.ensure(tools)?;
        if let Err(reason) = WASM_OPT.ensure(tools) {
            eprintln!("note: {reason}");
        }
        Ok(compiler)
    };
    together(downloads, || wasm_bindgen(tools))
}

pub fn has_wasm_opt(tools: &Toolbox) -> bool {
    WASM_OPT.adopt(tools)
}

/// Node and the packages of package-lock.json.
pub fn node_packages(tools: &Toolbox) -> Result {
    NODE.ensure(tools)?;
    let lock_file = tools.root.join("package-lock.json");
    let lock = fs::read(&lock_file).map_err(about(&lock_file))?;
    let installed = tools.root.join("node_modules/.installed-lock.json");
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    tools.command("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).run()?;
    fs::write(&installed, lock).map_err(about(&installed))
}

pub fn npm_script(tools: &Toolbox, name: &str) -> Result {
    node_packages(tools)?;
    tools.command("npm").args(["run", "--silent", name]).run()
}

/// Says whether there is a Node to use, without installing one.
pub fn adopt_cached_node(tools: &Toolbox) -> bool {
    NODE.adopt(tools)
}

pub fn shellcheck(tools: &Toolbox) -> Result {
    SHELLCHECK.ensure(tools)
}

pub fn hugo(tools: &Toolbox) -> Result {
    HUGO.ensure(tools)
}

/// The `brotli` crate's program, for those who have no Node. It cannot state its version, so it is never from PATH.
pub fn brotli(tools: &Toolbox) -> Result<std::path::PathBuf> {
    let prefix = tools.cache.join("brotli");
    let program = prefix.join("bin/brotli");
    if tools.find(&program).is_none() {
        installers::cargo(tools, &prefix, "brotli", "8.0.2", false)?;
    }
    Ok(program)
}

/// Downloads the browsers while the Rust tools compile.
pub fn everything(tools: &Toolbox) -> Result {
    let for_checks = || {
        python(tools)?;
        kinesalite(tools)?;
        node_packages(tools)?;
        DrivenChromium::ensure(tools)?;
        firefox(tools)?;
        hugo(tools)?;
        shellcheck(tools)
    };
    together(|| wasm(tools).map(drop), for_checks)
}

/// The program must be of the very version of the crate whose output it reads.
fn wasm_bindgen(tools: &Toolbox) -> Result {
    let lock_file = tools.root.join("Cargo.lock");
    let lock = fs::read_to_string(&lock_file).map_err(about(&lock_file))?;
    let Some(version) = version::locked(&lock, "wasm-bindgen") else {
        eprintln!("note: Cargo.lock names no wasm-bindgen, so its programs are not set up");
        return Ok(());
    };
    let sources = &[Source::Crate { name: "wasm-bindgen-cli", version, locked: false }];
    Tool { program: "wasm-bindgen", version: Wanted::Exactly(version), sources, advice: "" }.ensure(tools)
}

/// Does two jobs at once, and reports the failures of both.
fn together<T>(first: impl FnOnce() -> Result<T>, second: impl FnOnce() -> Result + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        match (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))) {
            (Err(first), Err(second)) => Err(format!("{first}\n{second}")),
            (first, second) => second.and(first),
        }
    })
}
