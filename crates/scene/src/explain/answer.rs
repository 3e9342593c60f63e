//! What the element's panel shows, as a tree. Only `title` is always there.
//!
//! | Key | Holds |
//! |---|---|
//! | `title`, `lesson` | A sentence: a list of texts, `{job}` and `{message}` |
//! | `steps` | `{when, sentence, deciding}` each |
//! | `fixes` | `{label, settings}` each, where a setting is `{path, value}` |
//! | `others` | `{label, job, message}` for each other job of the lane |
//! | `kind`, `heading` | Text |
//! | `settings` | `{name, value}` each, as people say them |
//! | `contents` | Sentences |

use queuescope_core::{JobId, MessageId, Value};
use queuescope_format::Setting;

use crate::PreparedRun;
use queuescope_explain::{Fix, Inspection, Sentence, Span, Step, Story, roughly};

pub fn notice(text: &str) -> Value {
    table(vec![("title", sentence(&text.into()))])
}

/// Adds to the small words beside the title.
pub fn qualify(answer: &mut Value, words: &str) {
    let kind = answer.get("kind").map_or(words.into(), |kind| format!("{}, {words}", kind.as_text()));
    if let Value::Table(entries) = answer {
        entries.retain(|(key, _)| key != "kind");
        entries.push(("kind".into(), kind.into()));
    }
}

pub fn inspection(Inspection { title, kind, settings, heading, contents }: &Inspection) -> Value {
    let setting = |(name, value): &(String, String)| table(vec![("name", text(name)), ("value", text(value))]);
    table(vec![
        ("title", sentence(&title.as_str().into())),
        ("kind", text(kind)),
        ("settings", list(settings, setting)),
        ("heading", text(heading)),
        ("contents", list(contents, sentence)),
    ])
}

/// There is no `story` until the job is owed the message.
pub fn story(run: &PreparedRun, job: JobId, message: MessageId, story: Option<&Story>, fixes: &[Fix]) -> Value {
    let scenario = &run.figure.scenario;
    let mut others = run.topology.lanes[run.topology.lane_of(scenario.source(job))].jobs.clone();
    others.retain(|other| *other != job);
    let other = |other: &JobId| {
        let label = format!("Ask {}", scenario.job(*other).label);
        table(vec![("label", label.into()), ("job", number(other.0)), ("message", number(message.0))])
    };
    let mut parts = vec![("fixes", list(fixes, fix)), ("others", list(&others, other))];
    if let Some(Story { title, steps, lesson, .. }) = story {
        parts.extend([("title", sentence(title)), ("steps", list(steps, step)), ("lesson", sentence(lesson))]);
    } else {
        let title =
            format!("{} is not owed {} at this point.", scenario.job(job).label, scenario.message_name(message));
        parts.push(("title", sentence(&title.into())));
    }
    table(parts)
}

fn step(step: &Step) -> Value {
    let when = roughly(step.at.since_start());
    table(vec![("when", when.into()), ("sentence", sentence(&step.sentence)), ("deciding", step.deciding.into())])
}

fn fix(fix: &Fix) -> Value {
    let setting = |Setting { path, value }: &Setting| table(vec![("path", text(path)), ("value", value.clone())]);
    table(vec![("label", format!("Try: {}", fix.label).into()), ("settings", list(&fix.settings, setting))])
}

fn sentence(sentence: &Sentence) -> Value {
    list(&sentence.0, |span| match span {
        Span::Text(words) => text(words),
        Span::Job(job) => table(vec![("job", number(job.0))]),
        Span::Message(message) => table(vec![("message", number(message.0))]),
    })
}

fn table(entries: Vec<(&str, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn list<T>(items: &[T], item: impl Fn(&T) -> Value) -> Value {
    Value::List(items.iter().map(item).collect())
}

fn text(text: &str) -> Value {
    text.into()
}

fn number(id: impl Into<u64>) -> Value {
    id.into().into()
}
