//! A scenario's tree as TOML, laid out as a person would write it.

use queuescope_core::Value;

use super::to_json;
use crate::fields::{EVENT, Kind, Section, TOP};

/// It reads back as the same scenario. TOML has no null, so one inside a message's body or attributes is left out.
pub fn to_toml(tree: &Value) -> String {
    let mut text = String::new();
    write_table(&mut text, "", "", tree, &TOP);
    text.trim_start().into()
}

fn write_table(text: &mut String, heading: &str, path: &str, table: &Value, section: &Section) {
    // A table's own keys must all come before the headings of the tables inside it.
    let (mut lines, mut nested) = (String::new(), String::new());
    for (name, value) in table.entries().iter().filter(|(_, value)| *value != Value::Null) {
        let path = if path.is_empty() { key(name) } else { format!("{path}.{}", key(name)) };
        match section.field(name).map(|field| field.kind) {
            Some(Kind::Named(inner, _)) if all_tables(value.entries().iter().map(|(_, table)| table)) => {
                for (name, table) in value.entries() {
                    let path = format!("{path}.{}", key(name));
                    write_table(&mut nested, &format!("[{path}]"), &path, table, inner);
                }
            }
            Some(Kind::Listed(inner, _)) if heading.is_empty() && all_tables(value.items().iter()) => {
                let heading = format!("[[{path}]]");
                value.items().iter().for_each(|table| write_table(&mut nested, &heading, &path, table, inner));
            }
            Some(Kind::Table(inner)) if all_tables([value].into_iter()) && *inner != EVENT => {
                write_table(&mut nested, &format!("[{path}]"), &path, value, inner);
            }
            // A filter policy may test for null, and may be JSON text.
            Some(Kind::Policy) if has_null(value) => {
                lines += &format!("{} = {}\n", key(name), inline(&to_json(value, false).into()));
            }
            _ => lines += &format!("{} = {}\n", key(name), inline(value)),
        }
    }
    if !lines.is_empty() || nested.is_empty() {
        *text += &format!("\n{heading}\n{lines}");
    }
    *text += &nested;
}

fn all_tables<'a>(mut values: impl ExactSizeIterator<Item = &'a Value>) -> bool {
    values.len() > 0 && values.all(|value| matches!(value, Value::Table(_)))
}

fn has_null(value: &Value) -> bool {
    *value == Value::Null || value.items().iter().chain(value.entries().iter().map(|(_, item)| item)).any(has_null)
}

fn key(name: &str) -> String {
    let bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if bare { name.into() } else { inline(&name.into()) }
}

fn inline(value: &Value) -> String {
    match value {
        Value::List(items) => {
            let items: Vec<_> = items.iter().filter(|item| **item != Value::Null).map(inline).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Table(entries) => {
            let kept = entries.iter().filter(|(_, value)| *value != Value::Null);
            let pairs: Vec<_> = kept.map(|(name, value)| format!("{} = {}", key(name), inline(value))).collect();
            if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
        }
        // JSON's spelling of these is TOML's too.
        _ => to_json(value, false),
    }
}
