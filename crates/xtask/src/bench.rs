//! Runs the benchmarks.

use std::path::PathBuf;

use crate::process::{Run, summarise};
use crate::toolbox::Toolbox;
use crate::{Result, setup, site};

/// A workspace of its own.
pub const PEERS: &str = "tests/bench/peers/Cargo.toml";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bench {
    Native,
    Start,
    Page,
    Check,
}

impl Bench {
    pub const ALL: [Self; 4] = [Self::Native, Self::Start, Self::Page, Self::Check];

    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|bench| bench.name() == name);
        found.ok_or_else(|| format!("`{name}` is not a benchmark: they are `native`, `start`, `page` and `check`"))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Start => "start",
            Self::Page => "page",
            Self::Check => "check",
        }
    }
}

pub fn run(tools: &Toolbox, benches: &[Bench]) -> Result {
    if benches.iter().any(|bench| *bench != Bench::Native) {
        setup::node_packages(tools)?;
        site::build(tools)?;
    }
    let outcome = |bench| match bench {
        Bench::Native => native(tools),
        Bench::Start => in_chromium(tools, "tests/bench/first-figure.js")?.run(),
        Bench::Page => {
            let program = programs(tools)?.join("queuescope").with_extension(std::env::consts::EXE_EXTENSION);
            in_chromium(tools, "tests/bench/page.js")?.env("QUEUESCOPE_PROGRAM", program).run()
        }
        Bench::Check => in_chromium(tools, "tests/bench/check.js")?.run(),
    };
    summarise(benches.iter().map(|bench| (bench.name(), outcome(*bench))).collect())
}

fn native(tools: &Toolbox) -> Result {
    let mut peers = tools.command("cargo");
    peers.args(["build", "--release", "--manifest-path", PEERS, "--target-dir"]).arg(&tools.target).run()?;
    let (python, programs) = (setup::python(tools)?, programs(tools)?);
    tools.command(python).args(["-u", "-m", "native"]).arg(programs).env("PYTHONPATH", "tests/bench").run()
}

/// Builds the command line, and says in which directory.
fn programs(tools: &Toolbox) -> Result<PathBuf> {
    tools.command("cargo").args(["build", "--release", "--package", "queuescope"]).run()?;
    Ok(tools.target.join("release"))
}

fn in_chromium(tools: &Toolbox, script: &str) -> Result<std::process::Command> {
    let mut node = tools.command("node");
    node.arg(script).env("QUEUESCOPE_CHROMIUM", setup::chromium(tools)?);
    Ok(node)
}
