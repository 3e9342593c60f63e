//! SNS filter policies: reads one, and refuses what SNS would.

use std::net::IpAddr;

use queuescope_core::{Condition, Filter, FilterScope, Test, Value};

use crate::entry::Entry;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::text::{json, to_json};

const OPERATORS: [&str; 8] =
    ["prefix", "suffix", "equals-ignore-case", "wildcard", "cidr", "exists", "numeric", "anything-but"];
const SHAPE_HINT: &str =
    "A filter lists the values that each key may have: {\"item\": [\"laptop\", {\"prefix\": \"tab\"}]}.";
/// SNS-17, SNS-18.
const MOST_KEYS: usize = 5;
const MOST_COMPLEXITY: usize = 150;
const MOST_BYTES: usize = 256 * 1024;
const MOST_STARS: usize = 3;
const MOST_POINTS: usize = 100;
const LARGEST_NUMBER: i128 = 10i128.pow(15);

/// The filter that `policy`, written at `path`, gives a subscription. No policy accepts everything (SNS-11).
pub(super) fn read(policy: Option<&Value>, subscription: &Entry<'_>, path: &str) -> Result<Option<Filter>> {
    let policy = match policy {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::Text(text)) => json::read(text, limits::NESTING, None).map_err(|error| {
            let hint = format!("{} {SHAPE_HINT}", error.suggestion.as_deref().unwrap_or_default());
            Error::at(path, &format!("cannot be read: {}", error.cause)).hint(hint.trim_ascii_start())
        })?,
        Some(table) => table.clone(),
    };
    if !matches!(policy, Value::Table(_)) {
        return Err(Error::at(path, "must be a JSON object").hint(SHAPE_HINT));
    }
    let in_body = subscription.text("filter_scope") == "body";
    let mut reader = PolicyReader { path, in_body, points: 0 };
    if to_json(&policy, false).len() > MOST_BYTES {
        return Err(reader.too_complex("A filter may take up 256 KB."));
    }
    let alternatives = reader.table(&policy, &[], 1)?.alternatives;
    let scope = if in_body { FilterScope::Body } else { FilterScope::Attributes };
    Ok((!policy.entries().is_empty()).then_some(Filter { scope, alternatives }))
}

struct PolicyReader<'a> {
    path: &'a str,
    in_body: bool,
    /// The wildcard complexity so far, as SNS scores it.
    points: usize,
}

/// Part of a policy, with its `$or`s multiplied out.
#[derive(Default)]
struct Expansion {
    alternatives: Vec<Vec<Condition>>,
    complexity: usize,
}

/// SNS-16: anything else under `$or` makes it an ordinary key.
fn is_disjunction(key: &str, value: &Value) -> bool {
    let plain = |(key, _): &(String, Value)| !OPERATORS.contains(&key.as_str());
    let is_policy = |item: &Value| !item.entries().is_empty() && item.entries().iter().all(plain);
    key == "$or" && value.items().len() >= 2 && value.items().iter().all(is_policy)
}

impl PolicyReader<'_> {
    fn table(&mut self, table: &Value, above: &[String], depth: usize) -> Result<Expansion> {
        let mut all = Expansion { alternatives: vec![Vec::new()], complexity: 1 };
        for (key, value) in table.entries() {
            let expansion = self.entry(key, value, above, depth)?;
            all.complexity = all.complexity.saturating_mul(expansion.complexity);
            let mut product = Vec::new();
            for so_far in all.alternatives.iter().filter(|_| all.complexity <= MOST_COMPLEXITY) {
                product.extend(expansion.alternatives.iter().map(|more| [so_far.as_slice(), more].concat()));
            }
            if product.is_empty() || product.iter().any(|conditions| conditions.len() > MOST_KEYS) {
                let limits = "A filter may have 5 keys, and 150 as the product of each list's length and depth.";
                return Err(self.too_complex(limits));
            }
            all.alternatives = product;
        }
        Ok(all)
    }

    fn entry(&mut self, key: &str, value: &Value, above: &[String], depth: usize) -> Result<Expansion> {
        let mut path = above.to_vec();
        // In a body, "a.b" is b within a (SNS-14).
        path.extend(key.split(|character| self.in_body && character == '.').map(String::from));
        match value {
            _ if is_disjunction(key, value) => {
                let mut either = Expansion::default();
                for branch in value.items() {
                    let mut expansion = self.table(branch, above, depth)?;
                    either.alternatives.append(&mut expansion.alternatives);
                    either.complexity += expansion.complexity;
                }
                Ok(either)
            }
            Value::List(entries) if !entries.is_empty() => {
                let any_of = self.tests(key, entries)?;
                Ok(Expansion {
                    alternatives: vec![vec![Condition { path, any_of }]],
                    complexity: entries.len() * depth,
                })
            }
            Value::Table(inner) if !inner.is_empty() && self.in_body => self.table(value, &path, depth + 1),
            // SNS-12
            Value::Table(_) if !self.in_body => Err(self
                .refuse(key, "a table in place of a list")
                .hint("An operator goes inside a list, and only a filter with filter_scope = \"body\" may nest.")),
            // SNS-13
            _ => Err(self.refuse(key, "no list of values")),
        }
    }

    fn tests(&mut self, key: &str, list: &[Value]) -> Result<Vec<Test>> {
        let (mut tests, mut points, mut patterns) = (Vec::new(), 0, 0);
        for item in list {
            let test = match (item, item.entries()) {
                (_, [(operator, operand)]) => operation(operator, operand).map_err(|wanted| {
                    let hint = match wanted {
                        "" => format!("The operators are: {}.", OPERATORS.join(", ")),
                        _ => format!("It takes {wanted}."),
                    };
                    self.refuse(key, &format!("a wrong use of {}", quoted(operator))).hint(&hint)
                })?,
                (Value::Table(_) | Value::List(_), _) => {
                    return Err(self.refuse(key, "neither a value nor an operator"));
                }
                _ => literal(item).ok_or_else(|| self.refuse(key, "a number past a billion or five decimals"))?,
            };
            let worth = points_of(&test, item.get("wildcard").is_some());
            points += worth;
            patterns += usize::from(worth > 0);
            tests.push(test);
        }
        self.points = self.points.saturating_add(points.saturating_mul(patterns));
        if self.points > MOST_POINTS {
            return Err(
                self.too_complex("Wildcards and anything-but may score 100: each key's points times its patterns.")
            );
        }
        Ok(tests)
    }

    fn refuse(&self, key: &str, what: &str) -> Error {
        Error::at(self.path, &format!("has {what} under {}", quoted(key))).hint(SHAPE_HINT)
    }

    fn too_complex(&self, limit: &str) -> Error {
        Error::at(self.path, "is more complex than SNS allows").hint(limit)
    }
}

