//! Builds and serves the site with Trunk.

use std::net::TcpListener;
use std::process::Command;
use std::{env, fs};

use crate::process::{Run, about};
use crate::setup::{self, Compiler};
use crate::toolbox::{Toolbox, entries, setting};
use crate::Result;

pub fn build(tools: &Toolbox) -> Result {
    trunk(tools, &setup::wasm(tools)?, "build", &[])?.args(["--release", "--cargo-profile", "web"]).run()
}

pub fn serve(tools: &Toolbox, port: u16) -> Result {
    // Trunk would say so only after minutes of building.
    TcpListener::bind(("127.0.0.1", port))
        .map_err(|error| format!("cannot listen on port {port}: {error}. Choose another with --port."))?;
    // Served pages hold Trunk's reload script, so they stay out of dist/.
    let pages = tools.target.join(format!("serve-{port}"));
    fs::create_dir_all(&pages).map_err(about(&pages))?;
    trunk(tools, &setup::wasm(tools)?, "serve", &[])?.args(["--port", &port.to_string(), "--dist"]).arg(pages).run()
}

fn trunk(tools: &Toolbox, compiler: &Compiler, verb: &str, flags: &[&str]) -> Result<Command> {
    let mut trunk = compiler.command(tools, "trunk");
    // First, since an offline Trunk cannot fetch crates, and `rustflags` looks where they land.
    compiler.command(tools, "cargo").arg("fetch").run()?;
    trunk.arg(verb).env("CARGO_ENCODED_RUSTFLAGS", rustflags(tools, compiler, flags)?.join("\x1f"));
    if setup::has_wasm_opt(tools) {
        trunk.arg("--offline=true");
    } else {
        // Naming a version stops Trunk from settling for an older one on PATH.
        trunk.env("TRUNK_TOOLS_WASM_OPT", "version_123");
    }
    // Trunk refuses the usual `NO_COLOR=1`: it wants `true`.
    if env::var_os("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    Ok(trunk)
}

/// The user's flags, `extra`, and those that keep this machine's paths out of the wasm's panic locations.
fn rustflags(tools: &Toolbox, compiler: &Compiler, extra: &[&str]) -> Result<Vec<String>> {
    let cargo_home = setting("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
    // With vendored crates there is no registry.
    let registries = cargo_home.and_then(|home| entries(&home.join("registry/src")).ok()).unwrap_or_default();
    let private = [tools.root.clone(), compiler.sysroot(tools)?].into_iter().chain(registries);
    let remaps = private.map(|path| format!("--remap-path-prefix={}=", path.display()));
    let users = env::var("RUSTFLAGS").unwrap_or_default();
    Ok(users.split_whitespace().chain(extra.iter().copied()).map(String::from).chain(remaps).collect())
}
