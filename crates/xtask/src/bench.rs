//! Runs the benchmarks.

use crate::process::Run;
use crate::toolbox::Toolbox;
use crate::{Result, setup, site};

pub fn run(tools: &Toolbox) -> Result {
    setup::node_packages(tools)?;
    site::build(tools)?;
    tools.command("node").arg("tests/bench/check.js").env("QUEUESCOPE_CHROMIUM", setup::chromium(tools)?).run()
}
