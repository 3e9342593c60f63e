//! YAML, and so JSON, as a tree that knows its lines. Aliases are expanded and `<<` is merged, within limits.

use std::collections::{BTreeMap, BTreeSet};

use queuescope_format::Error;
use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use crate::model::Place;

const MOST_DEPTH: usize = 64;
/// What aliases may copy in all, in bytes, roughly.
const MOST_COPIED: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// Counted from 1. For a value in a map, the line of its key.
    pub line: usize,
    pub data: Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    Null,
    /// Unquoted, so it may be a number or a flag.
    Plain(String),
    Quoted(String),
    List(Vec<Node>),
    /// A tag is read as its long form: `!Ref a` is `{Ref: a}`, and `!Sub a` is `{Fn::Sub: a}`.
    Map(Vec<(String, Node)>),
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Empty unless it is a map.
    pub fn entries(&self) -> &[(String, Node)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// Any scalar but null.
    pub fn text(&self) -> Option<&str> {
        if let Data::Plain(text) | Data::Quoted(text) = &self.data { Some(text) } else { None }
    }

    /// Roughly its bytes in memory, and its depth.
    pub fn measure(&self) -> (usize, usize) {
        let children = self.items().iter().map(|item| (0, item));
        let children = children.chain(self.entries().iter().map(|(key, node)| (key.len(), node)));
        children.fold((64 + self.text().map_or(0, str::len), 1), |(bytes, depth), (key, child)| {
            let (more, below) = child.measure();
            (bytes + key + more, depth.max(below + 1))
        })
    }
}

/// A list or map whose end has yet to come.
struct Open {
    is_map: bool,
    line: usize,
    anchor: usize,
    tag: Option<String>,
    children: Vec<Node>,
}

/// Each of the text's documents, in order.
pub fn read(file: &str, text: &str) -> Result<Vec<Node>, Error> {
    let (mut documents, mut open, mut copied) = (Vec::new(), Vec::<Open>::new(), 0);
    let mut anchors = BTreeMap::<usize, Node>::new();
    let joined = text.trim_start().starts_with('{').then(|| join_surrogates(text));
    for step in Parser::new_from_str(joined.as_deref().unwrap_or(text)) {
        let (event, span) = step.map_err(|error| match (Place::new(file, error.marker().line()), error.info()) {
            (place, "recursion limit exceeded") => too_deep(&place),
            (place, cause) => place.error(format!("this is not valid YAML or JSON: {cause}"), None),
        })?;
        let line = span.start.line();
        let place = || Place::new(file, line);
        let mut copy = |node: &Node, depth: usize| {
            let (bytes, below) = node.measure();
            copied += bytes;
            if copied > MOST_COPIED {
                return Err(place().error("YAML aliases expand to more than the limit of 16 MiB", None));
            }
            if depth + below > MOST_DEPTH { Err(too_deep(&place())) } else { Ok(node.clone()) }
        };
        let is_map = matches!(event, Event::MappingStart(..));
        let (node, anchor) = match event {
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                if open.len() >= MOST_DEPTH {
                    return Err(too_deep(&place()));
                }
                open.push(Open { is_map, line, anchor, tag: long_form(tag.as_deref()), children: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { is_map, line, anchor, tag, children }) = open.pop() else { continue };
                if let Some(rest) = split_number(&children).filter(|_| is_map) {
                    return Err(Place::new(file, rest.line).error("a comma splits a number in two here", None));
                }
                let data = if is_map { Data::Map(pair_up(children)) } else { Data::List(children) };
                (tagged(tag, Node { line, data }), anchor)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let plain = style == ScalarStyle::Plain && tag.as_ref().is_none_or(|tag| tag.suffix != "str");
                let data = match &*text {
                    "" | "~" | "null" | "Null" | "NULL" if plain => Data::Null,
                    _ if plain => Data::Plain(text.into()),
                    _ => Data::Quoted(text.into()),
                };
                (tagged(long_form(tag.as_deref()), Node { line, data }), anchor)
            }
            Event::Alias(anchor) => {
                let node =
                    anchors.get(&anchor).ok_or_else(|| place().error("this alias is inside its anchor", None))?;
                (copy(node, open.len())?, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node, 0)?);
        }
        open.last_mut().map_or(&mut documents, |parent| &mut parent.children).push(node);
    }
    Ok(documents)
}

/// JSON spells an emoji as two `\u` escapes, which YAML does not allow.
fn join_surrogates(mut rest: &str) -> String {
    let unit = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut joined = String::new();
    while let Some((before, escape)) = rest.find('\\').map(|at| rest.split_at(at)) {
        let pair = unit(escape, 0).zip(unit(escape, 6)).filter(|(high, _)| (0xD800..0xDC00).contains(high));
        let character = pair.and_then(|(high, low)| char::decode_utf16([high, low]).next()?.ok());
        let (spelt, after) =
            escape.split_at(if character.is_some() { 12 } else { 1 + usize::from(escape.starts_with("\\\\")) });
        joined += before;
        joined += &character.map_or(spelt.into(), String::from);
        rest = after;
    }
    joined + rest
}

fn too_deep(place: &Place) -> Error {
    place.error(format!("maps and lists are nested deeper than the limit of {MOST_DEPTH}"), None)
}

fn long_form(tag: Option<&Tag>) -> Option<String> {
    tag.filter(|tag| tag.handle == "!").map(|tag| match tag.suffix.as_str() {
        name @ ("Ref" | "Condition") => name.into(),
        name => format!("Fn::{name}"),
    })
}

fn tagged(tag: Option<String>, node: Node) -> Node {
    match tag {
        Some(name) => Node { line: node.line, data: Data::Map(vec![(name, node)]) },
        None => node,
    }
}

/// In `{a: 1,5}` the 5 is a key with no value, which would go unnoticed.
fn split_number(children: &[Node]) -> Option<&Node> {
    let is_digits = |node: &Node| matches!(&node.data, Data::Plain(text) if text.bytes().all(|it| it.is_ascii_digit()));
    let is_split =
        |it: &&[Node]| is_digits(&it[1]) && is_digits(&it[2]) && it[1].line == it[2].line && it[3].data == Data::Null;
    children.windows(4).step_by(2).find(is_split).map(|entries| &entries[2])
}

fn pair_up(children: Vec<Node>) -> Vec<(String, Node)> {
    let (mut entries, mut merged, mut children) = (Vec::new(), Vec::new(), children.into_iter());
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match (key.text(), value.data) {
            (Some("<<"), Data::Map(more)) => merged.extend(more),
            (Some("<<"), Data::List(maps)) => merged.extend(maps.iter().flat_map(|map| map.entries().to_vec())),
            (name, data) => entries.push((name.unwrap_or_default().to_owned(), Node { line: key.line, data })),
        }
    }
    if !merged.is_empty() {
        let mut seen: BTreeSet<String> = entries.iter().map(|(name, _)| name.clone()).collect();
        entries.extend(merged.into_iter().filter(|(name, _)| seen.insert(name.clone())));
    }
    entries
}
