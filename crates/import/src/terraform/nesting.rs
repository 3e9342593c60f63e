//! A scan that refuses, before it is parsed, HCL that would exhaust a small stack or take quadratic time.

/// The parser recurses once for each of these.
const DEEPEST: usize = 24;
/// The parser compares each key of an object with all those before it.
const MOST_KEYS: usize = 2_000;
/// Names are copied at each use.
pub const LONGEST_NAME: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Within<'t> {
    /// Brackets of any kind, or an interpolation.
    Code,
    Quotes,
    Heredoc(&'t str),
}

struct Level<'t> {
    within: Within<'t>,
    /// What nests without brackets: conditionals in code, and directives in a template.
    open: usize,
    keys: usize,
}

/// The offset at which the text goes too far, and how.
pub fn excess(text: &str) -> Option<(usize, String)> {
    let level = |within| Level { within, open: 0, keys: 0 };
    let mut levels = vec![level(Within::Code)];
    let (mut at, mut signs) = (0, 0);
    while let (Some(first), Some(innermost)) = (text[at..].chars().next(), levels.last_mut()) {
        let rest = &text[at..];
        let mut length = first.len_utf8();
        let (mut opens, mut closes) = (None, false);
        match (innermost.within, first) {
            (Within::Code, '#' | '/') if first == '#' || rest.starts_with("//") => {
                length = rest.find('\n').unwrap_or(rest.len())
            }
            (Within::Code, '/') if rest.starts_with("/*") => {
                length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
            }
            (Within::Code, '(' | '[' | '{') => opens = Some(Within::Code),
            (Within::Code, ')' | ']' | '}') | (Within::Quotes, '"') => closes = true,
            (Within::Code, '"') => opens = Some(Within::Quotes),
            (Within::Code, '<') if rest.starts_with("<<") => {
                opens = Some(Within::Heredoc(word(rest[2..].trim_start_matches('-'))))
            }
            (Within::Code, '?') => innermost.open += 1,
            (Within::Code, '=' | '!' | '<' | '>') if rest[1..].starts_with('=') => length = 2,
            (Within::Code, ',') => innermost.open = 0,
            (Within::Code, '=') => (innermost.open, innermost.keys) = (0, innermost.keys + 1),
            (Within::Code, ':') => innermost.keys += 1,
            (Within::Code, _) if first.is_alphabetic() || first == '_' => {
                length = word(rest).len();
                if length > LONGEST_NAME {
                    return Some((at, format!("a name is longer than {LONGEST_NAME} bytes")));
                }
            }
            (Within::Code, _) => {}
            (Within::Quotes, '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            (Within::Heredoc(end), '\n') => closes = word(rest[1..].trim_start_matches([' ', '\t'])) == end,
            _ if rest.starts_with("$${") || rest.starts_with("%%{") => length = 3,
            _ if rest.starts_with("${") || rest.starts_with("%{") => {
                match word(rest[2..].trim_start_matches('~').trim_start()) {
                    "if" | "for" if first == '%' => innermost.open += 1,
                    "endif" | "endfor" if first == '%' => innermost.open = innermost.open.saturating_sub(1),
                    _ => {}
                }
                (opens, length) = (Some(Within::Code), 2);
            }
            _ => {}
        }
        match first {
            '!' | '-' if innermost.within == Within::Code => signs += 1,
            ' ' | '\t' => {}
            _ => signs = 0,
        }
        let keys = innermost.keys;
        if keys > MOST_KEYS && levels.len() > 1 {
            return Some((at, format!("a block or object has more than {MOST_KEYS} keys")));
        }
        if closes && levels.len() > 1 {
            levels.pop();
        }
        levels.extend(opens.map(level));
        if signs + levels.iter().map(|level| 1 + level.open).sum::<usize>() > DEEPEST + 1 {
            return Some((at, format!("blocks and expressions nest more than {DEEPEST} deep")));
        }
        at += length;
    }
    None
}

fn word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | '-'))
        .next()
        .unwrap_or_default()
}
