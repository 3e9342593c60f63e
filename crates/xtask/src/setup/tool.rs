//! A program that is taken from PATH, else from the cache, else installed.

use std::path::PathBuf;

use super::installers;
use crate::process::Run;
use crate::toolbox::Toolbox;
use crate::{Result, version};

pub struct Tool<'a> {
    pub program: &'a str,
    pub version: Wanted<'a>,
    /// Tried in order.
    pub sources: &'a [Source<'a>],
    /// What to do if no source works.
    pub advice: &'a str,
}

pub enum Wanted<'a> {
    AtLeast(&'a str),
    Exactly(&'a str),
}

pub enum Source<'a> {
    Conda(&'a str),
    Apt(&'a str),
    Crate { name: &'a str, version: &'a str, locked: bool },
}

impl Wanted<'_> {
    fn accepts(&self, stated: &str) -> bool {
        match self {
            Self::AtLeast(least) => version::parse(stated) >= version::parse(least),
            Self::Exactly(exact) => version::parse(stated) == version::parse(exact),
        }
    }
}

impl Tool<'_> {
    pub fn ensure(&self, tools: &Toolbox) -> Result {
        if self.locate(tools) {
            return Ok(());
        }
        let prefix = self.prefix(tools);
        let mut report = match self.version {
            Wanted::AtLeast(least) => format!("{} {least} or later is needed.", self.program),
            Wanted::Exactly(exact) => format!("{} {exact} is needed.", self.program),
        };
        eprintln!("{report} Looking for a way to install it.");
        for source in self.sources {
            let outcome = match *source {
                Source::Conda(package) => installers::conda(tools, &prefix, &[package]),
                Source::Apt(package) => installers::apt(tools, &[package]),
                Source::Crate { name, version, locked } => installers::cargo(tools, &prefix, name, version, locked),
            };
            match outcome {
                Ok(()) if self.locate(tools) => return Ok(()),
                Ok(()) => report += "\n  - what was installed does not run, or is of another version",
                Err(error) => report += &format!("\n  - {error}"),
            }
        }
        Err(format!("{report}\n{}", self.advice).trim_end().to_owned())
    }

    /// Says whether a fitting version is on PATH, after putting the cached one there if need be.
    pub fn locate(&self, tools: &Toolbox) -> bool {
        let question = if self.program == "hugo" { "version" } else { "--version" };
        let fits = |program: PathBuf| {
            let stated = tools.find(program).and_then(|found| tools.command(found).arg(question).read_text().ok());
            stated.is_some_and(|stated| self.version.accepts(&stated))
        };
        if fits(self.program.into()) {
            return true;
        }
        let bin = self.prefix(tools).join("bin");
        let cached = fits(bin.join(self.program));
        if cached {
            tools.add_to_path(bin);
        }
        cached
    }

    fn prefix(&self, tools: &Toolbox) -> PathBuf {
        match self.version {
            Wanted::AtLeast(_) => tools.cache.join(self.program),
            // Checkouts may lock different versions.
            Wanted::Exactly(exact) => tools.cache.join(format!("{}-{exact}", self.program)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert!(Wanted::AtLeast("0.21.14").accepts("trunk 0.22.0"));
        assert!(!Wanted::AtLeast("0.21.14").accepts("trunk 0.21.9"));
        assert!(!Wanted::Exactly("0.2.13").accepts("wasm-bindgen 0.2.130"));
        assert!(!Wanted::AtLeast("116").accepts("no such option"));
    }
}
