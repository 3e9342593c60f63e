//! Splits a line of TOML into pieces to colour. It takes each line alone, and never drops a character.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Header,
    Text,
    Comment,
}

pub fn pieces(line: &str) -> Vec<(Token, &str)> {
    let base = if header(line).is_some() { Token::Header } else { Token::Plain };
    let (mut pieces, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '#' => (Token::Comment, rest.len()),
            '"' | '\'' => (Token::Text, quoted_length(rest, first)),
            _ => (base, rest.find(['#', '"', '\'']).unwrap_or(rest.len())),
        };
        let (piece, after) = rest.split_at(length);
        pieces.push((token, piece));
        rest = after;
    }
    pieces
}

/// The path in a line such as `[sqs.orders]`.
pub fn header(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('[')?.trim_start_matches('[').split_once(']')?.0.trim())
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let end = text.char_indices().skip(1).find(|(_, character)| {
        let closes = *character == quote && !escaped;
        escaped = *character == '\\' && quote == '"' && !escaped;
        closes
    });
    end.map_or(text.len(), |(at, _)| at + 1)
}
