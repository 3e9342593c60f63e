//! Makes TOML text say a changed tree, touching only what differs, so that comments and layout survive.

mod reorder;

use queuescope_core::Value;
use queuescope_format::{Error, to_json};
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike};

use super::kind::SUBSCRIPTIONS;

/// `old` is the tree that `text` holds.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> Result<String, Error> {
    if old.entries().is_empty() && !text.trim().is_empty() {
        // To toml_edit, comments with nothing after them belong at the end.
        return Ok(format!("{}\n\n{}", text.trim_end(), rewrite("", old, new)?));
    }
    let mut document = parse(text)?;
    let began_with_table = document.get_values().is_empty();
    let mut patch = Patch::default();
    patch.item(document.as_item_mut(), old, new);
    // A first top-level value needs a blank line between it and the first table.
    if began_with_table
        && !document.get_values().is_empty()
        && let Some((_, decor)) = first_table_after(document.as_table_mut(), 0)
    {
        prepend(decor, "\n");
    }
    for (position, comments) in patch.detached_comments.into_iter().rev() {
        match first_table_after(document.as_table_mut(), position) {
            Some((_, decor)) => prepend(decor, &comments),
            None => document.set_trailing(comments + raw(Some(document.trailing()))),
        }
    }
    let rewritten = document.to_string();
    Ok(if text.starts_with('\n') { rewritten } else { rewritten.trim_start_matches('\n').into() })
}

pub fn parse(text: &str) -> Result<DocumentMut, Error> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        Error::new(format!("the forms cannot edit this text: {}", error.message()), Some("Edit the TOML.".into()))
    })
}

/// Walks the old tree, the new tree and the TOML document together.
#[derive(Default)]
struct Patch {
    /// The keys that lead to the item at hand.
    path: Vec<String>,
    /// The position of each removed table, with the comments that a blank line parted from it.
    detached_comments: Vec<(isize, String)>,
}

/// How tables that are added within a table are written.
#[derive(Clone, Copy)]
enum NewTables {
    WithHeaders,
    Inline,
}

impl Patch {
    fn item(&mut self, item: &mut Item, old: &Value, new: &Value) {
        if old == new || reorder::reorder(item, old, new) {
            return;
        }
        match (item, old, new) {
            (Item::Table(table), Value::Table(old), Value::Table(new)) => {
                let style = if table.is_dotted() { NewTables::Inline } else { NewTables::WithHeaders };
                let orphaned = self.table(table, old, new, style);
                append_comments(table, &orphaned);
                // A table that only its children mentioned would vanish with the last of them.
                if !self.is_container() && table.iter().all(|(_, child)| is_unwritten(child)) {
                    table.set_implicit(false);
                    table.set_dotted(false);
                }
            }
            (Item::ArrayOfTables(tables), Value::List(old), Value::List(new)) if new.iter().all(is_table) => {
                let mut items: Vec<_> = std::mem::take(tables).into_iter().map(Item::Table).collect();
                self.list(&mut items, old, new, |value| Item::Table(headed_table(value)));
                tables.extend(items.into_iter().filter_map(|item| item.into_table().ok()));
            }
            (Item::Value(toml_edit::Value::InlineTable(table)), Value::Table(old), Value::Table(new)) => {
                self.table(table, old, new, NewTables::Inline);
                if old.len() != new.len() && !table.to_string().contains('\n') {
                    table.fmt();
                }
            }
            (Item::Value(toml_edit::Value::Array(array)), Value::List(old), Value::List(new)) => {
                let mut items: Vec<_> = array.iter().cloned().map(Item::Value).collect();
                self.list(&mut items, old, new, |value| Item::Value(inline(value)));
                array.clear();
                for value in items.into_iter().filter_map(|item| item.into_value().ok()) {
                    array.push_formatted(value);
                }
                if old.len() != new.len() && !array.to_string().contains('\n') {
                    array.fmt();
                }
            }
            (item, ..) => {
                let mut value = inline(new);
                if let Some(replaced) = item.as_value() {
                    value.decor_mut().clone_from(replaced.decor());
                }
                *item = Item::Value(value);
            }
        }
    }

    /// Gives the comments of removed keys that no later key could take.
    fn table(
        &mut self,
        table: &mut dyn TableLike,
        old: &[(String, Value)],
        new: &[(String, Value)],
        style: NewTables,
    ) -> String {
        let find = |side: &'_ [(String, Value)], key: &str| side.iter().position(|(name, _)| name == key);
        let (mut orphaned, mut renamed) = (String::new(), Vec::new());
        for (at, (key, was)) in old.iter().enumerate() {
            // A new name in the place of a lost one is the same thing, renamed.
            let successor = new.get(at).filter(|(name, _)| old.len() == new.len() && find(old, name).is_none());
            let Some((name, value)) = find(new, key).map(|at| &new[at]).or(successor) else {
                orphaned += &self.remove(table, key);
                continue;
            };
            if name != key {
                rename(table, key, name);
                renamed.push(name);
            }
            if table.get(name).is_some_and(Item::is_value)
                && let Some(mut key) = table.key_mut(name).filter(|_| !orphaned.is_empty())
            {
                prepend(key.leaf_decor_mut(), &std::mem::take(&mut orphaned));
            }
            self.path.push(name.clone());
            if let Some(item) = table.get_mut(name) {
                self.item(item, was, value);
            }
            self.path.pop();
        }
        for (key, value) in new.iter().filter(|(key, _)| find(old, key).is_none() && !renamed.contains(&key)) {
            let item = match style {
                NewTables::WithHeaders => self.new_item(key, value),
                NewTables::Inline => Item::Value(inline(value)),
            };
            table.insert(key, item);
        }
        orphaned
    }

