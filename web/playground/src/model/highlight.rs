//! Splits a line of TOML into tokens to colour. It takes each line alone, and never drops a character.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Header,
    Text,
    Comment,
}

pub fn tokens(line: &str) -> Vec<(Token, &str)> {
    let base = if header(line).is_some() { Token::Header } else { Token::Plain };
    let (mut tokens, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '#' => (Token::Comment, rest.len()),
            '"' | '\'' => (Token::Text, quoted_length(rest, first)),
            _ => (base, rest.find(['#', '"', '\'']).unwrap_or(rest.len())),
        };
        let (text, after) = rest.split_at(length);
        tokens.push((token, text));
        rest = after;
    }
    tokens
}

/// The path in a line such as `[job.search]`.
pub fn header(line: &str) -> Option<&str> {
    let inside = line.trim_start().strip_prefix('[')?.trim_start_matches('[');
    let (path, _) = inside.split_once(']')?;
    Some(path.trim())
}

/// In bytes, of the string that `text` starts with, quotes included. One that is not closed takes the rest.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (offset, character) in text.char_indices().skip(1) {
        if character == quote && !escaped {
            return offset + 1;
        }
        escaped = character == '\\' && quote == '"' && !escaped;
    }
    text.len()
}
