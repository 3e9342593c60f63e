//! A scenario together with how it is presented. Nothing here but `scenario` changes a result.

use queuescope_core::{Node, Scenario, Value};

use crate::Setting;
use crate::notes::{Challenge, Note};

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub title: String,
    pub caption: String,
    pub scenario: Scenario,
    pub controls: Vec<Control>,
    pub lanes: Vec<Lane>,
    /// In the order written.
    pub notes: Vec<Note>,
    pub challenge: Option<Challenge>,
    pub charts: Vec<Chart>,
    pub expect: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    pub name: String,
    pub label: String,
    /// A line on what it means. It may be empty.
    pub hint: String,
    pub kind: ControlKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ControlKind {
    /// `stops` are round values from `min` to `max`. `nearest` is the one closest to the scenario's own value,
    /// which `reading` gives in words.
    Slider { stops: Vec<Choice>, nearest: usize, reading: String },
    /// `chosen` is the first option whose settings all hold.
    Options { options: Vec<Choice>, chosen: Option<usize> },
    /// An event's table without `at`, which the playhead supplies.
    Button { event: Value },
}

/// One position of a slider, or one option.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub label: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub title: String,
    pub subtitle: Option<String>,
    /// Brokers and jobs as written, without disabled ones. What they are connected to belongs to the lane too.
    pub members: Vec<Node>,
    pub imagined: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub label: String,
    /// They share one unit.
    pub series: Vec<Series>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub of: Node,
    pub measure: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A broker's messages that some reader has yet to acknowledge.
    Backlog,
    /// All that a broker holds.
    Stored,
    /// The age of the oldest message in a broker's backlog, or in a job's lag.
    OldestAge,
    /// The messages that a job's queue or cursor still has for it.
    Lag,
    /// The messages that a job is owed, that have had no effect yet and still can.
    Unhandled,
    /// A producer's sends.
    PublishRate,
    /// A job's deletes or committed records.
    AckRate,
    /// The writes that a broker's quotas turn away.
    Throttles,
    /// What a broker, a function or an enhanced fan-out consumer has cost so far.
    Cost,
}
