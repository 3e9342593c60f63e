//! Reads JSON. The lexer hands numbers over as text, so no floating point is involved.

use hifijson::SliceLexer;
use hifijson::num::LexWrite as _;
use hifijson::str::LexAlloc as _;
use hifijson::token::Lex as _;
use queuescope_core::{Table, Value};

use super::{KeyPosition, error_at, number, syntax_error, too_deep, too_wide};
use crate::error::{Error, Result, quoted};
use crate::limits;

/// Any JSON value. For a scenario, [`crate::Document::parse`] gives better errors.
pub fn from_json(text: &str) -> Result<Value> {
    read(text, 2 * limits::NESTING, None)
}

/// `nesting` is how deep the value may go. With `positions`, it also records where each key is.
pub(crate) fn read(text: &str, nesting: usize, positions: Option<&mut Vec<KeyPosition>>) -> Result<Value> {
    let mut reader = JsonReader { text, lexer: SliceLexer::new(text.as_bytes()), positions };
    let value = reader.value(None, nesting)?;
    match reader.lexer.ws_peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("nothing more")),
    }
}

struct JsonReader<'a> {
    text: &'a str,
    lexer: SliceLexer<'a>,
    positions: Option<&'a mut Vec<KeyPosition>>,
}

impl JsonReader<'_> {
    /// Where the next token starts.
    fn offset(&mut self) -> usize {
        self.lexer.eat_whitespace();
        self.text.len() - self.lexer.as_slice().len()
    }

    fn expected(&mut self, what: &str) -> Error {
        let at = self.offset();
        self.expected_at(at, what)
    }

    fn expected_at(&self, offset: usize, what: &str) -> Error {
        syntax_error(self.text, offset, &format!("invalid JSON: expected {what}"))
    }

    fn take(&mut self, byte: u8) -> bool {
        self.lexer.expect(SliceLexer::ws_peek, byte).is_some()
    }

    /// `own` is the index of the value's position, and `nesting` how much deeper it may go.
    fn value(&mut self, own: Option<usize>, nesting: usize) -> Result<Value> {
        let at = self.offset();
        match self.lexer.ws_peek() {
            Some(b'{' | b'[') if nesting == 0 => Err(error_at(self.text, at, &too_deep())),
            Some(b'{') => self.items(b'}', own, nesting).map(Value::Table),
            Some(b'[') => Ok(Value::List(self.items(b']', own, nesting)?.into_iter().map(|(_, item)| item).collect())),
            Some(b'"') => self.string().map(Value::Text),
            Some(b'0'..=b'9' | b'-') => {
                let (digits, _) = self.lexer.num_string().validated().map_err(|_| self.expected("a digit"))?;
                number(digits).map_err(|cause| error_at(self.text, at, cause))
            }
            _ => match self.lexer.null_or_bool() {
                Some(flag) => Ok(flag.map_or(Value::Null, Value::Bool)),
                None => Err(self.expected_at(at, "a value")),
            },
        }
    }

    fn string(&mut self) -> Result<String> {
        let at = self.offset();
        if !self.take(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let text = self.lexer.str_string();
        text.map(String::from).map_err(|_| self.expected_at(at, "text that closes on its line, with valid \\ escapes"))
    }

    /// A table's entries, or a list's items under their indexes.
    fn items(&mut self, end: u8, parent: Option<usize>, nesting: usize) -> Result<Table> {
        let mut items = Table::new();
        self.lexer.discarded();
        while !self.take(end) {
            if !items.is_empty() && !self.take(b',') {
                return Err(self.expected(if end == b'}' { "`,` or `}`" } else { "`,` or `]`" }));
            }
            let key_at = self.offset();
            let key = if end == b'}' { self.key(&items)? } else { items.len().to_string() };
            let value_at = self.offset();
            let own = self.positions.as_mut().map(|positions| {
                positions.push(KeyPosition { parent, key: key.clone(), key_at, value_at });
                positions.len() - 1
            });
            items.push((key, self.value(own, nesting - 1)?));
        }
        Ok(items)
    }

    fn key(&mut self, earlier: &Table) -> Result<String> {
        let at = self.offset();
        let key = self.string()?;
        if earlier.len() == limits::KEYS_IN_A_TABLE {
            return Err(error_at(self.text, at, &too_wide()));
        }
        if earlier.iter().any(|(other, _)| *other == key) {
            return Err(error_at(self.text, at, &format!("the key {} comes twice", quoted(&key))).hint("Keep one."));
        }
        if self.take(b':') { Ok(key) } else { Err(self.expected("`:`")) }
    }
}
