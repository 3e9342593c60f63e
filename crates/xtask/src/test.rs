//! Runs the test suites.

use std::panic::resume_unwind;
use std::thread;

use crate::process::{Run, summarise};
use crate::setup::{self, BrowserEnvironment, DrivenChromium, WASM};
use crate::toolbox::Toolbox;
use crate::{Result, site};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suite {
    Native,
    Wasm,
    Chromium,
    Firefox,
    Webkit,
}

impl Suite {
    pub const ALL: [Self; 5] = [Self::Native, Self::Wasm, Self::Chromium, Self::Firefox, Self::Webkit];

    /// Those that this system can run: WebKitGTK exists only for Linux.
    pub fn defaults() -> Vec<Self> {
        Self::ALL.into_iter().filter(|suite| *suite != Self::Webkit || cfg!(target_os = "linux")).collect()
    }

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
            Self::Webkit => "webkit",
        }
    }
}

/// Goes on after a suite fails, so that a missing browser does not hide what the others would say.
pub fn run(tools: &Toolbox, suites: &[Suite], args: &[String]) -> Result {
    let build = || setup::node_packages(tools).and_then(|()| site::build(tools));
    let native = || tools.command("cargo").args(["test", "--workspace", "--no-fail-fast"]).args(args).run();
    let needs_site = suites.iter().any(|suite| matches!(suite, Suite::Chromium | Suite::Firefox | Suite::Webkit));
    // Much of building the site uses one core, and the native tests need none of its tools.
    let (site, native) = thread::scope(|scope| {
        let native = scope.spawn(|| if suites.contains(&Suite::Native) { native() } else { Ok(()) });
        (if needs_site { build() } else { Ok(()) }, native.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    let outcomes = suites.iter().map(|&suite| {
        let outcome = match suite {
            Suite::Native => native.clone(),
            Suite::Wasm => in_wasm(tools, args),
            Suite::Chromium => site.clone().and_then(|()| journeys(tools, args)),
            Suite::Firefox => site.clone().and_then(|()| cross_browser(tools, suite, setup::firefox(tools)?, args)),
            Suite::Webkit => site.clone().and_then(|()| cross_browser(tools, suite, setup::webkit(tools)?, args)),
        };
        (suite.name(), outcome)
    });
    summarise(outcomes.collect())
}

fn in_wasm(tools: &Toolbox, args: &[String]) -> Result {
    let chromium = DrivenChromium::ensure(tools)?;
    let mut cargo = setup::for_wasm_tests(tools)?.command(tools, "cargo");
    chromium.configure_test_runner(tools, &mut cargo)?;
    cargo.args(["test", "--no-fail-fast", "--target", WASM]).args(site::WEB_PACKAGES).args(args).run()
}

fn journeys(tools: &Toolbox, args: &[String]) -> Result {
    // Journeys compare the page with the command line and with native digests, install the package and build a blog.
    build_programs(tools)?;
    setup::hugo(tools)?;
    let mut playwright = tools.command("node");
    playwright.args(["tests/node_modules/@playwright/test/cli.js", "test", "--config", "tests/playwright.config.js"]);
    playwright.env("QUEUESCOPE_CHROMIUM", setup::chromium(tools)?).args(args).run()
}

fn cross_browser(tools: &Toolbox, browser: Suite, environment: BrowserEnvironment, args: &[String]) -> Result {
    build_programs(tools)?;
    let mut node = tools.command("node");
    node.env("QUEUESCOPE_BROWSER", browser.name()).envs(environment);
    node.args(["--test", "--test-reporter=spec"]).args(args).arg("tests/cross-browser/essentials.test.js").run()
}

/// Selects what the native suite does, so that Cargo picks the same features and has nothing to compile again.
fn build_programs(tools: &Toolbox) -> Result {
    tools.command("cargo").args(["build", "--workspace", "--bins", "--tests"]).run()
}
