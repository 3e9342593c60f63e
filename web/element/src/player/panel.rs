//! The panel under a figure: a message's story, or what a place holds. The explainer bundle works them out.

use std::rc::Rc;

use queuescope_core::{JobId, MessageId, Node, Scenario, Time, Value};
use queuescope_explain::{Sentence, Span};
use queuescope_format::{Document, Edits, Origin, Setting, Shared, from_json};
use queuescope_scene::{Moment, PreparedRun, Question};

/// Gives the JSON of an answer, or the words to show in its place.
pub type Explain = Box<dyn FnMut(&Question) -> Result<String, String>>;

/// It remembers names, as a change to the scenario can renumber everything.
pub struct Panel {
    name: String,
    message: Option<String>,
    told: Option<Told>,
}

/// An answer, and what it was worked out from.
struct Told {
    show: Rc<PreparedRun>,
    when: (Time, usize),
    answer: Rc<Value>,
}

/// An answer or a part of one, with the keys that `crates/scene/src/explain/answer.rs` lists. What is absent reads as empty.
#[derive(Clone, Copy)]
pub struct Part<'a>(pub &'a Value);

impl<'a> Part<'a> {
    pub fn get(self, key: &str) -> Self {
        Self(self.0.get(key).unwrap_or(&Value::Null))
    }

    pub fn has(self, key: &str) -> bool {
        !matches!(self.get(key).0, Value::Null | Value::Bool(false))
    }

    pub fn text(self, key: &str) -> &'a str {
        self.get(key).0.as_text()
    }

    pub fn items(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).0.items().iter().map(Self)
    }

    pub fn job(self) -> JobId {
        JobId(self.get("job").0.as_whole().unwrap_or(0) as u16)
    }

    pub fn message(self) -> MessageId {
        MessageId(self.get("message").0.as_whole().unwrap_or(0) as u32)
    }

    pub fn sentence(self) -> Sentence {
        let span = |span: &Value| match span {
            Value::Text(text) => Span::Text(text.clone()),
            _ if Part(span).has("job") => Span::Job(Part(span).job()),
            _ => Span::Message(Part(span).message()),
        };
        Sentence(self.0.items().iter().map(span).collect())
    }
}

impl Panel {
    pub fn ask(scenario: &Scenario, job: JobId, message: MessageId) -> Self {
        Self { message: Some(scenario.message_name(message)), ..Self::inspect(scenario, Node::Job(job)) }
    }

    pub fn inspect(scenario: &Scenario, node: Node) -> Self {
        Self { name: scenario.name(node).into(), message: None, told: None }
    }

    pub fn forget_answer(&mut self) {
        self.told = None;
    }

    pub fn fix(&self, index: usize) -> Option<Vec<Setting>> {
        let fix = Part(&self.told.as_ref()?.answer).items("fixes").nth(index)?;
        let setting = |part: Part| Setting { path: part.text("path").into(), value: part.get("value").0.clone() };
        Some(fix.items("settings").map(setting).collect())
    }

    pub fn answer(
        &mut self,
        explain: &mut Explain,
        document: &Document,
        edits: &Edits,
        show: &Rc<PreparedRun>,
        moment: Moment,
    ) -> Rc<Value> {
        let (micros, facts) = (moment.time.0, show.facts_by(moment).len());
        // Telling takes a pass over the facts, so it keeps pace with the clock only to a second.
        let when = (Time(micros / 1_000_000), facts);
        if let Some(told) = self.told.as_ref().filter(|told| Rc::ptr_eq(&told.show, show) && told.when == when) {
            return told.answer.clone();
        }
        let run = Shared { origin: Origin::Scenario(document.tree.clone()), edits: edits.clone(), playhead: None };
        let question =
            Question { run: &run.to_json(), name: &self.name, message: self.message.as_deref(), micros, facts };
        let answer = explain(&question).and_then(|json| from_json(&json).map_err(|error| error.to_string()));
        let notice = |text: String| Value::Table(vec![("title".into(), Value::List(vec![text.into()]))]);
        let answer = Rc::new(answer.unwrap_or_else(notice));
        self.told = Some(Told { show: show.clone(), when, answer: answer.clone() });
        answer
    }
}
