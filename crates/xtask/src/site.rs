//! Builds and serves the site with Trunk.

use std::env;
use std::net::TcpListener;
use std::process::Command;

use crate::process::{Run, about};
use crate::setup::{self, Compiler};
use crate::toolbox::{Toolbox, entries, setting};
use crate::{Result, size};

pub fn build(tools: &Toolbox) -> Result {
    trunk(tools, "build")?.run()?;
    size::check(tools, &tools.root.join("dist"))
}

pub fn serve(tools: &Toolbox, port: u16) -> Result {
    // Trunk would say so only after minutes of building.
    TcpListener::bind(("127.0.0.1", port))
        .map_err(|error| format!("cannot listen on port {port}: {error}. Choose another with --port."))?;
    // Served pages hold Trunk's reload script, so they stay out of dist/.
    let pages = tools.target.join(format!("serve-{port}"));
    std::fs::create_dir_all(&pages).map_err(about(&pages))?;
    trunk(tools, "serve")?.args(["--port", &port.to_string(), "--dist"]).arg(pages).run()
}

fn trunk(tools: &Toolbox, verb: &str) -> Result<Command> {
    let compiler = setup::wasm(tools)?;
    // Offline, Trunk downloads no tools of its own, but neither can its cargo download crates.
    compiler.command(tools, "cargo").arg("fetch").run()?;
    let mut trunk = compiler.command(tools, "trunk");
    trunk.args([verb, "--offline=true"]).env("CARGO_ENCODED_RUSTFLAGS", rustflags(tools, &compiler)?.join("\x1f"));
    // Trunk refuses the usual `NO_COLOR=1`: it wants `true`.
    if env::var_os("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    Ok(trunk)
}

/// The user's flags, and those that keep this machine's paths out of the wasm's panic locations.
fn rustflags(tools: &Toolbox, compiler: &Compiler) -> Result<Vec<String>> {
    let cargo_home = setting("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
    // With vendored crates there is no registry.
    let registries = cargo_home.and_then(|home| entries(&home.join("registry/src")).ok()).unwrap_or_default();
    let private = [tools.root.clone(), compiler.sysroot(tools)?].into_iter().chain(registries);
    let remaps = private.map(|path| format!("--remap-path-prefix={}=", path.display()));
    Ok(env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from).chain(remaps).collect())
}
