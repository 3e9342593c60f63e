//! Makes what is handed to others: an npm tarball, and a zip of the site.

use crate::process::Run;
use crate::toolbox::Toolbox;
use crate::{Result, site};

pub fn run(tools: &Toolbox) -> Result {
    site::build(tools)?;
    let mut cargo = tools.command("cargo");
    cargo.args(["run", "--quiet", "--package", "queuescope-package", "--"]).arg(tools.target.join("package")).run()
}
