//! Runs every linter.

use crate::Result;
use crate::bench::PEERS;
use crate::conformance::PROBE;
use crate::process::{Run, summarise};
use crate::setup::{self, JAVA_SOURCES, WASM};
use crate::site::WEB_PACKAGES;
use crate::toolbox::{Toolbox, entries};

const FUZZ_TARGETS: &str = "queuescope-fuzz/targets";
const PYTHON_CONFIG: &str = "tests/pyproject.toml";
const SHELL_SCRIPTS: [&str; 2] = [".ci/run", "tests/fuzz/run"];
const WORKFLOWS: &str = ".github/workflows";
const STRICTLY: [&str; 4] = ["--all-targets", "--", "-D", "warnings"];

pub fn run(tools: &Toolbox) -> Result {
    summarise(vec![
        ("rustfmt", tools.command("cargo").args(["fmt", "--all", "--check"]).run()),
        (
            "clippy",
            tools
                .command("cargo")
                .args(["clippy", "--workspace", "--features", PROBE, "--features", FUZZ_TARGETS])
                .args(STRICTLY)
                .run(),
        ),
        ("clippy for wasm", clippy_for_wasm(tools)),
        ("rustfmt and clippy for the benchmark's peers", peers(tools)),
        ("eslint", setup::npm_script(tools, "lint")),
        ("tsc", setup::npm_script(tools, "types")),
        ("ruff check", python_module(tools, &["ruff", "check", "--config", PYTHON_CONFIG])),
        ("ruff format", python_module(tools, &["ruff", "format", "--check", "--config", PYTHON_CONFIG])),
        ("mypy", python_module(tools, &["mypy", "--config-file", PYTHON_CONFIG])),
        ("shellcheck", setup::shellcheck(tools).and_then(|()| tools.command("shellcheck").args(SHELL_SCRIPTS).run())),
        ("actionlint", actionlint(tools)),
        ("javac", javac(tools)),
        ("checkstyle", checkstyle(tools)),
    ])
}

fn peers(tools: &Toolbox) -> Result {
    tools.command("cargo").args(["fmt", "--check", "--manifest-path", PEERS]).run()?;
    let mut cargo = tools.command("cargo");
    cargo.args(["clippy", "--locked", "--manifest-path", PEERS, "--target-dir"]).arg(&tools.target).args(STRICTLY).run()
}

/// The files are named, since it finds them by itself only in a Git checkout.
fn actionlint(tools: &Toolbox) -> Result {
    setup::actionlint(tools)?;
    tools.command("actionlint").args(entries(&tools.root.join(WORKFLOWS))?).run()
}

fn javac(tools: &Toolbox) -> Result {
    let jars = setup::jars(tools, "kafka")?;
    let mut sources = entries(&tools.root.join(JAVA_SOURCES))?;
    sources.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    let mut javac = tools.command("javac");
    javac.args(["-Xlint:all", "-Werror", "-proc:none", "--release", "17", "-cp"]).arg(jars.join("*"));
    javac.arg("-d").arg(tools.target.join("javac")).args(sources).run()
}

fn checkstyle(tools: &Toolbox) -> Result {
    let jars = setup::jars(tools, "checkstyle")?;
    let mut java = tools.command("java");
    java.arg("-cp").arg(jars.join("*")).arg("com.puppycrawl.tools.checkstyle.Main");
    java.args(["-c", &format!("{JAVA_SOURCES}/checkstyle.xml"), JAVA_SOURCES]).run()
}

fn python_module(tools: &Toolbox, args: &[&str]) -> Result {
    tools.command(setup::python(tools)?).arg("-m").args(args).run()
}

fn clippy_for_wasm(tools: &Toolbox) -> Result {
    let mut cargo = setup::Compiler::ensure(tools)?.command(tools, "cargo");
    cargo.args(["clippy", "--target", WASM]).args(WEB_PACKAGES).args(STRICTLY).run()
}
