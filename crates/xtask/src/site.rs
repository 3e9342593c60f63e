//! Builds and serves the site with Trunk.

use std::net::TcpListener;
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::process::{Run, about};
use crate::setup::{self, Compiler, SiteTools};
use crate::toolbox::{Toolbox, entries, path_from_env};

/// Cargo's arguments that select the crates which run in a browser.
pub const WEB_PACKAGES: [&str; 4] = ["--package", "queuescope-element", "--package", "queuescope-playground"];

/// Writes the optimised site to `dist/`.
pub fn build(tools: &Toolbox) -> Result {
    let site_tools = setup::for_site(tools)?;
    let mut trunk = trunk(tools, &site_tools, "build")?;
    trunk.args(["--release", "--cargo-profile", "web"]);
    // Its compiler flags differ, so in a shared directory it and every other build would undo each other's work.
    trunk.env("CARGO_TARGET_DIR", tools.target.join("site"));
    trunk.env("CARGO_ENCODED_RUSTFLAGS", rustflags(tools, &site_tools.compiler)?.join("\x1f")).run()
}

/// Serves the same code unoptimised, which compiles several times sooner.
pub fn serve(tools: &Toolbox, port: u16) -> Result {
    // Trunk would report a busy port only after building.
    TcpListener::bind(("127.0.0.1", port))
        .map_err(|error| format!("cannot listen on port {port}: {error}. Choose another with --port."))?;
    // Served pages hold Trunk's reload script, so they stay out of dist/.
    let pages = tools.target.join(format!("serve-{port}"));
    fs::create_dir_all(&pages).map_err(about(&pages))?;
    let mut trunk = trunk(tools, &setup::for_site(tools)?, "serve")?;
    trunk.args(["--port", &port.to_string(), "--dist"]).arg(pages).run()
}

fn trunk(tools: &Toolbox, site_tools: &SiteTools, verb: &str) -> Result<Command> {
    // An offline Trunk cannot fetch crates.
    site_tools.compiler.command(tools, "cargo").arg("fetch").run()?;
    let mut trunk = site_tools.compiler.command(tools, "trunk");
    trunk.arg(verb).arg(format!("--offline={}", !site_tools.trunk_downloads));
    // Trunk refuses the usual `NO_COLOR=1`: it wants `true`.
    if env::var_os("NO_COLOR").is_some() {
        trunk.env("NO_COLOR", "true");
    }
    Ok(trunk)
}

/// The user's flags, and those that keep this machine's paths out of the wasm's panic messages.
fn rustflags(tools: &Toolbox, compiler: &Compiler) -> Result<Vec<String>> {
    let cargo_home = path_from_env("CARGO_HOME").or_else(|| Some(env::home_dir()?.join(".cargo")));
    // With vendored crates there is no registry.
    let registries = cargo_home.and_then(|home| entries(&home.join("registry/src")).ok()).unwrap_or_default();
    let private = [tools.root.clone(), compiler.sysroot(tools)?].into_iter().chain(registries);
    let remaps = private.map(|path| format!("--remap-path-prefix={}=", path.display()));
    let users = env::var("RUSTFLAGS").unwrap_or_default();
    Ok(users.split_whitespace().map(String::from).chain(remaps).collect())
}
