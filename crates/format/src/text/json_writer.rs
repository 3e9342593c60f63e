//! Writes a tree as JSON, with exact decimals, and with anything that could steer a terminal escaped.

use queuescope_core::Value;

use crate::quantity::decimal;
use crate::words;

/// The value as JSON, with keys in their order; `pretty` indents it.
pub fn to_json(value: &Value, pretty: bool) -> String {
    let mut writer = JsonWriter { out: String::new(), pretty, depth: 0 };
    writer.value(value);
    writer.out
}

struct JsonWriter {
    out: String,
    pretty: bool,
    depth: usize,
}

impl JsonWriter {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Bool(flag) => self.out.push_str(if *flag { "true" } else { "false" }),
            Value::Number(number) => self.out.push_str(&decimal(number.millionths)),
            Value::Text(text) => self.text(text),
            Value::List(items) => self.sequence('[', items, ']', Self::value),
            Value::Table(entries) => self.sequence('{', entries, '}', Self::entry),
        }
    }

    fn entry(&mut self, (key, value): &(String, Value)) {
        self.text(key);
        self.out.push_str(if self.pretty { ": " } else { ":" });
        self.value(value);
    }

    fn sequence<T>(&mut self, open: char, items: &[T], close: char, write_item: fn(&mut Self, &T)) {
        self.out.push(open);
        self.depth += 1;
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.out.push(',');
            }
            self.new_line();
            write_item(self, item);
        }
        self.depth -= 1;
        if !items.is_empty() {
            self.new_line();
        }
        self.out.push(close);
    }

    fn new_line(&mut self) {
        if self.pretty {
            self.out.push('\n');
            self.out.push_str(&"  ".repeat(self.depth));
        }
    }

    fn text(&mut self, text: &str) {
        self.out.push('"');
        for character in text.chars() {
            match character {
                '"' => self.out.push_str("\\\""),
                '\\' => self.out.push_str("\\\\"),
                '\n' => self.out.push_str("\\n"),
                _ if words::is_control_or_bidi(character) => self.out.push_str(&words::escaped(character)),
                _ => self.out.push(character),
            }
        }
        self.out.push('"');
    }
}
