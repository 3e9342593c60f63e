//! Runs every linter.

use crate::Result;
use crate::conformance::PROBE;
use crate::process::{Run, summarise};
use crate::setup::{self, WASM};
use crate::toolbox::Toolbox;

const STRICTLY: [&str; 4] = ["--all-targets", "--", "-D", "warnings"];

pub fn run(tools: &Toolbox) -> Result {
    summarise(vec![
        ("rustfmt", tools.command("cargo").args(["fmt", "--all", "--check"]).run()),
        ("clippy", tools.command("cargo").args(["clippy", "--workspace", "--features", PROBE]).args(STRICTLY).run()),
        ("clippy for wasm", clippy_for_wasm(tools)),
        ("eslint", setup::npm_script(tools, "lint")),
        ("tsc", setup::npm_script(tools, "types")),
        ("ruff check", python_module(tools, &["ruff", "check"])),
        ("ruff format", python_module(tools, &["ruff", "format", "--check"])),
        ("mypy", python_module(tools, &["mypy"])),
        ("shellcheck", setup::shellcheck(tools).and_then(|()| tools.command("shellcheck").arg(".ci/run").run())),
    ])
}

fn python_module(tools: &Toolbox, args: &[&str]) -> Result {
    tools.command(setup::python(tools)?).arg("-m").args(args).run()
}

/// One crate at a time, so that each gets the features that its bundle is built with.
fn clippy_for_wasm(tools: &Toolbox) -> Result {
    let compiler = setup::Compiler::ensure(tools)?;
    tools.web_manifests()?.iter().try_for_each(|manifest| {
        let mut cargo = compiler.command(tools, "cargo");
        cargo.args(["clippy", "--target", WASM, "--manifest-path"]).arg(manifest).args(STRICTLY).run()
    })
}
