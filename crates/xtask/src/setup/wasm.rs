//! The tools that turn Rust into a site: the compiler, Trunk, wasm-bindgen and wasm-opt.

use std::fs;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use super::tool::{Source, Tool, Wanted};
use super::{Compiler, in_parallel, installers};
use crate::process::about;
use crate::toolbox::Toolbox;
use crate::{Result, version};

/// Where Trunk downloads wasm-bindgen and wasm-opt from.
const RELEASES_HOST: (&str, u16) = ("github.com", 443);
const CONNECT_LIMIT: Duration = Duration::from_secs(3);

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
    advice: "Install Binaryen, from your system's packages or https://github.com/WebAssembly/binaryen.",
};

pub struct SiteTools {
    pub compiler: Compiler,
    /// Whether Trunk is left to download wasm-bindgen or wasm-opt.
    pub trunk_downloads: bool,
}

/// Compiling wasm-bindgen takes minutes and downloading it seconds, so Trunk fetches what it can.
pub fn for_site(tools: &Toolbox) -> Result<SiteTools> {
    let version = locked_wasm_bindgen(tools)?;
    let sources = wasm_bindgen_sources(&version);
    let wasm_bindgen = wasm_bindgen(&version, &sources);
    let has_wasm_opt = WASM_OPT.locate(tools) || (installers::has_conda(tools) && WASM_OPT.ensure(tools).is_ok());
    let has_both = wasm_bindgen.locate(tools) && has_wasm_opt;
    let trunk_downloads = !has_both && is_reachable(RELEASES_HOST);
    if !has_wasm_opt && !trunk_downloads {
        eprintln!("note: there is no wasm-opt, which serving can do without, but building cannot. {}", WASM_OPT.advice);
    }

    let compiler_and_trunk = || {
        let compiler = Compiler::ensure(tools)?;
        TRUNK.ensure(tools)?;
        Ok(compiler)
    };
    let compiler =
        in_parallel(compiler_and_trunk, || if trunk_downloads { Ok(()) } else { wasm_bindgen.ensure(tools) })?;
    Ok(SiteTools { compiler, trunk_downloads })
}

/// The tests need wasm-bindgen's test runner, which Trunk does not fetch.
pub fn for_wasm_tests(tools: &Toolbox) -> Result<Compiler> {
    let version = locked_wasm_bindgen(tools)?;
    let sources = wasm_bindgen_sources(&version);
    in_parallel(|| Compiler::ensure(tools), || wasm_bindgen(&version, &sources).ensure(tools))
}

/// The program must be of the very version of the crate whose output it reads.
fn locked_wasm_bindgen(tools: &Toolbox) -> Result<String> {
    let lock_file = tools.root.join("Cargo.lock");
    let lock = fs::read_to_string(&lock_file).map_err(about(&lock_file))?;
    let version = version::locked(&lock, "wasm-bindgen").ok_or("Cargo.lock names no wasm-bindgen")?;
    Ok(version.to_owned())
}

fn wasm_bindgen_sources(version: &str) -> [Source<'_>; 1] {
    [Source::Crate { name: "wasm-bindgen-cli", version, locked: false }]
}

fn wasm_bindgen<'a>(version: &'a str, sources: &'a [Source<'a>]) -> Tool<'a> {
    Tool { program: "wasm-bindgen", version: Wanted::Exactly(version), sources, advice: "" }
}

/// Trunk would find out only after compiling, and `trunk serve` would then wait instead of failing.
fn is_reachable(host: impl ToSocketAddrs) -> bool {
    let mut addresses = host.to_socket_addrs().into_iter().flatten();
    addresses.any(|address| TcpStream::connect_timeout(&address, CONNECT_LIMIT).is_ok())
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_host_is_reachable_only_while_it_listens() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        assert!(is_reachable(address));
        drop(listener);
        assert!(!is_reachable(address));
    }
}
