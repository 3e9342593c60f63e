//! Compares our brokers with other people's.

use crate::process::Run;
use crate::toolbox::Toolbox;
use crate::{Result, setup};

/// The feature that lets single operations reach the brokers.
pub const PROBE: &str = "queuescope-core/probe";

pub fn aws(tools: &Toolbox) -> Result {
    let (python, kinesalite) = (setup::python(tools)?, setup::kinesalite(tools)?);
    let mut cargo = tools.command("cargo");
    cargo.args(["build", "--package", "queuescope-core", "--features", PROBE, "--example", "probe"]).run()?;
    let probe = tools.target.join("debug/examples/probe").with_extension(std::env::consts::EXE_EXTENSION);
    tools.command(python).args(["-m", "aws"]).args([probe, kinesalite]).env("PYTHONPATH", "tests/conformance").run()
}
