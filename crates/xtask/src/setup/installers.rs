//! The ways to install a program. Only `apt` writes outside the cache.

use std::path::Path;
use std::sync::Mutex;

use crate::Result;
use crate::process::{Run, about};
use crate::toolbox::Toolbox;

/// micromamba and apt each allow one installation at a time.
static CONDA: Mutex<()> = Mutex::new(());
static APT: Mutex<()> = Mutex::new(());

pub fn has_conda(tools: &Toolbox) -> bool {
    cfg!(unix) && tools.find("micromamba").is_some()
}

pub fn is_root(tools: &Toolbox) -> bool {
    cfg!(unix) && tools.command("id").arg("-u").read_text().is_ok_and(|id| id == "0")
}

/// Makes `prefix` a new environment holding conda-forge's `packages`.
pub fn conda(tools: &Toolbox, prefix: &Path, packages: &[&str]) -> Result {
    if !has_conda(tools) {
        return Err("conda-forge has it, but micromamba is not on PATH".into());
    }
    let _guard = CONDA.lock();
    std::fs::create_dir_all(&tools.cache).map_err(about(&tools.cache))?;
    let mut micromamba = tools.command("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
    micromamba.arg(prefix).args(packages).run()
}

pub fn apt(tools: &Toolbox, packages: &[&str]) -> Result {
    if tools.find("apt-get").is_none() || !is_root(tools) {
        return Err("Debian has it, but that takes apt-get and root".into());
    }
    let _guard = APT.lock();
    tools.command("apt-get").args(["update", "-qq"]).run()?;
    let mut install = tools.command("apt-get");
    install.args(["install", "-qq", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0"]).args(packages);
    install.env("DEBIAN_FRONTEND", "noninteractive").run()
}

/// Compiles a crate's programs into `prefix/bin`.
pub fn cargo(tools: &Toolbox, prefix: &Path, name: &str, version: &str, locked: bool) -> Result {
    eprintln!("Compiling {name}. This takes minutes, and happens once.");
    let mut install = tools.command("cargo");
    install.args(["install", "--force", name, "--version", version, "--root"]).arg(prefix);
    install.args(locked.then_some("--locked"));
    // These programs run for seconds and compile for minutes, so full optimisation never pays.
    install.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1").env("CARGO_PROFILE_RELEASE_LTO", "off");
    install.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16").env_remove("CARGO_TARGET_DIR").run()
}