    /// While the list is too long, an item that differs from its new counterpart is taken to be one that was removed.
    fn list(&mut self, items: &mut Vec<Item>, old: &[Value], new: &[Value], new_item: impl Fn(&Value) -> Item) {
        let mut at = 0;
        for was in old {
            if items.len() > new.len() && new.get(at) != Some(was) {
                self.detach_comments(&items.remove(at));
            } else if let Some((item, value)) = items.get_mut(at).zip(new.get(at)) {
                self.path.push(at.to_string());
                self.item(item, was, value);
                self.path.pop();
                at += 1;
            }
        }
        items.extend(new.iter().skip(at).map(new_item));
    }

    /// Gives the comments above and beside a plain key, as whole lines.
    fn remove(&mut self, table: &mut dyn TableLike, key: &str) -> String {
        let above = table.key(key).map_or("", |key| raw(key.leaf_decor().prefix())).to_owned();
        let Some(item) = table.remove(key) else { return String::new() };
        self.detach_comments(&item);
        let beside = item.as_value().map_or("", |value| raw(value.decor().suffix()));
        let comments = above.lines().chain(beside.lines()).map(str::trim).filter(|line| line.starts_with('#'));
        comments.flat_map(|line| [line, "\n"]).collect()
    }

    /// A removed table takes its own comments along, but not those that a blank line parts from it.
    fn detach_comments(&mut self, item: &Item) {
        let tables = item.as_array_of_tables().into_iter().flatten().chain(item.as_table());
        for table in tables {
            if let Some(position) = table.position()
                && let Some((apart, _own)) = raw(table.decor().prefix()).rsplit_once("\n\n")
                && apart.contains('#')
            {
                self.detached_comments.push((position, format!("{apart}\n")));
            }
            for (_, child) in table.iter() {
                self.detach_comments(child);
            }
        }
    }

    /// Parts and events get headers, as in the manual. What lies within them goes on one line.
    fn new_item(&mut self, key: &str, value: &Value) -> Item {
        self.path.push(key.into());
        let is_subscription = self.path.len() <= 4 && self.path.get(2).is_some_and(|key| key == SUBSCRIPTIONS);
        let item = match value {
            Value::Table(children) if self.path.len() <= 2 || is_subscription => {
                let mut table = Table::new();
                table.set_implicit(self.is_container());
                for (key, child) in children {
                    table.insert(key, self.new_item(key, child));
                }
                Item::Table(table)
            }
            Value::List(items) if self.path.len() == 1 && items.iter().all(is_table) => {
                Item::ArrayOfTables(items.iter().map(headed_table).collect::<ArrayOfTables>())
            }
            _ => Item::Value(inline(value)),
        };
        self.path.pop();
        item
    }

    /// Whether the table at hand, like `job`, needs no header of its own while it holds only tables.
    fn is_container(&self) -> bool {
        self.path.len() == 1 || self.path.len() == 3 && self.path[2] == SUBSCRIPTIONS
    }
}

pub fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Text(text) => text.into(),
        // A seed can be too large for a TOML integer, and a scenario reads it as well from text.
        Value::Number(_) => to_json(value, false).parse().unwrap_or_else(|_| to_json(value, false).into()),
        Value::List(items) => items.iter().map(inline).collect::<Array>().into(),
        Value::Table(entries) => entries.iter().map(|(key, it)| (key, inline(it))).collect::<InlineTable>().into(),
    }
}

fn headed_table(value: &Value) -> Table {
    value.entries().iter().map(|(key, value)| (key, inline(value))).collect()
}

fn is_table(value: &Value) -> bool {
    matches!(value, Value::Table(_))
}

/// Whether it is a table that leaves no trace in the text.
fn is_unwritten(item: &Item) -> bool {
    item.as_table().is_some_and(|table| table.is_implicit() && table.is_empty())
}

/// A key cannot be changed where it stands, so all are taken out and put back in order.
fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let keys: Vec<_> = table.iter().filter_map(|(key, _)| table.key(key).cloned()).collect();
    for key in keys {
        let Some(item) = table.remove(key.get()) else { continue };
        let renamed = Key::new(to).with_leaf_decor(key.leaf_decor().clone());
        table.entry_format(if key.get() == from { &renamed } else { &key }).or_insert(item);
    }
}

/// Puts comments after a table's last value.
fn append_comments(table: &mut Table, comments: &str) {
    if comments.is_empty() {
        return;
    }
    let append = |decor: &mut Decor| decor.set_suffix(format!("{}\n{}", raw(decor.suffix()), comments.trim_end()));
    match table.iter_mut().filter_map(|(_, item)| item.as_value_mut()).last() {
        Some(value) => append(value.decor_mut()),
        None => append(table.decor_mut()),
    }
}

/// The position of the first header after this one, and the comments around it.
fn first_table_after(table: &mut Table, position: isize) -> Option<(isize, &mut Decor)> {
    if let Some(own) = table.position().filter(|own| *own > position && !table.is_implicit()) {
        return Some((own, table.decor_mut()));
    }
    let children = table.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    children.filter_map(|child| first_table_after(child, position)).min_by_key(|(at, _)| *at)
}

fn prepend(decor: &mut Decor, comments: &str) {
    decor.set_prefix(format!("{comments}{}", raw(decor.prefix())));
}

pub fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}
