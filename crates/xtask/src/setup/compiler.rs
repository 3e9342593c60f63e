//! A Rust compiler that can make wasm: the user's own if rustup can add the target, else conda-forge's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::installers;
use crate::Result;
use crate::process::Run;
use crate::toolbox::Toolbox;

pub const WASM: &str = "wasm32-unknown-unknown";
/// The version that is taken from conda-forge.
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
        let conda = Self::Conda { prefix: conda_prefix(tools) };
        if conda.makes_wasm(tools) {
            return Ok(conda);
        }
        let by_rustup = match rustup(tools, &["target", "add", WASM]) {
            Ok(()) if Self::Own.makes_wasm(tools) => return Ok(Self::Own),
            Ok(()) => "rustup added it, but the rustc on PATH is not rustup's".into(),
            Err(error) => error,
        };
        eprintln!("note: {by_rustup}");
        match install_from_conda(tools) {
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
        let sysroot = match self {
            Self::Own => self.sysroot(tools),
            Self::Conda { prefix } => Ok(prefix.clone()),
        };
        sysroot.is_ok_and(|sysroot| sysroot.join("lib/rustlib").join(WASM).join("lib").is_dir())
    }
}

fn conda_prefix(tools: &Toolbox) -> PathBuf {
    tools.cache.join(format!("rust-{CONDA_RUST}"))
}

fn install_from_conda(tools: &Toolbox) -> Result {
    let packages = ["rust", &format!("rust-std-{WASM}")].map(|name| format!("{name}={CONDA_RUST}"));
    installers::conda(tools, &conda_prefix(tools), &packages.each_ref().map(String::as_str))
}

/// Behind some firewalls rustup waits for ever. It gets little time if there is another way, and plenty if not.
fn rustup(tools: &Toolbox, args: &[&str]) -> Result {
    let limit = Duration::from_secs(if installers::has_conda(tools) { 20 } else { 600 });
    tools.command("rustup").args(args).run_within(limit)
}
