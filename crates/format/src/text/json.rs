//! JSON in and out. The lexer hands numbers over as text, so no floating point is involved.

use hifijson::SliceLexer;
use hifijson::num::LexWrite as _;
use hifijson::str::LexAlloc as _;
use hifijson::token::Lex as _;
use queuescope_core::{Table, Value};

use super::{Mark, limit_error, number, syntax_error, too_deep, too_wide};
use crate::error::{Checked, Error, quoted};
use crate::quantity::decimal;
use crate::{limits, words};

/// Any JSON value. For a scenario, [`crate::Document::parse`] gives better errors.
pub fn from_json(text: &str) -> Result<Value, Error> {
    read(text, 2 * limits::NESTING, None).map_err(|error| *error)
}

pub(crate) fn read(text: &str, nesting: usize, marks: Option<&mut Vec<Mark>>) -> Checked<Value> {
    let mut reader = Reader { text, lexer: SliceLexer::new(text.as_bytes()), marks };
    let value = reader.value(0, nesting)?;
    match reader.lexer.ws_peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("nothing more")),
    }
}

struct Reader<'a> {
    text: &'a str,
    lexer: SliceLexer<'a>,
    marks: Option<&'a mut Vec<Mark>>,
}

impl Reader<'_> {
    /// Where the next token starts.
    fn offset(&mut self) -> usize {
        self.lexer.eat_whitespace();
        self.text.len() - self.lexer.as_slice().len()
    }

    fn expected(&mut self, what: &str) -> Box<Error> {
        let at = self.offset();
        self.expected_at(at, what)
    }

    fn expected_at(&self, offset: usize, what: &str) -> Box<Error> {
        syntax_error(self.text, offset, &format!("invalid JSON: expected {what}"))
    }

    fn take(&mut self, byte: u8) -> bool {
        self.lexer.expect(SliceLexer::ws_peek, byte).is_some()
    }

    fn value(&mut self, mark: usize, nesting: usize) -> Checked<Value> {
        let at = self.offset();
        match self.lexer.ws_peek() {
            Some(b'{' | b'[') if nesting == 0 => Err(limit_error(self.text, at, &too_deep())),
            Some(b'{') => self.items(b'}', mark, nesting).map(Value::Table),
            Some(b'[') => Ok(Value::List(self.items(b']', mark, nesting)?.into_iter().map(|(_, item)| item).collect())),
            Some(b'"') => self.string().map(Value::Text),
            Some(b'0'..=b'9' | b'-') => {
                let (digits, _) = self.lexer.num_string().validated().map_err(|_| self.expected("a digit"))?;
                number(digits).map_err(|cause| limit_error(self.text, at, cause))
            }
            _ => match self.lexer.null_or_bool() {
                Some(flag) => Ok(flag.map_or(Value::Null, Value::Bool)),
                None => Err(self.expected_at(at, "a value")),
            },
        }
    }

    fn string(&mut self) -> Checked<String> {
        let at = self.offset();
        if !self.take(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let text = self.lexer.str_string();
        text.map(String::from).map_err(|_| self.expected_at(at, "text that closes on its line, with valid \\ escapes"))
    }

    /// A table's entries, or a list's items under their indexes.
    fn items(&mut self, end: u8, parent: usize, nesting: usize) -> Checked<Table> {
        let mut items = Table::new();
        self.lexer.discarded();
        while !self.take(end) {
            if !items.is_empty() && !self.take(b',') {
                return Err(self.expected(if end == b'}' { "`,` or `}`" } else { "`,` or `]`" }));
            }
            let key_at = self.offset();
            let key = if end == b'}' { self.key(&items)? } else { items.len().to_string() };
            let value_at = self.offset();
            let mark = self.marks.as_mut().map_or(0, |marks| {
                marks.push(Mark { parent, key: key.clone(), key_at, value_at });
                marks.len()
            });
            items.push((key, self.value(mark, nesting - 1)?));
        }
        Ok(items)
    }

    fn key(&mut self, earlier: &Table) -> Checked<String> {
        let at = self.offset();
        let key = self.string()?;
        if earlier.len() == limits::KEYS_IN_A_TABLE {
            return Err(limit_error(self.text, at, &too_wide()));
        }
        if earlier.iter().any(|(other, _)| *other == key) {
            return Err(limit_error(self.text, at, &format!("the key {} comes twice", quoted(&key))).hint("Keep one."));
        }
        if self.take(b':') { Ok(key) } else { Err(self.expected("`:`")) }
    }
}

/// The value as JSON, with keys in their order; `pretty` indents it.
pub fn to_json(value: &Value, pretty: bool) -> String {
    let mut out = String::new();
    write(&mut out, value, pretty.then_some(0));
    out
}

fn write(out: &mut String, value: &Value, depth: Option<usize>) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => out.push_str(&decimal(number.millionths)),
        Value::Text(text) => write_text(out, text),
        Value::List(items) => write_items(out, ['[', ']'], &mut items.iter().map(|item| (None, item)), depth),
        Value::Table(entries) => {
            write_items(out, ['{', '}'], &mut entries.iter().map(|(key, item)| (Some(key.as_str()), item)), depth);
        }
    }
}

type Items<'a> = dyn Iterator<Item = (Option<&'a str>, &'a Value)> + 'a;

fn write_items(out: &mut String, [open, close]: [char; 2], items: &mut Items<'_>, depth: Option<usize>) {
    let new_line = |out: &mut String, depth: Option<usize>| {
        if let Some(depth) = depth {
            out.push('\n');
            out.push_str(&"  ".repeat(depth));
        }
    };
    let (inner, mut empty) = (depth.map(|depth| depth + 1), true);
    out.push(open);
    for (key, item) in items {
        if !std::mem::take(&mut empty) {
            out.push(',');
        }
        new_line(out, inner);
        if let Some(key) = key {
            write_text(out, key);
            out.push_str(if depth.is_some() { ": " } else { ":" });
        }
        write(out, item, inner);
    }
    new_line(out, depth.filter(|_| !empty));
    out.push(close);
}

fn write_text(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            _ if words::steers(character) => out.push_str(&words::escaped(character)),
            _ => out.push(character),
        }
    }
    out.push('"');
}
