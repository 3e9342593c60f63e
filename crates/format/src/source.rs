//! Where an imported value came from, kept in a comment so that it travels with the scenario's text.
//!
//! ```toml
//! visibility_timeout = "45s"  # read: VisibilityTimeout in seconds (template.yaml:14)
//! # delay = "0s"  # default: DelaySeconds in seconds (template.yaml:11): not set
//! ```

use crate::words::printable;

const GAP: &str = "  # ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Read,
    Default,
    Assumed,
    Unresolved,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    pub standing: Standing,
    /// The file's name for the setting; empty if it has none.
    pub key: String,
    /// What the file counts it in, such as `seconds`; empty for a count, flag or word.
    pub unit: String,
    /// `file:line`, of the key or else of the resource that lacks it; empty for what no file defines.
    pub place: String,
    pub remark: String,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Default => "default",
            Self::Assumed => "assumed",
            Self::Unresolved => "unresolved",
        }
    }
}

impl Provenance {
    /// All but the standing, on one line.
    pub fn words(&self) -> String {
        let mut words = self.key.clone();
        if !self.key.is_empty() && !self.unit.is_empty() {
            words += &format!(" in {}", self.unit);
        }
        if !self.place.is_empty() {
            words += &format!(" ({})", self.place);
        }
        let joint = if words.is_empty() || self.remark.is_empty() { "" } else { ": " };
        // Single spaces, so that the words cannot hold the gap that starts the comment.
        printable(&format!("{words}{joint}{}", self.remark)).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// What follows `key = value` on its line.
    pub fn comment(&self) -> String {
        format!("{GAP}{}: {}", self.standing.name(), self.words())
    }

    /// Only a comment with a key and a place is of use.
    fn parse(comment: &str) -> Option<Self> {
        let (name, rest) = comment.split_once(": ")?;
        let standing =
            [Standing::Read, Standing::Default, Standing::Unresolved].into_iter().find(|it| it.name() == name)?;
        let (key, rest) = rest.split_once(" (")?;
        let (key, unit) = key.split_once(" in ").unwrap_or((key, ""));
        let ends_in_line = |text: &str| text.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        let (place, rest) =
            rest.match_indices(')').map(|(at, _)| rest.split_at(at)).find(|(it, _)| ends_in_line(it))?;
        let remark = rest.strip_prefix("): ").unwrap_or_default();
        Some(Self { standing, key: key.into(), unit: unit.into(), place: place.into(), remark: remark.into() })
    }
}

/// Each path whose comment names a key in a file. A line that is commented out counts: it stands for a default.
pub(crate) fn sources(text: &str) -> Vec<(String, Provenance)> {
    let (mut table, mut found) = ("", Vec::new());
    for line in text.lines() {
        if let Some((heading, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            table = heading;
        } else if let Some((pair, comment)) = line.rsplit_once(GAP) {
            let field = pair.trim_start_matches(['#', ' ']).split([' ', '=']).next().unwrap_or_default();
            found.extend(Provenance::parse(comment).map(|source| (format!("{table}.{field}"), source)));
        }
    }
    found
}
