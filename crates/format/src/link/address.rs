//! The text around a link's data: the page's address, and whatever a chat or mail client added.

use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};

/// Whether the text is meant as a link, whole or not, rather than as a file's name or a scenario.
pub fn is_link(text: &str) -> bool {
    let names_a_file = |data: &str| data.contains(['.', '/', '\\']) || matches!(data, "toml" | "json");
    web_address(text.trim_start_matches(is_wrapping)).is_some()
        || versioned(&fragment(text)).is_some_and(|(_, data)| text.contains('#') || !names_a_file(data))
}

/// `base#fragment`. The base must be an http(s) or a relative URL, so that the link can run no script.
pub fn with_base(base: &str, fragment: &str) -> Result<String> {
    let needs_encoding =
        |character: char| character.is_whitespace() || character.is_control() || "<>\"\\".contains(character);
    let has_scheme = base.split(['/', '?']).next().is_some_and(|start| start.contains(':'));
    let fault = match web_address(base) {
        _ if base.contains('#') => "already has a `#`",
        _ if base.contains(needs_encoding) => "has a space or another character that a URL must percent-encode",
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '?']) => "has no host",
        None if has_scheme => "is neither an http(s) URL nor a relative one",
        _ => return Ok(format!("{base}#{fragment}")),
    };
    let suggestion = "Give the address of a page, such as https://example.org/queuescope/embed.html.";
    Err(Error::new(format!("the base `{base}` {fault}"), Some(suggestion.into())))
}

/// The `v1.DATA` after `#`, without what clients add. None of that can be data, and the checksum vouches for the rest.
pub(super) fn fragment(link: &str) -> String {
    let whole = whole_fragment(link);
    let data = decode(whole.split('&').next().unwrap_or_default());
    trim_end(data.trim_start_matches(is_wrapping)).split(is_gap).collect()
}

/// The names and values that follow the data, decoded as a query's are.
pub(super) fn options(link: &str) -> Vec<(String, String)> {
    let whole = whole_fragment(link);
    let read = |option: &str| {
        let option = option.strip_prefix("amp;").unwrap_or(option);
        // Spaces and punctuation can be part of a setting.
        let option: String =
            if option.starts_with("set=") { option.into() } else { trim_end(option).split(is_gap).collect() };
        let (name, value) = option.split_once('=').unwrap_or((&option, ""));
        (!option.is_empty()).then(|| (name.into(), decode(&value.replace('+', " "))))
    };
    whole.split('&').skip(1).filter_map(read).collect()
}

/// All that follows `#`. It is decoded only if a client has encoded the separators too.
fn whole_fragment(link: &str) -> String {
    let after_hash = |text: &str| text.rsplit('#').next().unwrap_or_default().to_owned();
    let fragment = after_hash(link);
    let is_plain =
        fragment.contains('&') && (link.contains('#') || versioned(link.trim_start_matches(is_wrapping)).is_some());
    if is_plain { fragment } else { after_hash(&decode(link)) }
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn trim_end(text: &str) -> &str {
    text.trim_end_matches(|character| is_wrapping(character) || ".,;:!?=".contains(character))
}

/// The version and the data of `v1.DATA`.
pub(super) fn versioned(fragment: &str) -> Option<(&str, &str)> {
    let rest = fragment.strip_prefix('v')?;
    let (version, data) = rest.split_once('.').unwrap_or((rest, ""));
    let is_number = (1..=9).contains(&version.len()) && version.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some((version, data))
}

/// What follows `http://` or `https://`.
fn web_address(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://")?;
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(rest)
}

/// Where a client broke a long line, or allowed it to break.
fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{AD}' | '\u{200B}')
}

fn is_wrapping(character: char) -> bool {
    is_gap(character) || "<>()[]\"'`“”‘’".contains(character)
}
