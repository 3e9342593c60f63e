//! Java's `.properties` syntax, with Spring's `#---` between documents.

use super::{Properties, Property};
use crate::File;
use crate::model::FileLine;

const SPACE: [char; 3] = [' ', '\t', '\u{C}'];

pub fn read(file: &File) -> Vec<Properties> {
    let (mut documents, mut entries) = (Vec::new(), Vec::new());
    let mut lines = file.text.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        if matches!(line.trim_end(), "#---" | "!---") {
            documents.push(std::mem::take(&mut entries));
        }
        let mut part = line.trim_start_matches(SPACE);
        if part.is_empty() || part.starts_with(['#', '!']) {
            continue;
        }
        let mut whole = String::new();
        // An odd number of backslashes at the end continues the line.
        while (part.len() - part.trim_end_matches('\\').len()) % 2 == 1 {
            whole.push_str(&part[..part.len() - 1]);
            part = lines.next().map_or("", |(next, _)| next.trim_start_matches(SPACE));
        }
        whole.push_str(part);
        let (key, value) = split(&whole);
        entries.push(Property { key: unescape(key), value: unescape(value), place: FileLine::new(&file.name, number) });
    }
    documents.push(entries);
    documents
}

/// The key ends at the first `=`, `:` or space that has no backslash before it.
fn split(line: &str) -> (&str, &str) {
    let mut escaped = false;
    let end = line.find(|character| {
        let ends = !escaped && (matches!(character, '=' | ':') || SPACE.contains(&character));
        escaped = character == '\\' && !escaped;
        ends
    });
    let (key, rest) = line.split_at(end.unwrap_or(line.len()));
    let rest = rest.trim_start_matches(SPACE);
    (key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(SPACE))
}

fn unescape(text: &str) -> String {
    let (mut units, mut characters) = (Vec::new(), text.chars());
    while let Some(character) = characters.next() {
        let plain = match (character == '\\').then(|| characters.next()).flatten() {
            Some('u') => {
                let digits: String = characters.by_ref().take(4).collect();
                units.push(u16::from_str_radix(&digits, 16).unwrap_or(0xFFFD));
                continue;
            }
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\u{C}',
            escaped => escaped.unwrap_or(character),
        };
        units.extend_from_slice(plain.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}
