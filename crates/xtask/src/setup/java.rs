//! A JDK, and jars from Maven Central. Only the Kafka conformance run and its linters need them.

use std::ffi::OsString;
use std::path::PathBuf;

use super::pinned::installed;
use super::tool::{Source, Tool, Wanted};
use crate::Result;
use crate::process::Run;
use crate::toolbox::Toolbox;

pub const JAVA_SOURCES: &str = "tests/conformance/kafka/java";

const JDK: Tool = Tool {
    program: "javac",
    version: Wanted::AtLeast("17"),
    sources: &[Source::Conda("openjdk=17"), Source::Apt("default-jdk-headless")],
    advice: "Install a JDK, such as one from https://adoptium.net.",
};

const MAVEN: Tool = Tool {
    program: "mvn",
    version: Wanted::AtLeast("3.6.3"),
    sources: &[Source::Apt("maven"), Source::Conda("maven")],
    advice: "Install it from https://maven.apache.org.",
};

const COPY_JARS: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies";

/// Puts a JDK on PATH, and gives the directory that holds the jars of one profile of pom.xml.
///
/// Maven fetches them, so the user's mirrors and proxies apply.
pub fn jars(tools: &Toolbox, profile: &str) -> Result<PathBuf> {
    JDK.ensure(tools)?;
    let pom = tools.root.join(JAVA_SOURCES).join("pom.xml");
    let directory = installed(tools, profile, &pom, "jars", |directory| {
        MAVEN.ensure(tools)?;
        let mut output = OsString::from("-DoutputDirectory=");
        output.push(directory.join("jars"));
        let mut maven = tools.command("mvn");
        maven.args(["--batch-mode", "--quiet", "--activate-profiles", profile, "--file"]).arg(&pom);
        maven.arg(COPY_JARS).arg(output).run()
    })?;
    Ok(directory.join("jars"))
}
