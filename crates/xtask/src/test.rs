//! Runs the test suites.

use std::panic::resume_unwind;
use std::thread;

use crate::process::{Run, summarise};
use crate::setup::{self, DrivenChromium, WASM};
use crate::toolbox::Toolbox;
use crate::{Result, site};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suite {
    Native,
    Wasm,
    Chromium,
    Firefox,
}

impl Suite {
    pub const ALL: [Self; 4] = [Self::Native, Self::Wasm, Self::Chromium, Self::Firefox];

    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|suite| suite.name() == name);
        found.ok_or(format!("there is no suite `{name}`: choose from {}", Self::ALL.map(Self::name).join(", ")))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Wasm => "wasm",
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }
}

/// Goes on after a suite fails, so that a missing browser does not hide what the others would say.
pub fn run(tools: &Toolbox, suites: &[Suite], args: &[String]) -> Result {
    // Node comes first, so that the journeys get the site as it is published: minified.
    let build = || setup::node_packages(tools).and_then(|()| site::build(tools));
    let native = || tools.command("cargo").args(["test", "--workspace", "--no-fail-fast"]).args(args).run();
    let needs_site = suites.iter().any(|suite| matches!(suite, Suite::Chromium | Suite::Firefox));
    // Much of building the site uses one core, and the native tests need none of its tools.
    let (site, native) = thread::scope(|scope| {
        let native = scope.spawn(|| if suites.contains(&Suite::Native) { native() } else { Ok(()) });
        (if needs_site { build() } else { Ok(()) }, native.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    let outcomes = suites.iter().map(|&suite| {
        let outcome = match suite {
            Suite::Native => native.clone(),
            Suite::Wasm => in_wasm(tools, args),
            Suite::Chromium | Suite::Firefox => site.clone().and_then(|()| journeys(tools, suite, args)),
        };
        (suite.name(), outcome)
    });
    summarise(outcomes.collect())
}

fn in_wasm(tools: &Toolbox, args: &[String]) -> Result {
    let chromium = DrivenChromium::ensure(tools)?;
    let mut cargo = setup::wasm(tools)?.command(tools, "cargo");
    chromium.offer_to(tools, &mut cargo)?;
    cargo.args(["test", "--package", "queuescope-element", "--target", WASM]).args(args).run()
}

fn journeys(tools: &Toolbox, browser: Suite, args: &[String]) -> Result {
    // Journeys compare the page with the command line and with native digests, and build a blog.
    tools.command("cargo").args(["build", "--package", "queuescope", "--package", "queuescope-testkit"]).run()?;
    setup::hugo(tools)?;
    let mut playwright = tools.command("node");
    playwright.args(["node_modules/@playwright/test/cli.js", "test", &format!("--project={}", browser.name())]);
    match browser {
        Suite::Firefox => playwright.env("QUEUESCOPE_FIREFOX", setup::firefox(tools)?),
        _ => playwright.env("QUEUESCOPE_CHROMIUM", setup::chromium(tools)?),
    };
    playwright.args(args).run()
}
