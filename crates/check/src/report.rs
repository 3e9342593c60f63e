//! The results as `--json` prints them, and as the playground reads them.

use queuescope_core::{Duration, Number, Value};
use queuescope_format::fields::Unit;

use crate::design::table;
use crate::{Checked, Finding, Point, SafeRanges, Spread, Sweep};

pub const CAVEAT: &str = "This is a search, not a proof: other faults, or several at once, may find more.";

fn list<T>(items: &[T], value: impl Fn(&T) -> Value) -> Value {
    Value::List(items.iter().map(value).collect())
}

fn count(number: usize) -> Value {
    (number as u64).into()
}

fn millionths(amount: u64) -> Value {
    Value::Number(Number { millionths: amount.into() })
}

impl Checked {
    /// Findings that are `accepted` stand apart from the rest.
    pub fn to_value(&self, accepted: &dyn Fn(&Finding) -> bool) -> Value {
        let findings =
            |which| Value::List(self.findings.iter().filter(|it| accepted(it) == which).map(finding).collect());
        let tried = list(&self.tried, |it| {
            table([("fault", it.fault.into()), ("description", it.words.as_str().into()), ("runs", count(it.runs))])
        });
        let limits = self.limits.iter().map(String::as_str).chain([CAVEAT]).map(Value::from).collect();
        table([
            ("version", 1.into()),
            ("findings", findings(false)),
            ("accepted", findings(true)),
            ("tried", tried),
            ("limits", Value::List(limits)),
        ])
    }
}

fn finding(finding: &Finding) -> Value {
    let fixes = list(&finding.fixes.iter().zip(&finding.edits).collect::<Vec<_>>(), |(fix, edits)| {
        let settings = fix.settings.iter().map(|setting| (setting.path.clone(), setting.value.clone()));
        let edits = list(edits, |edit| edit.as_str().into());
        table([("label", fix.label.as_str().into()), ("set", Value::Table(settings.collect())), ("edits", edits)])
    });
    let deciders = list(&finding.deciders, |it| {
        table([
            ("path", it.path.as_str().into()),
            ("key", it.source.key.as_str().into()),
            ("place", it.source.place.as_str().into()),
            ("standing", it.source.standing.name().into()),
            ("text", it.words().into()),
        ])
    });
    table([
        ("job", finding.job.as_str().into()),
        ("cause", finding.harm.name().into()),
        ("title", finding.title.as_str().into()),
        ("fault", finding.fault.into()),
        ("trigger", finding.trigger.as_str().into()),
        ("message", finding.message.as_str().into()),
        ("explanation", finding.explanation.as_str().into()),
        ("decided_by", deciders),
        ("witness", finding.witness.as_str().into()),
        ("fixes", fixes),
    ])
}

impl Sweep {
    pub fn to_value(&self) -> Value {
        table([
            ("version", 1.into()),
            ("path", self.path.as_str().into()),
            ("scale", if self.log { "log" } else { "linear" }.into()),
            ("seeds", count(self.seeds)),
            ("points", list(&self.points, |point| self.point(point))),
            ("no_repeats", self.ranges(&self.no_repeats)),
            ("no_misses", self.ranges(&self.no_misses)),
        ])
    }

    /// As a scenario would take it: seconds, bytes, a count, a rate or dollars.
    fn number(&self, amount: u64) -> Value {
        if matches!(self.unit, Unit::Count | Unit::Size) { amount.into() } else { millionths(amount) }
    }

    fn point(&self, Point { amount, outcomes }: &Point) -> Value {
        let spread = |it: Spread| table([("mean", millionths(it.mean_millionths)), ("max", it.most.into())]);
        let milliseconds = |length: Duration| Value::Number(Number { millionths: i128::from(length.0) * 1_000 });
        let delay = |(p50, p99)| table([("p50", milliseconds(p50)), ("p99", milliseconds(p99))]);
        let mut entries = vec![("value", self.number(*amount)), ("label", self.unit.words(*amount).into())];
        match outcomes {
            Err(cause) => entries.push(("refused", cause.as_str().into())),
            Ok(it) => entries.extend([
                ("duplicated", spread(it.duplicated)),
                ("missed", spread(it.missed)),
                ("pending", spread(it.pending)),
                ("delay_ms", it.delay.map_or(Value::Null, delay)),
                ("unfinished", count(it.unfinished)),
            ]),
        }
        Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    fn ranges(&self, safe: &SafeRanges) -> Value {
        let ranges = list(&safe.ranges, |(from, to)| table([("from", self.number(*from)), ("to", self.number(*to))]));
        table([("summary", safe.words.as_str().into()), ("ranges", ranges)])
    }
}