fn points_of(test: &Test, is_wildcard: bool) -> usize {
    match test {
        Test::AnythingBut(_) => 1,
        Test::Pattern(parts) if is_wildcard => match parts.len() - 1 {
            stars @ (0 | 1) => stars,
            _ => 3,
        },
        _ => 0,
    }
}

fn number(value: &Value) -> Option<i128> {
    let Value::Number(number) = value else { return None };
    Some(number.millionths).filter(|millionths| millionths.abs() <= LARGEST_NUMBER && millionths % 10 == 0)
}

fn literal(value: &Value) -> Option<Test> {
    let is_out_of_range = matches!(value, Value::Number(_)) && number(value).is_none();
    (!is_out_of_range).then(|| Test::Equals(value.clone()))
}

/// SNS-13. An error says what the operator takes, or nothing if there is no such operator.
fn operation(operator: &str, operand: &Value) -> Result<Test, &'static str> {
    let text = || if let Value::Text(text) = operand { Some(text.clone()) } else { None };
    match operator {
        "prefix" => text().map(|text| Test::Pattern(vec![text, String::new()])).ok_or("one text"),
        "suffix" => text().map(|text| Test::Pattern(vec![String::new(), text])).ok_or("one text"),
        "equals-ignore-case" => text().map(Test::EqualsIgnoringCase).ok_or("one text"),
        "wildcard" => text().and_then(|text| wildcard(&text)).ok_or("a text with up to 3 stars, no two together"),
        "cidr" => text().and_then(|text| network(&text)).ok_or("an address with a mask, such as \"10.0.0.0/24\""),
        "exists" => {
            if let Value::Bool(wanted) = operand {
                Ok(Test::Exists(*wanted))
            } else {
                Err("true or false")
            }
        }
        "numeric" => range(operand.items()).ok_or("[\"=\", 5], [\"<\", 5] and the like, or [\">\", 0, \"<=\", 5]"),
        "anything-but" => {
            let plain = |value: &Value| literal(value).filter(|_| matches!(value, Value::Text(_) | Value::Number(_)));
            let excluded = match (operand, operand.entries()) {
                (Value::List(list), _) if !list.is_empty() => list.iter().map(plain).collect(),
                (_, [(inner, operand)]) if matches!(inner.as_str(), "prefix" | "suffix" | "wildcard") => {
                    operation(inner, operand).ok().map(|test| vec![test])
                }
                _ => plain(operand).map(|test| vec![test]),
            };
            excluded.map(Test::AnythingBut).ok_or("a text or number, a list of them, or a prefix, suffix or wildcard")
        }
        _ => Err(""),
    }
}

/// A backslash makes the star or backslash after it an ordinary character.
fn wildcard(text: &str) -> Option<Test> {
    let (mut parts, mut characters) = (vec![String::new()], text.chars());
    while let Some(character) = characters.next() {
        match character {
            '*' if parts.len() > MOST_STARS || (parts.len() > 1 && parts.last()?.is_empty()) => return None,
            '*' => parts.push(String::new()),
            '\\' => parts.last_mut()?.push(characters.next().filter(|next| matches!(next, '*' | '\\'))?),
            _ => parts.last_mut()?.push(character),
        }
    }
    Some(Test::Pattern(parts))
}

fn network(text: &str) -> Option<Test> {
    let (address, bits) = text.split_once('/')?;
    let (address, bits): (IpAddr, u8) = (address.parse().ok()?, bits.parse().ok()?);
    (bits <= if address.is_ipv4() { 32 } else { 128 }).then(|| Test::Network(address, bits, text.into()))
}

fn range(terms: &[Value]) -> Option<Test> {
    let term = |comparison: &Value, bound: &Value| {
        let (Value::Text(comparison), Some(bound)) = (comparison, number(bound)) else { return None };
        Some(match comparison.as_str() {
            "=" => (bound, bound),
            ">" => (bound + 1, i128::MAX),
            ">=" => (bound, i128::MAX),
            "<" => (i128::MIN, bound - 1),
            "<=" => (i128::MIN, bound),
            _ => return None,
        })
    };
    match terms {
        [comparison, bound] => term(comparison, bound).map(|(low, high)| Test::Between(low, high)),
        [above, bottom, below, top] if number(bottom) < number(top) => {
            match (term(above, bottom)?, term(below, top)?) {
                ((low, i128::MAX), (i128::MIN, high)) => Some(Test::Between(low, high)),
                _ => None,
            }
        }
        _ => None,
    }
}
