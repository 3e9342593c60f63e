//! What the worker can be asked to do. A task knows no browser, so it can be run directly too.

use queuescope_check::{CheckOptions, Checked, Progress, Sweep, SweepOptions, check, sweep};
use queuescope_core::{Report, Run, Scenario};
use queuescope_format::{Document, Error};
use queuescope_import::{File, import};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::messages::Request;
use crate::model::compare::{Comparison, Pair};
use crate::model::import::{Caveats, ImportedScenario};

/// A request, tied to the type of its answer.
pub trait Task: 'static {
    type Output: Serialize + DeserializeOwned + 'static;

    fn into_request(self) -> Request;

    fn run(self, progress: Progress) -> Result<Self::Output, Error>;
}

/// As `queuescope check`. The values are as they were typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckTask {
    pub scenario: String,
    pub outage: String,
}

impl Task for CheckTask {
    type Output = Checked;

    fn into_request(self) -> Request {
        Request::Check(self)
    }

    fn run(self, progress: Progress) -> Result<Checked, Error> {
        let document = Document::parse("", &self.scenario)?;
        let options = CheckOptions { outage: CheckOptions::read_outage(&self.outage)?, ..CheckOptions::default() };
        check(&document, &[], options, progress)
    }
}

/// As `queuescope sweep`. The values are as they were typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SweepTask {
    pub scenario: String,
    pub path: String,
    pub from: String,
    pub to: String,
}

impl Task for SweepTask {
    type Output = Sweep;

    fn into_request(self) -> Request {
        Request::Sweep(self)
    }

    fn run(self, progress: Progress) -> Result<Sweep, Error> {
        let options = SweepOptions {
            path: self.path.trim().into(),
            from: self.from.into(),
            to: self.to.into(),
            seeds: SweepOptions::SEEDS,
            job: None,
        };
        sweep(&Document::parse("", &self.scenario)?, &[], &options, progress)
    }
}

/// As `queuescope import`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportTask {
    pub files: Vec<File>,
    /// Each name with its value.
    pub variables: Vec<(String, String)>,
}

impl Task for ImportTask {
    type Output = ImportedScenario;

    fn into_request(self) -> Request {
        Request::Import(self)
    }

    fn run(self, _: Progress) -> Result<ImportedScenario, Error> {
        let imported = import(&self.files, &self.variables)?;
        Ok(ImportedScenario { caveats: Caveats::of(&imported.notes), toml: imported.toml })
    }
}

/// Runs two scenarios, and sets their outcomes side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompareTask {
    pub pinned: String,
    pub draft: String,
}

impl Task for CompareTask {
    type Output = Comparison;

    fn into_request(self) -> Request {
        Request::Compare(self)
    }

    fn run(self, progress: Progress) -> Result<Comparison, Error> {
        let pair = Pair::new(&self.pinned, &self.draft)?;
        let report_percent = |percent| progress("Running both", percent, 100);
        let pinned = run_in_slices(&pair.pinned.scenario, |percent| report_percent(percent / 2));
        let draft = run_in_slices(&pair.draft.scenario, |percent| report_percent(50 + percent / 2));
        Ok(pair.compare(&pinned, &draft))
    }
}

/// A run that ends within one slice reports no progress, so the last comparison stays on show and does not flicker.
fn run_in_slices(scenario: &Scenario, report_percent: impl Fn(usize)) -> Report {
    /// About a frame's worth of work.
    const SLICE_STEPS: u64 = 200_000;
    let mut run = Run::new(scenario);
    while !run.advance(SLICE_STEPS) {
        let thousandths = run.progress() as usize;
        report_percent(thousandths / 10);
    }
    run.finish()
}
