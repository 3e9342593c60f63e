//! Builds and serves the site with Trunk.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::process::{Run, about};
use crate::setup::{self, Compiler, WASM};
use crate::toolbox::{Toolbox, entries, setting};
use crate::{Result, lean, size};

pub fn build(tools: &Toolbox) -> Result {
    let compiler = setup::wasm(tools)?;
    let lean = compiler.clone().for_lean_build(tools);
    match &lean {
        Ok(compiler) => {
            // The standard library has crates of its own, which an offline Trunk cannot fetch.
            lean::configure(tools, &mut compiler.command(tools, "cargo")).args(["fetch", "--target", WASM]).run()?;
            lean::configure(tools, &mut trunk(tools, compiler, "build", &lean::RUSTFLAGS)?).run()?;
        }
        Err(_) => trunk(tools, &compiler, "build", &[])?.run()?,
    }
    let dist = tools.root.join("dist");
    let index = dist.join("index.html");
    let page = fs::read_to_string(&index).map_err(about(&index))?;
    fs::write(&index, without_trunk_link(&page)).map_err(about(&index))?;
    // Trunk's own minifier cannot parse what wasm-bindgen writes.
    let shortfall = if setup::adopt_cached_node(tools) {
        setup::node_packages(tools)?;
        let guesser = guesser(tools, lean.as_ref().unwrap_or(&compiler))?;
        tools.command("npm").args(["run", "--silent", "minify"]).env("QUEUESCOPE_GUESSER", guesser).run()?;
        lean.err()
    } else {
        lean.err().or(Some("minifying the JavaScript needs Node".into()))
    };
    size::check(tools, &dist, shortfall)
}

/// Builds the module that packs each bundle's operands. It uses so little of the standard library that any will do.
fn guesser(tools: &Toolbox, compiler: &Compiler) -> Result<PathBuf> {
    let target = tools.target.join("guesser");
    let mut cargo = compiler.command(tools, "cargo");
    cargo.args(["build", "--package", "queuescope-guesser", "--profile", "web", "--target", WASM, "--target-dir"]);
    cargo.arg(&target).run()?;
    Ok(target.join(WASM).join("web/queuescope_guesser.wasm"))
}

/// Told to inject no scripts, Trunk leaves the main bundle's `<link>` in the page.
fn without_trunk_link(page: &str) -> String {
    let link = page.split_once("<link data-trunk ").and_then(|(before, rest)| Some((before, rest.split_once('>')?.1)));
    link.map_or_else(|| page.to_owned(), |(before, after)| format!("{before}{after}"))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_leftover_link_is_removed() {
        let page = r#"<head><link data-trunk rel="rust" data-trunk-id="0"><link rel="icon"></head>"#;
        assert_eq!(without_trunk_link(page), r#"<head><link rel="icon"></head>"#);
    }
}
