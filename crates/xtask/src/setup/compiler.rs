//! A Rust compiler that can make wasm: the user's own if rustup can add the target, else conda-forge's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::installers;
use crate::Result;
use crate::process::Run;
use crate::toolbox::Toolbox;

pub const WASM: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";

/// What rustup and `cargo run` leave in the environment that would lead another toolchain back to theirs.
const INHERITED: [&str; 6] =
    ["CARGO", "RUSTC", "RUSTDOC", "RUSTUP_TOOLCHAIN", "LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"];

pub enum Compiler {
    Own,
    Conda { prefix: PathBuf },
}

impl Compiler {
    pub fn ensure(tools: &Toolbox) -> Result<Self> {
        if Self::Own.makes_wasm(tools) {
            return Ok(Self::Own);
        }
        let prefix = tools.cache.join(format!("rust-{CONDA_RUST}"));
        let conda = Self::Conda { prefix: prefix.clone() };
        if prefix.is_dir() && conda.makes_wasm(tools) {
            return Ok(conda);
        }
        let by_rustup = match add_target(tools) {
            Ok(()) if Self::Own.makes_wasm(tools) => return Ok(Self::Own),
            Ok(()) => "rustup added it, but the rustc on PATH is not rustup's".into(),
            Err(error) => error,
        };
        eprintln!("note: {by_rustup}");
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")];
        match installers::conda(tools, &prefix, &packages.each_ref().map(String::as_str)) {
            Ok(()) => Ok(conda),
            Err(by_conda) => Err(format!(
                "Rust's {WASM} target is needed.\n  - {by_rustup}\n  - {by_conda}\n\
                 Run `rustup target add {WASM}`, or install micromamba."
            )),
        }
    }

    /// A command for which `cargo` and `rustc` mean this compiler.
    pub fn command(&self, tools: &Toolbox, program: &str) -> Command {
        let Self::Conda { prefix } = self else { return tools.command(program) };
        let bin = prefix.join("bin");
        let mut command = tools.command_preferring(Some(&bin), program);
        for name in INHERITED {
            command.env_remove(name);
        }
        // Two compilers in one directory would keep replacing each other's work.
        command.env("CARGO_TARGET_DIR", tools.target.join("conda"));
        command
    }

    pub fn sysroot(&self, tools: &Toolbox) -> Result<PathBuf> {
        self.command(tools, "rustc").args(["--print", "sysroot"]).read_text().map(PathBuf::from)
    }

    fn makes_wasm(&self, tools: &Toolbox) -> bool {
        self.sysroot(tools).is_ok_and(|sysroot| sysroot.join("lib/rustlib").join(WASM).join("lib").is_dir())
    }
}

/// Behind some firewalls rustup waits for ever. It gets little time if there is another way, and plenty if not.
fn add_target(tools: &Toolbox) -> Result {
    let patience = Duration::from_secs(if installers::has_conda(tools) { 20 } else { 600 });
    tools.command("rustup").args(["target", "add", WASM]).run_within(patience)
}
