//! The rows of an event.

use super::{ANY_TIME, Field, Kind, Purpose, Reference, Section, ShownIf};

pub static EVENT: Section = Section {
    heading: "[[event]]",
    fields: &[
        Field::new("at", ANY_TIME, "When it happens. Required, with one of the verbs."),
        Field::new("crash", Kind::Name, "Kills the workers of a job or role, or one of them (`search/2`).")
            .purpose(Purpose::Verb)
            .refers_to(Reference::Workers),
        Field::new("stop", Kind::Name, "Likewise, but they finish and ack what they hold, and leave cleanly.")
            .purpose(Purpose::Verb)
            .refers_to(Reference::Workers),
        Field::new("for", Kind::time_or("forever"), "With `crash` or `stop`: how long they stay down.")
            .default("forever")
            .shown_if(ShownIf::AnySet(&["crash", "stop"])),
        Field::new("restart", Kind::Name, "Brings them back.").purpose(Purpose::Verb).refers_to(Reference::Workers),
        Field::new("publish", Kind::Name, "This producer sends one more message.")
            .purpose(Purpose::Verb)
            .refers_to(Reference::Node),
        Field::new("resend", Kind::Name, "The producer sends this message again.").purpose(Purpose::Verb),
        Field::new("rewind", Kind::Name, "Moves the cursor, or seeks the subscription, of a job or role.")
            .purpose(Purpose::Verb)
            .refers_to(Reference::Workers),
        Field::new("to", Kind::time_or("earliest"), "With `rewind`: the time to go back to.")
            .default("earliest")
            .shown_if(ShownIf::AnySet(&["rewind"])),
        Field::new("redrive", Kind::Name, "Sends the messages in this dead-letter queue back.")
            .purpose(Purpose::Verb)
            .refers_to(Reference::Node),
        Field::new("set", Kind::Settings, "A live change, for what happens afterwards.").purpose(Purpose::Verb),
    ],
};
