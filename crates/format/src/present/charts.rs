//! Charts: which measures of which nodes.

use queuescope_core::{Bill, Input, Node, Scenario, Shape, Time};

use crate::build::{Builder, Wanted};
use crate::entry::Entry;
use crate::error::{Error, Result, quoted};
use crate::suggest::suggest;
use crate::{Chart, Measure, Series, limits};

/// Each measure's name and unit.
const MEASURES: [(&str, Measure, &str); 9] = [
    ("backlog", Measure::Backlog, "messages"),
    ("stored", Measure::Stored, "messages"),
    ("lag", Measure::Lag, "messages"),
    ("unhandled", Measure::Unhandled, "messages"),
    ("oldest-age", Measure::OldestAge, "time"),
    ("publish-rate", Measure::PublishRate, "messages a second"),
    ("ack-rate", Measure::AckRate, "messages a second"),
    ("throttles", Measure::Throttles, "messages a second"),
    ("cost", Measure::Cost, "dollars"),
];

impl Measure {
    /// Every measure, between its name and its unit.
    pub fn all() -> impl Iterator<Item = (&'static str, Self, &'static str)> {
        MEASURES.into_iter()
    }

    /// Whether the node has this measure.
    pub fn applies(self, node: Node, scenario: &Scenario) -> bool {
        match (node, self) {
            (Node::Producer(_), Measure::PublishRate) => true,
            (Node::Broker(id), Measure::Backlog | Measure::Stored | Measure::OldestAge | Measure::Throttles) => {
                scenario.broker(id).shape() != Shape::Topic
            }
            (_, Measure::Cost) => Bill::new(scenario).charge(scenario, node, Time::START).is_some(),
            (Node::Job(_), Measure::Unhandled) => true,
            (Node::Job(id), Measure::Lag | Measure::OldestAge | Measure::AckRate) => {
                !matches!(scenario.job(id).input, Input::Inside(_))
            }
            _ => false,
        }
    }
}

/// A chart whose nodes are all disabled is left out.
pub(super) fn read(top: &Entry<'_>, builder: &Builder<'_>) -> Result<Vec<Chart>> {
    let mut charts = Vec::new();
    for entry in top.tables("chart") {
        entry.require("series", "[\"backlog\"]")?;
        if entry.list("series").len() > limits::CONTROLS {
            let predicate = format!("has more items than the limit of {}", limits::CONTROLS);
            return Err(entry.error("series", &predicate).hint("A bare measure stands for everything that has it."));
        }
        let (mut series, mut chart_unit) = (Vec::new(), None);
        for (text, path) in entry.texts_with_paths("series") {
            let (name, measure) = text.split_once('.').map_or((None, text), |(name, measure)| (Some(name), measure));
            let (measure, unit) = named(measure, &path)?;
            let first = *chart_unit.get_or_insert(unit);
            if unit != first {
                let predicate = format!("is measured in {unit}, but the chart in {first}");
                return Err(Error::at(&path, &predicate).hint("Give it a chart of its own."));
            }
            if measure == Measure::Unhandled && !has_one_weight(&builder.scenario) {
                let error = Error::at(&path, "needs all producers to have the same `weight`");
                return Err(error.hint("Chart `lag`, which counts each message by its own weight."));
            }
            for of in nodes(name, measure, &path, builder)? {
                if !series.contains(&Series { of, measure }) {
                    series.push(Series { of, measure });
                }
            }
        }
        if !series.is_empty() {
            charts.push(Chart { label: entry.label("label"), series });
        }
    }
    Ok(charts)
}

fn has_one_weight(scenario: &Scenario) -> bool {
    scenario.producers.windows(2).all(|pair| pair[0].weight == pair[1].weight)
}

fn named(name: &str, path: &str) -> Result<(Measure, &'static str)> {
    match MEASURES.iter().find(|(known, ..)| *known == name) {
        Some((_, measure, unit)) => Ok((*measure, unit)),
        None => Err(Error::at(path, &format!("names {}, which is not a measure", quoted(name)))
            .hint(&suggest(name, &MEASURES.map(|(known, ..)| known)))),
    }
}

/// The named node, or without a name every node that has the measure.
fn nodes(name: Option<&str>, measure: Measure, path: &str, builder: &Builder<'_>) -> Result<Vec<Node>> {
    let has_it = |node: &Node| measure.applies(*node, &builder.scenario);
    let Some(name) = name else {
        return Ok(builder.names.all.iter().filter_map(|(_, node)| node.filter(has_it)).collect());
    };
    match builder.names.find(name, path, Wanted::Any)? {
        Some(node) if !has_it(&node) => Err(Error::at(path, &format!("is not a measure of {}", quoted(name))).hint(
            "Producers have publish-rate. Queues and logs have backlog, stored, oldest-age and throttles. \
            The jobs that read them have lag, unhandled, oldest-age and ack-rate. Brokers and functions have cost.",
        )),
        node => Ok(node.into_iter().collect()),
    }
}
