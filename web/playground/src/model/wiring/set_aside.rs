//! Values that a connection left no place for. They wait in comments above their table, so they last as the text does:
//!
//! ```toml
//! # Set aside: workers = 2 # does not apply to Lambda
//! [job.receipts]
//! ```

use queuescope_core::Value;
use queuescope_format::words::printable;
use queuescope_format::{Document, Error};
use toml_edit::{Item, Table};

use crate::model::rewrite::{inline, parse, raw};

const MARK: &str = "# Set aside: ";

#[derive(Clone, Debug, PartialEq)]
pub struct SetAside {
    /// The path of the table that it belongs to.
    pub table: String,
    pub key: String,
    pub value: Value,
    /// Why it cannot be used, in words that follow the key.
    pub reason: String,
}

impl SetAside {
    pub fn path(&self) -> String {
        format!("{}.{}", self.table, self.key)
    }

    /// Whether it stands for a whole event, control or the like, which is still there but disabled.
    pub fn switches_off(&self) -> bool {
        self.key == queuescope_format::fields::ENABLED.name
    }

    /// As one would write it in its table.
    pub fn assignment(&self) -> String {
        format!("{} = {}", self.key, inline(&self.value))
    }

    fn from_comment(table: &str, line: &str) -> Option<Self> {
        let assignment = line.trim().strip_prefix(MARK)?;
        let (key, value) = Document::parse("", assignment).ok()?.tree.entries().first()?.clone();
        let written = parse(assignment).ok()?;
        let remark = raw(written.get(&key)?.as_value()?.decor().suffix());
        Some(Self { table: table.into(), key, value, reason: remark.trim_start_matches([' ', '#']).into() })
    }

    /// A value that spans lines comments out each of them, and is then put back by hand.
    fn to_comment(&self) -> String {
        format!("{MARK}{} # {}\n", self.assignment().replace('\n', "\n# "), printable(&self.reason))
    }
}

pub fn read(text: &str) -> Vec<SetAside> {
    let mut all = Vec::new();
    if text.contains(MARK)
        && let Ok(mut document) = parse(text)
    {
        visit_tables(document.as_table_mut(), "", &mut |path, table| {
            all.extend(raw(table.decor().prefix()).lines().filter_map(|line| SetAside::from_comment(path, line)));
        });
    }
    all
}

/// The text with exactly these values set aside.
pub fn write(text: &str, all: &[SetAside]) -> Result<String, Error> {
    if all.is_empty() && !text.contains(MARK) {
        return Ok(text.into());
    }
    let mut document = parse(text)?;
    for aside in all {
        give_header(document.as_item_mut(), &aside.table);
    }
    visit_tables(document.as_table_mut(), "", &mut |path, table| {
        let comments: String = all.iter().filter(|aside| aside.table == path).map(SetAside::to_comment).collect();
        let above = table.decor().prefix().map_or("\n", |prefix| raw(Some(prefix)));
        if !comments.is_empty() || above.contains(MARK) {
            let others = above.split_inclusive('\n').filter(|line| SetAside::from_comment(path, line).is_none());
            let above = others.collect::<String>() + &comments;
            table.decor_mut().set_prefix(above);
        }
    });
    Ok(document.to_string())
}

/// Every table below this one that is not inline, with its path.
fn visit_tables(parent: &mut Table, path: &str, visit: &mut dyn FnMut(&str, &mut Table)) {
    for (key, item) in parent.iter_mut() {
        let path = if path.is_empty() { key.get().into() } else { format!("{path}.{}", key.get()) };
        let tables = match item {
            Item::Table(table) => vec![(path, table)],
            Item::ArrayOfTables(tables) => {
                (0..).map(|index| format!("{path}.{index}")).zip(tables.iter_mut()).collect()
            }
            Item::None | Item::Value(_) => Vec::new(),
        };
        for (path, table) in tables {
            visit(&path, table);
            visit_tables(table, &path, visit);
        }
    }
}

/// A comment needs a header to stand above, which an inline or dotted table lacks.
fn give_header(root: &mut Item, path: &str) {
    let mut item = root;
    for (depth, key) in path.split('.').enumerate() {
        if let Some(table) = item.as_table_mut()
            && table.get(key).is_some_and(|child| child.is_value() || child.as_table().is_some_and(Table::is_dotted))
        {
            // Named tables all get one, since their order breaks ties and those with headers come last.
            let siblings = table.iter_mut().filter(|(name, _)| depth > 0 || name.get() == key);
            siblings.for_each(|(mut name, child)| expand(name.leaf_decor_mut(), child));
        }
        let child = if let Ok(index) = key.parse::<usize>() { item.get_mut(index) } else { item.get_mut(key) };
        let Some(child) = child else { return };
        item = child;
    }
    if let Some(table) = item.as_table_mut() {
        table.set_implicit(false);
    }
}

fn expand(around_key: &mut toml_edit::Decor, item: &mut Item) {
    let as_tables = |item: Item| item.into_array_of_tables().map_or_else(|other| other, Item::ArrayOfTables);
    *item = std::mem::take(item).into_table().map_or_else(as_tables, Item::Table);
    let first = match item {
        Item::Table(table) => Some(table),
        Item::ArrayOfTables(tables) => tables.get_mut(0),
        Item::None | Item::Value(_) => None,
    };
    let Some(table) = first else { return };
    table.set_dotted(false);
    if raw(around_key.prefix()).contains('#') {
        table.decor_mut().set_prefix(raw(around_key.prefix()));
    }
    around_key.clear();
}
