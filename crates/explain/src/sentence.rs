//! Prose in which jobs and messages keep their identity, so that they can wear their colours from the picture.

use queuescope_core::{Duration, Fate, GroupId, JobId, MessageId, Scenario, Verdict, WorkerId};
use queuescope_format::words;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Text(String),
    Job(JobId),
    Message(MessageId),
}

/// `say!("{} received {}.", job, message)`. Each argument is anything that converts into a [`Sentence`].
#[macro_export]
macro_rules! say {
    ($template:expr $(, $part:expr)* $(,)?) => {
        $crate::Sentence::fill($template, vec![$($crate::Sentence::from($part)),*])
    };
}
pub use say;

impl Sentence {
    pub fn fill(template: &str, parts: Vec<Sentence>) -> Self {
        let mut sentence = Self::default();
        let mut parts = parts.into_iter();
        // Splitting at a character keeps the standard library's substring search out of the element.
        for text in template.split('{') {
            sentence.push_text(text.strip_prefix('}').unwrap_or(text));
            sentence.append(parts.next().unwrap_or_default());
        }
        sentence
    }

    /// An author's text, with the jobs and messages that it mentions picked out.
    pub fn recognise(text: &str, scenario: &Scenario) -> Self {
        let mut sentence = Self::default();
        let mut rest = text;
        let inside_word = |c: char| c.is_ascii_alphanumeric();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c| !inside_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
            let job = scenario.job_ids().find(|job| {
                let label = scenario.job(*job).label.as_str();
                !label.is_empty() && rest.strip_prefix(label).is_some_and(|after| !after.starts_with(inside_word))
            });
            let length = job.map_or(word, |job| scenario.job(job).label.len());
            match job.map(Span::Job).or_else(|| scenario.message_named(&rest[..word]).map(Span::Message)) {
                Some(span) => sentence.0.push(span),
                None => sentence.push_text(&rest[..length]),
            }
            rest = &rest[length..];
        }
        sentence
    }

    /// "a", "a and b", "a, b and c".
    pub fn list(items: Vec<Sentence>) -> Self {
        let mut sentence = Self::default();
        let count = items.len();
        for (index, item) in items.into_iter().enumerate() {
            match index {
                0 => {}
                _ if index + 1 == count => sentence.push_text(" and "),
                _ => sentence.push_text(", "),
            }
            sentence.append(item);
        }
        sentence
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn append(&mut self, other: Sentence) {
        for span in other.0 {
            match span {
                Span::Text(text) => self.push_text(&text),
                named => self.0.push(named),
            }
        }
    }

    pub fn plain(&self, scenario: &Scenario) -> String {
        self.0.iter().map(|span| span.plain(scenario)).collect()
    }

    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Span::Text(last)) => last.push_str(text),
            _ => self.0.push(Span::Text(text.into())),
        }
    }
}

impl Span {
    pub fn plain(&self, scenario: &Scenario) -> String {
        match self {
            Span::Text(text) => text.clone(),
            Span::Job(job) => scenario.job(*job).label.clone(),
            Span::Message(message) => scenario.message_name(*message),
        }
    }
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self(vec![Span::Text(text)])
    }
}

impl From<&str> for Sentence {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<JobId> for Sentence {
    fn from(job: JobId) -> Self {
        Self(vec![Span::Job(job)])
    }
}

impl From<MessageId> for Sentence {
    fn from(message: MessageId) -> Self {
        Self(vec![Span::Message(message)])
    }
}

impl From<Duration> for Sentence {
    fn from(length: Duration) -> Self {
        words::duration(length).into()
    }
}

impl From<u64> for Sentence {
    fn from(count: u64) -> Self {
        count.to_string().into()
    }
}

/// "Search", or "Search 2" where it has several workers.
pub fn who(scenario: &Scenario, worker: WorkerId) -> Sentence {
    match scenario.job(worker.job).workers {
        // Lambda's environments are all alike.
        ..=1 if worker.seat == 0 || scenario.job(worker.job).lambda.is_some() => worker.job.into(),
        _ => say!("{} {}", worker.job, u64::from(worker.seat) + 1),
    }
}

impl From<u32> for Sentence {
    fn from(count: u32) -> Self {
        count.to_string().into()
    }
}

impl From<&String> for Sentence {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Option<Sentence>> for Sentence {
    fn from(words: Option<Sentence>) -> Self {
        words.unwrap_or_default()
    }
}

/// "Search and Counter".
pub(crate) fn group_members(scenario: &Scenario, group: GroupId) -> Sentence {
    Sentence::list(crate::topology::members(scenario, group).into_iter().map(Sentence::from).collect())
}

/// "1 copy", "3 copies".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A job's `unit` after this count. Only nouns known here lose their plural, since a guess could mangle an author's.
pub fn unit_of(count: u64, unit: &str) -> String {
    let noun = unit.split(' ').next().unwrap_or_default();
    match "orders receipts updates messages records events tasks emails".split(' ').any(|known| known == noun) {
        true if count == 1 => [&noun[..noun.len() - 1], &unit[noun.len()..]].concat(),
        _ => unit.into(),
    }
}

/// A length in one unit, with steady width, for clocks and countdowns.
pub fn roughly(length: Duration) -> String {
    const UNITS: [(Duration, Duration, &str); 3] = [
        (Duration::days(2), Duration::days(1), "days"),
        (Duration::minutes(100), Duration::hours(1), "h"),
        (Duration::seconds(100), Duration::minutes(1), "min"),
    ];
    let larger = UNITS.iter().find(|(from, ..)| length >= *from).map(|(_, unit, name)| (*unit, *name));
    let (unit, name) = larger.unwrap_or((Duration::seconds(1), "s"));
    let tenths = length.0.saturating_add(unit.0 / 20) / (unit.0 / 10);
    match tenths {
        0 if length >= Duration::millis(1) => format!("{} ms", length.0 / 1000),
        ..1000 if name == "s" || (tenths < 100 && !tenths.is_multiple_of(10)) => {
            format!("{}.{} {name}", tenths / 10, tenths % 10)
        }
        _ => format!("{} {name}", (tenths + 5) / 10),
    }
}

/// The label of a squeezed wait. It is rounded to what a person would say: 59 min 17 s is "1 h later".
pub fn later(wait: Duration) -> String {
    let grains = [Duration::days(1), Duration::hours(1), Duration::minutes(1)];
    let nearest = |grain: Duration| grain.times(wait.0.saturating_add(grain.0 / 2) / grain.0);
    let round = grains.map(nearest).into_iter().find(|round| round.0.abs_diff(wait.0) <= wait.0 / 20);
    format!("{} later", words::duration(round.unwrap_or(wait)))
}

pub fn fate_words(verdict: Verdict) -> String {
    match verdict.fate() {
        Fate::Once => "handled once".into(),
        Fate::Duplicated => format!("handled {} times", verdict.effects),
        Fate::Missed => "missed".into(),
        Fate::DeadLettered => "dead-lettered".into(),
        Fate::Pending => "waiting".into(),
    }
}
