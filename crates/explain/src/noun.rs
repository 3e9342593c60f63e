//! What a figure calls its messages.

use queuescope_core::{ProducerId, Scenario};

use crate::phrases::counted;

/// The word for a message: "message", or the author's own, such as "order".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Noun<'a> {
    pub one: &'a str,
    pub many: &'a str,
}

impl<'a> Noun<'a> {
    pub const MESSAGE: Noun<'static> = Noun { one: "message", many: "messages" };

    /// For any of the scenario's messages. Where its producers' nouns differ, only "message" is true of all.
    pub fn of(scenario: &'a Scenario) -> Self {
        let mut nouns = scenario.producer_ids().map(|id| Self::of_producer(scenario, id));
        nouns.next().filter(|first| nouns.all(|other| other == *first)).unwrap_or(Noun::MESSAGE)
    }

    pub fn of_producer(scenario: &'a Scenario, id: ProducerId) -> Self {
        let producer = scenario.producer(id);
        Self { one: &producer.noun, many: &producer.plural }
    }

    /// For a chart, which counts each message by its `weight`, and so counts what the noun names only if that is 1.
    pub fn in_charts(scenario: &'a Scenario) -> Self {
        if scenario.producers.iter().all(|producer| producer.weight == 1) { Self::of(scenario) } else { Noun::MESSAGE }
    }

    pub fn is_authors(self) -> bool {
        self != Noun::MESSAGE
    }

    /// The form that follows this count.
    pub fn after(self, count: u64) -> &'a str {
        if count == 1 { self.one } else { self.many }
    }

    /// "1 order", "3 orders".
    pub fn counted(self, count: u64) -> String {
        counted(count, self.one, self.many)
    }

    /// "Orders".
    pub fn heading(self) -> String {
        let mut letters = self.many.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}
