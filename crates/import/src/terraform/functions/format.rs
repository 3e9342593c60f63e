//! `format` and `formatlist`, for the verbs `%s`, `%d`, `%f`, `%t`, `%q` and `%v`. Others give None: unresolved.

use crate::terraform::budget::{allow_bytes, allow_items};
use crate::terraform::json;
use crate::terraform::value::{EvalResult, HclValue, invalid};

pub fn format(pattern: &str, values: &[HclValue]) -> EvalResult<Option<HclValue>> {
    let (mut text, mut rest, mut values) = (String::new(), pattern, values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        let (flags, after) = after.split_at(after.len() - after.trim_start_matches(is_flag).len());
        let mut after = after.chars();
        let verb = after.next();
        rest = after.as_str();
        if verb == Some('%') {
            text.push('%');
            continue;
        }
        let Some(verb @ ('s' | 'd' | 'f' | 't' | 'q' | 'v')) = verb else { return Ok(None) };
        let Some(value) = values.next() else { return invalid("format() is given too few values") };
        let Some(part) = formatted(flags, verb, value)? else { return Ok(None) };
        text.push_str(&part);
        allow_bytes(text.len())?;
    }
    Ok(Some((text + rest).into()))
}

pub fn format_each(pattern: &str, values: &[HclValue]) -> EvalResult<Option<HclValue>> {
    let mut length = None;
    for value in values {
        if matches!(value, HclValue::List(_) | HclValue::Set(_) | HclValue::Unknown(_)) {
            let items = value.items()?.len();
            if *length.get_or_insert(items) != items {
                return invalid("formatlist() is given lists of different lengths");
            }
        }
    }
    let length = length.unwrap_or(1);
    allow_items(length.saturating_mul(values.len() + pattern.len() / 4))?;
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for at in 0..length {
        let row: Vec<_> = values.iter().map(|value| value.items().map_or(value, |items| &items[at]).clone()).collect();
        let Some(text) = format(pattern, &row)? else { return Ok(None) };
        bytes += text.marked_text()?.len();
        allow_bytes(bytes)?;
        texts.push(text);
    }
    Ok(Some(HclValue::from_iter(texts)))
}

fn is_flag(character: char) -> bool {
    matches!(character, '0'..='9' | '.' | '-')
}

fn formatted(flags: &str, verb: char, value: &HclValue) -> EvalResult<Option<String>> {
    let (width, precision) = flags.split_once('.').unzip();
    let width = width.unwrap_or(flags);
    let small = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u8>().ok().map(usize::from) };
    let (Some(columns), Some(decimals)) = (small(width.trim_start_matches('-')), precision.map_or(Some(6), small))
    else {
        return Ok(None);
    };
    let text = match (verb, value) {
        ('s' | 'd' | 'v', HclValue::Unknown(_) | HclValue::Text(_))
            if flags.is_empty() && value.first_unknown().is_some() =>
        {
            value.marked_text()?.to_string()
        }
        ('f', _) => format!("{:.decimals$}", value.number()?),
        _ if precision.is_some() => return Ok(None),
        ('d', _) => value.whole()?.to_string(),
        ('t', _) => value.flag()?.to_string(),
        ('q', _) => json::encode(&HclValue::Text(value.text()?))?,
        ('v', HclValue::Null | HclValue::List(_) | HclValue::Set(_) | HclValue::Map(_)) => {
            json::encode(value.known()?)?
        }
        _ => value.text()?.to_string(),
    };
    Ok(Some(match width.chars().next() {
        Some('-') => format!("{text:<columns$}"),
        Some('0') if text.starts_with('-') => return Ok(None),
        Some('0') => format!("{text:0>columns$}"),
        _ => format!("{text:>columns$}"),
    }))
}
