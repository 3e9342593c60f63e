//! A producer's page.

use queuescope_core::{Fact, ProducerId, Time};
use queuescope_format::words;

use super::Page;
use crate::sentence::say;

impl Page<'_> {
    pub fn producer(&mut self, id: ProducerId, facts: &[(Time, Fact)]) -> &'static str {
        let producer = self.scenario.producer(id);
        self.set_targets("Sends to", &producer.to);
        self.set("Messages", words::count(producer.total().into()).into());
        if producer.count > 1 {
            self.set_list("Time between them", producer.phases.iter().map(|phase| phase.every.into()).collect());
        }
        if producer.weight > 1 {
            self.set("Each stands for", say!("{} records", u64::from(producer.weight)));
        }
        self.set("Size of each", words::size(producer.size).into());
        self.head("Has sent", self.world.producers[id.index()].sent, "message", "messages");
        for (at, fact) in facts.iter().rev() {
            if let Fact::Sent { producer, message, resend } = *fact
                && producer == id
                && self.has_room()
            {
                let again = if resend { " again" } else { "" };
                self.found.contents.push(say!("{}, sent{} at {}", self.message(message), again, at.since_start()));
            }
        }
        "Producer"
    }
}
