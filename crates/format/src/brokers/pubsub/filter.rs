//! Reads Pub/Sub's filter language (PUB-17, PUB-18).

use queuescope_core::{AttributeFilter, AttributeTest};

use crate::error::{Error, Result};
use crate::text::slip_in;

/// This also bounds how deep the parser can go.
const LONGEST: usize = 256;

pub(super) fn read(text: &str, path: &str) -> Result<Option<AttributeFilter>> {
    if text.len() > LONGEST {
        return Err(Error::at(path, "is longer than the 256 bytes that Pub/Sub allows").hint("Try hasPrefix."));
    }
    if text.trim_ascii().is_empty() {
        return Ok(None);
    }
    let mut parser = Parser { rest: text };
    let test = parser.expression().and_then(|test| parser.end().map(|()| test)).map_err(|wanted| {
        let column = text.chars().count() - parser.rest.chars().count() + 1;
        let typing_hint = parser.rest.chars().next().and_then(|next| slip_in(next.encode_utf8(&mut [0; 4])));
        Error::at(path, &format!("needs {wanted} at character {column}"))
            .hint(typing_hint.unwrap_or("Write it like attributes.item = \"laptop\" AND NOT attributes:gift."))
    })?;
    Ok(Some(AttributeFilter { text: text.into(), test }))
}

/// An error says what should have come at `rest`.
type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed<AttributeTest> {
        let first = self.term()?;
        let all = match self.peek_word() {
            "AND" => true,
            "OR" => false,
            _ => return Ok(first),
        };
        let mut terms = vec![first];
        while let operator @ ("AND" | "OR") = self.peek_word() {
            if all != (operator == "AND") {
                return Err("parentheses to mix AND with OR");
            }
            self.take(operator);
            terms.push(self.term()?);
        }
        Ok(if all { AttributeTest::All(terms) } else { AttributeTest::Any(terms) })
    }

    fn term(&mut self) -> Parsed<AttributeTest> {
        if self.take("-") || (self.peek_word() == "NOT" && self.take("NOT")) {
            return Ok(AttributeTest::Not(self.term()?.into()));
        }
        let test = if self.take("(") {
            self.expression()?
        } else if self.take("hasPrefix") {
            ["(", "attributes", "."].into_iter().try_for_each(|token| self.expect(token))?;
            let key = self.key()?;
            self.expect(",")?;
            AttributeTest::HasPrefix(key, self.string()?)
        } else {
            return self.comparison();
        };
        self.expect(")").map(|()| test)
    }

    fn comparison(&mut self) -> Parsed<AttributeTest> {
        self.expect("attributes")?;
        if self.take(":") {
            return self.key().map(AttributeTest::Has);
        }
        self.expect(".")?;
        let (key, negated) = (self.key()?, self.take("!="));
        if !negated && !self.take("=") {
            return Err("= or !=");
        }
        let test = AttributeTest::Equals(key, self.string()?);
        Ok(if negated { AttributeTest::Not(test.into()) } else { test })
    }

    fn key(&mut self) -> Parsed<String> {
        match self.peek_word() {
            "" => self.string().map_err(|_| "an attribute's name"),
            word => {
                self.take(word);
                Ok(word.into())
            }
        }
    }

    fn string(&mut self) -> Parsed<String> {
        if !self.take("\"") {
            return Err("a text in straight double quotes");
        }
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        loop {
            self.rest = characters.as_str();
            match characters.next().ok_or("a closing quote")? {
                '"' => break,
                '\\' => text.push(escape(&mut characters).ok_or("an escape such as \\\" or \\u00e9")?),
                plain => text.push(plain),
            }
        }
        self.rest = characters.as_str();
        Ok(text)
    }

    fn peek_word(&mut self) -> &'a str {
        self.rest = self.rest.trim_ascii_start();
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        self.rest.get(..length).unwrap_or_default()
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.take(token) { Ok(()) } else { Err(token) }
    }

    fn end(&mut self) -> Parsed<()> {
        self.rest = self.rest.trim_ascii_start();
        if self.rest.is_empty() { Ok(()) } else { Err("AND or OR, in capitals,") }
    }
}

/// What follows a backslash.
fn escape(characters: &mut std::str::Chars<'_>) -> Option<char> {
    let (radix, digits, start) = match characters.next()? {
        'n' => return Some('\n'),
        't' => return Some('\t'),
        'r' => return Some('\r'),
        same @ ('"' | '\'' | '\\') => return Some(same),
        'x' => (16, 2, 0),
        'u' => (16, 4, 0),
        'U' => (16, 8, 0),
        octal => (8, 2, octal.to_digit(4)?),
    };
    let mut code = start;
    for _ in 0..digits {
        code = code * radix + characters.next()?.to_digit(radix)?;
    }
    char::from_u32(code)
}
