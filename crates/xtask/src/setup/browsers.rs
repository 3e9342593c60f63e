//! Stock browsers for the tests: from a setting, from PATH, from their usual places, or from Debian.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::installers;
use super::tool::{Source, Tool, Wanted};
use crate::process::{Run, about};
use crate::toolbox::Toolbox;
use crate::{Result, version};

struct Program {
    title: &'static str,
    setting: &'static str,
    places: &'static [&'static str],
    debian_package: &'static str,
    elsewhere: &'static str,
}

const CHROMIUM: Program = Program {
    title: "Chromium or Chrome",
    setting: "QUEUESCOPE_CHROMIUM",
    places: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    debian_package: "chromium",
    elsewhere: "`brew install --cask google-chrome` on macOS, `winget install Google.Chrome` on Windows",
};

const CHROMEDRIVER: Program = Program {
    title: "ChromeDriver",
    setting: "CHROMEDRIVER",
    places: &["chromedriver"],
    debian_package: "chromium-driver",
    elsewhere: "`npx @puppeteer/browsers install chromedriver@stable` anywhere",
};

const FIREFOX: Program = Program {
    title: "Firefox",
    setting: "QUEUESCOPE_FIREFOX",
    places: &[
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    debian_package: "firefox-esr",
    elsewhere: "`brew install --cask firefox` on macOS, `winget install Mozilla.Firefox` on Windows",
};

const GECKODRIVER: Tool = Tool {
    program: "geckodriver",
    version: Wanted::AtLeast("0.34"),
    sources: &[Source::Conda("geckodriver"), Source::Crate { name: "geckodriver", version: "0.36.0", locked: true }],
    advice: "See https://github.com/mozilla/geckodriver for other ways to install it.",
};

const WEBKIT_DRIVER: Program = Program {
    title: "WebKitGTK's driver",
    setting: "QUEUESCOPE_WEBKIT_DRIVER",
    places: &["WebKitWebDriver"],
    debian_package: "webkit2gtk-driver",
    elsewhere: "or leave the `webkit` suite out: it runs only on Linux",
};

/// WebKitGTK has no headless mode, so it gets a display of its own.
const XVFB: Program = Program {
    title: "Xvfb",
    setting: "QUEUESCOPE_XVFB",
    places: &["Xvfb"],
    debian_package: "xvfb",
    elsewhere: "or leave the `webkit` suite out: it runs only on Linux",
};

impl Program {
    fn find(&self, tools: &Toolbox) -> Result<PathBuf> {
        let Self { title, setting, places, debian_package, elsewhere } = self;
        if let Some(chosen) = std::env::var_os(setting) {
            return tools.find(&chosen).ok_or(format!("{setting} is `{}`, which is no program", chosen.display()));
        }
        places.iter().find_map(|place| tools.find(place)).ok_or(format!(
            "{title} is needed. Run `sudo apt-get install {debian_package}` on Debian, {elsewhere}.\n\
             If it is not on PATH then, set {setting} to its path."
        ))
    }

    fn ensure(&self, tools: &Toolbox) -> Result<PathBuf> {
        self.find(tools).or_else(|advice| {
            let may_install = std::env::var_os(self.setting).is_none();
            if may_install && installers::apt(tools, &[self.debian_package]).is_ok() {
                self.find(tools)
            } else {
                Err(advice)
            }
        })
    }
}

pub fn chromium(tools: &Toolbox) -> Result<PathBuf> {
    CHROMIUM.ensure(tools)
}

/// The environment variables with which tests/cross-browser finds a browser's programs.
pub type BrowserEnvironment = Vec<(&'static str, PathBuf)>;

pub fn firefox(tools: &Toolbox) -> Result<BrowserEnvironment> {
    GECKODRIVER.ensure(tools)?;
    let driver = tools.find(GECKODRIVER.program).ok_or("geckodriver is no longer on PATH")?;
    Ok(vec![(FIREFOX.setting, FIREFOX.ensure(tools)?), ("QUEUESCOPE_GECKODRIVER", driver)])
}

pub fn webkit(tools: &Toolbox) -> Result<BrowserEnvironment> {
    Ok(vec![(WEBKIT_DRIVER.setting, WEBKIT_DRIVER.ensure(tools)?), (XVFB.setting, XVFB.ensure(tools)?)])
}

/// Chromium with its driver, which wasm-bindgen-test needs and Playwright does not.
pub struct DrivenChromium {
    browser: PathBuf,
    driver: PathBuf,
}

impl DrivenChromium {
    pub fn find(tools: &Toolbox) -> Result<Self> {
        Ok(Self { browser: CHROMIUM.find(tools)?, driver: CHROMEDRIVER.find(tools)? })
    }

    pub fn ensure(tools: &Toolbox) -> Result<Self> {
        let (browser, driver) = (CHROMIUM.ensure(tools)?, CHROMEDRIVER.ensure(tools)?);
        // On Windows, asking Chrome for its version opens a window.
        if cfg!(unix) {
            let major = |program| {
                let stated = tools.command(program).arg("--version").read_text();
                stated.map(|stated| version::parse(&stated).first().copied().unwrap_or_default())
            };
            let (wanted, found) = (major(&browser)?, major(&driver)?);
            if wanted != found {
                return Err(format!(
                    "{} is version {found}, but the browser is version {wanted}.\n\
                     Run `npx @puppeteer/browsers install chromedriver@{wanted}` and set CHROMEDRIVER to its path.",
                    driver.display()
                ));
            }
        }
        Ok(Self { browser, driver })
    }

    /// Tells wasm-bindgen-test-runner, if `command` comes to start it, to use this browser.
    pub fn configure_test_runner(&self, tools: &Toolbox, command: &mut Command) -> Result {
        let file = tools.target.join("webdriver.json");
        let json = webdriver_json(&self.browser.to_string_lossy(), installers::is_root(tools));
        fs::create_dir_all(&tools.target).and_then(|()| fs::write(&file, json)).map_err(about(&file))?;
        command.env(CHROMEDRIVER.setting, &self.driver).env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", file);
        if std::env::var_os("WASM_BINDGEN_TEST_TIMEOUT").is_none() {
            // The limit is for a whole test file, and its default of 20 s is too short for an unoptimised build.
            command.env("WASM_BINDGEN_TEST_TIMEOUT", "300");
        }
        Ok(())
    }
}

/// Written for each run, since it holds the browser's path and must switch the sandbox off for root alone.
fn webdriver_json(browser: &str, is_root: bool) -> String {
    let mut flags = vec![
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        "--window-size=1280,900",
    ];
    flags.extend(is_root.then_some("--no-sandbox"));
    let browser = browser.replace('\\', r"\\").replace('"', r#"\""#);
    format!(r#"{{"goog:chromeOptions": {{"binary": "{browser}", "args": {flags:?}}}}}"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_loses_the_sandbox() {
        assert!(webdriver_json("chromium", true).contains("--no-sandbox"));
        assert!(!webdriver_json("chromium", false).contains("--no-sandbox"));
    }

    #[test]
    fn a_windows_path_is_escaped() {
        assert!(webdriver_json(r"C:\chrome.exe", false).contains(r#""binary": "C:\\chrome.exe""#));
    }
}
