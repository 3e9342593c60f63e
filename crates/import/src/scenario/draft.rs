//! A scenario whose values know their sources: as commented TOML, as notes, and as the place of a refusal.

use queuescope_core::Value;
use queuescope_format::words::printable;
use queuescope_format::{Error, Provenance, Standing, to_toml};

use crate::model::{Gap, Place};
use crate::{Note, NoteKind};

const LEGEND: &str = "\
# Each value says where it came from:
#   read        your files give it, at that line
#   default     your files leave it out, so the vendor's default applies
#   assumed     no file can say: put in your own
#   unresolved  your files set it, to something that could not be worked out
";

#[derive(Default)]
pub struct Draft {
    pub title: String,
    pub tables: Vec<Table>,
    pub gaps: Vec<Gap>,
}

pub struct Table {
    pub path: String,
    pub place: Option<Place>,
    /// Why it is here, if no file defines it.
    pub assumed: Option<&'static str>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub field: &'static str,
    /// Null if there is none to show.
    pub value: Value,
    /// Otherwise it is commented out.
    pub in_force: bool,
    /// None for what is only presentation.
    pub source: Option<Provenance>,
    pub place: Option<Place>,
}

pub fn source(standing: Standing, key: &str, place: Option<&Place>, remark: &str) -> Provenance {
    let place = place.map(Place::to_string).unwrap_or_default();
    Provenance { standing, key: key.into(), unit: String::new(), place, remark: remark.into() }
}

impl Table {
    pub fn new(path: String, place: Option<&Place>) -> Self {
        Self { path, place: place.cloned(), assumed: None, lines: Vec::new() }
    }

    pub fn stand_in(path: String, why: &'static str) -> Self {
        Self { assumed: Some(why), ..Self::new(path, None) }
    }

    pub fn put(
        &mut self,
        field: &'static str,
        value: impl Into<Value>,
        source: Option<Provenance>,
        place: Option<&Place>,
    ) {
        self.lines.retain(|line| line.field != field);
        self.lines.push(Line { field, value: value.into(), in_force: true, source, place: place.cloned() });
    }

    pub fn plain(&mut self, field: &'static str, value: impl Into<Value>) {
        self.put(field, value, None, None);
    }

    pub fn assume(&mut self, field: &'static str, value: impl Into<Value>, why: &str) {
        self.put(field, value, Some(source(Standing::Assumed, "", None, why)), None);
    }

    pub fn line(&self, field: &str) -> Option<&Line> {
        self.lines.iter().find(|line| line.field == field)
    }

    pub fn value(&self, field: &str) -> Option<&Value> {
        self.line(field).filter(|line| line.in_force).map(|line| &line.value)
    }

    pub fn text(&self, field: &str) -> &str {
        self.value(field).map_or("", Value::as_text)
    }

    pub fn section(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_subscription(&self) -> bool {
        self.path.split('.').count() > 2
    }
}

impl Line {
    pub fn is(&self, standing: Standing) -> bool {
        self.source.as_ref().is_some_and(|source| source.standing == standing)
    }
}

fn pair(field: &str, value: &Value) -> String {
    match value {
        Value::Null => field.into(),
        _ => to_toml(&Value::Table(vec![(field.into(), value.clone())])).trim_end().into(),
    }
}

impl Draft {
    /// The broker or Pub/Sub subscription of this name.
    pub fn broker(&self, name: &str) -> Option<&Table> {
        let is_broker = |table: &Table| match table.section() {
            "sns" => !table.is_subscription(),
            section => !["job", "producer", "control"].contains(&section),
        };
        self.tables.iter().find(|table| table.name() == name && is_broker(table))
    }

    pub fn toml(&self) -> String {
        let mut text = String::from(LEGEND);
        if !self.gaps.is_empty() {
            text += "#\n# Not understood, or not simulated:\n";
            text.extend(self.gaps.iter().map(|gap| format!("#   {}\n", gap_words(gap))));
        }
        text += &format!("\n{}\n", pair("title", &self.title.as_str().into()));
        for table in &self.tables {
            let remark =
                table.assumed.map(|why| format!("assumed: {why}")).or(table.place.as_ref().map(Place::to_string));
            let remark = remark.map(|remark| format!("  # {}", printable(&remark))).unwrap_or_default();
            text += &format!("\n[{}]{remark}\n", table.path);
            for Line { field, value, in_force, source, .. } in &table.lines {
                let comment = source.as_ref().map(Provenance::comment).unwrap_or_default();
                text += &format!("{}{}{comment}\n", if *in_force { "" } else { "# " }, pair(field, value));
            }
        }
        text
    }

    /// Those that most need the user's attention come first.
    pub fn notes(&self) -> Vec<Note> {
        let gap = |gap: &Gap| Note {
            kind: NoteKind::NotUnderstood,
            path: String::new(),
            place: Some(gap.place.clone()),
            text: gap_words(gap),
        };
        let mut notes: Vec<_> = self.gaps.iter().map(gap).collect();
        for table in &self.tables {
            let path = table.path.clone();
            notes.extend(table.assumed.map(|why| Note {
                kind: NoteKind::Assumed,
                path,
                place: None,
                text: why.into(),
            }));
            notes.extend(table.lines.iter().filter_map(|line| {
                let (source, path) = (line.source.as_ref()?, format!("{}.{}", table.path, line.field));
                Some(Note { kind: source.standing.into(), path, place: line.place.clone(), text: source.words() })
            }));
        }
        notes.sort_by_key(|note| note.kind);
        notes
    }

    /// The format's refusal, at the user's line and in the user's key names.
    pub fn blame(&self, error: &Error) -> Error {
        let within = |path: &str| format!("{}.", error.path).strip_prefix(&format!("{path}.")).map(String::from);
        let tables = self.tables.iter().filter_map(|table| Some((table, within(&table.path)?)));
        let Some((table, rest)) = tables.min_by_key(|(_, rest)| rest.len()) else {
            return Error::new(error.cause.clone(), error.suggestion.clone());
        };
        let key = |line: &Line| line.source.as_ref().map(|source| source.key.clone()).filter(|key| !key.is_empty());
        let line = table.line(rest.split('.').next().unwrap_or_default());
        let subject = match line.and_then(key) {
            Some(key) => format!("`{key}` of `{}`", table.name()),
            None => format!("`{}`", table.name()),
        };
        let respell = |text: &str| {
            let keys = table.lines.iter().filter_map(|line| Some((line.field, key(line)?)));
            keys.fold(text.to_owned(), |text, (field, key)| text.replace(&format!("`{field}`"), &format!("`{key}`")))
        };
        let predicate = error.cause.strip_prefix('`').and_then(|rest| rest.split_once('`'));
        let mut cause = match predicate.filter(|(path, _)| error.path.starts_with(path.trim_end_matches('…'))) {
            Some((_, predicate)) => format!("{subject}{}", respell(predicate)),
            None => respell(&error.cause),
        };
        let lease = self.broker(table.text("from")).and_then(|queue| queue.line("visibility_timeout")?.place.as_ref());
        if let Some(place) = lease.filter(|_| cause.contains("visibility timeout")) {
            cause += &format!(" ({place})");
        }
        let suggestion = error.suggestion.as_deref().map(respell);
        match line.and_then(|line| line.place.as_ref()).or(table.place.as_ref()) {
            Some(place) => place.error(cause, suggestion),
            None => Error::new(cause, suggestion),
        }
    }
}

fn gap_words(gap: &Gap) -> String {
    printable(&format!("{}: {}", gap.place, gap.text))
}
