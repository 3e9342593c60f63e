//! Makes what is handed to others: an npm tarball, and a zip of the site.

use crate::process::Run;
use crate::toolbox::Toolbox;
use crate::{Result, setup, site};

pub fn run(tools: &Toolbox) -> Result {
    // Node comes first, so that the site is minified.
    setup::node_packages(tools)?;
    site::build(tools)?;
    tools.command("node").arg("tests/package-site.js").arg(tools.target.join("package")).run()
}
