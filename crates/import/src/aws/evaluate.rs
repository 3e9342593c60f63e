//! CloudFormation's parameters, conditions and intrinsic functions.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use queuescope_format::Error;

use super::term::{Term, TermValue, TextPart};
use super::variables::ServerlessFile;
use crate::Vars;
use crate::model::FileLine;
use crate::yaml::{Data, Node};

/// Of values within values, and references through references.
const MOST_DEPTH: usize = 100;
/// Roughly the bytes that are made or looked through, so that references cannot multiply without end.
const MOST_EFFORT: usize = 128 << 20;

pub struct TemplateEvaluator<'a> {
    pub vars: &'a Vars,
    /// Set for a `serverless.yml`, whose texts may hold variables.
    pub serverless: Option<ServerlessFile<'a>>,
    /// The names that `--var` could give a value to.
    pub variables: RefCell<BTreeSet<String>>,
    /// `Parameters`, `Conditions`, `Mappings` and `Resources`, by section and name.
    declared: BTreeMap<(&'a str, &'a str), &'a Node>,
    file: &'a str,
    depth: Cell<usize>,
    effort: Cell<usize>,
    failure: RefCell<Option<Error>>,
}

impl<'a> TemplateEvaluator<'a> {
    pub fn new(file: &'a str, templates: &[&'a Node], vars: &'a Vars, serverless: Option<ServerlessFile<'a>>) -> Self {
        let sections = templates.iter().flat_map(|template| template.entries());
        let declared: BTreeMap<_, _> = sections
            .flat_map(|(section, all)| all.entries().iter().map(move |(name, node)| ((&**section, &**name), node)))
            .collect();
        let parameters =
            declared.keys().filter(|(section, _)| *section == "Parameters").map(|(_, name)| name.to_string());
        let variables = RefCell::new(parameters.collect());
        Self { vars, serverless, variables, declared, file, depth: 0.into(), effort: 0.into(), failure: None.into() }
    }

    /// Fails if a limit was met on the way.
    pub fn finish(&self) -> Result<(), Error> {
        self.failure.take().map_or(Ok(()), Err)
    }

    pub fn given(&self, name: &str) -> Option<&'a str> {
        self.variables.borrow_mut().insert(name.into());
        self.vars.iter().rev().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn spend(&self, effort: usize) {
        self.effort.set(self.effort.get().saturating_add(effort));
    }

    /// Does one step of the work, unless that would pass a limit.
    pub fn within_limits(&self, place: &FileLine, step: impl FnOnce() -> TermValue) -> TermValue {
        if self.failure.borrow().is_some() {
            return TermValue::Nothing;
        }
        let depth = self.depth.get();
        if depth >= MOST_DEPTH {
            return self.fail(place, "this value refers to itself, or goes through too many others");
        }
        if self.effort.get() >= MOST_EFFORT {
            return self.fail(place, "references expand to more than the limit of 128 MiB");
        }
        self.depth.set(depth + 1);
        let value = step();
        self.depth.set(depth);
        // The parts of a list or map have been charged for already.
        self.spend(if matches!(value, TermValue::List(_) | TermValue::Map(_)) { 64 } else { value.bytes() });
        value
    }

    fn fail(&self, place: &FileLine, cause: &str) -> TermValue {
        self.failure.replace(Some(place.error(cause, None)));
        TermValue::Nothing
    }

    pub fn term(&self, file: &str, node: &Node) -> Term {
        let place = FileLine::new(file, node.line);
        self.spend(file.len());
        let value = self.within_limits(&place, || match &node.data {
            Data::Null => TermValue::Nothing,
            Data::Plain(text) | Data::Quoted(text) if text.contains("{{resolve:") => {
                TermValue::unknown("", "it is looked up at deployment")
            }
            Data::Plain(text) | Data::Quoted(text) if self.serverless.is_some() && text.contains("${") => {
                self.expand(&place, text)
            }
            Data::Plain(text) => TermValue::Plain(text.clone()),
            Data::Quoted(text) => TermValue::literal(text),
            Data::List(items) => {
                let terms = items.iter().map(|item| (item, self.term(file, item)));
                let kept = terms.filter(|(item, term)| term.value != TermValue::Nothing || item.data == Data::Null);
                TermValue::List(kept.map(|(_, term)| term).collect())
            }
            Data::Map(entries) => match &entries[..] {
                [(name, argument)]
                    if name == "Ref" || (name == "Condition" && argument.text().is_some()) || is_function(name) =>
                {
                    self.call(file, name, argument)
                }
                _ => TermValue::Map(
                    entries.iter().map(|(key, node)| (key.clone(), self.entry(file, key, node))).collect(),
                ),
            },
        });
        Term { place, value }
    }

    fn entry(&self, file: &str, key: &str, node: &Node) -> Term {
        self.spend(key.len());
        if is_function(key) {
            Term { place: FileLine::new(file, node.line), value: not_evaluated(key) }
        } else {
            self.term(file, node)
        }
    }

    /// Whether the condition of this name holds, or why that is not known.
    pub fn condition(&self, name: &str) -> Result<bool, String> {
        let node = self.declared.get(&("Conditions", name)).ok_or(format!("the condition `{name}` is not defined"))?;
        truth(&self.term(self.file, node).value)
    }

    fn call(&self, file: &str, name: &str, argument: &Node) -> TermValue {
        // Only the branch that is taken is looked at.
        if let ("Fn::If", [condition, yes, no]) = (name, argument.items()) {
            return match self.condition(condition.text().unwrap_or_default()) {
                Ok(holds) => self.term(file, if holds { yes } else { no }).value,
                Err(reason) => {
                    let (yes, no) = (self.term(file, yes).value, self.term(file, no).value);
                    if yes == no { yes } else { TermValue::unknown("", reason) }
                }
            };
        }
        let argument = self.term(file, argument);
        let unknown_reason = || argument.items().iter().find_map(|item| item.value.unknown_reason());
        let value = self.apply(name, &argument);
        value
            .or_else(|| unknown_reason().map(|reason| TermValue::unknown("", reason)))
            .unwrap_or_else(|| not_evaluated(name))
    }

    fn apply(&self, name: &str, argument: &Term) -> Option<TermValue> {
        let flag = |truth: Result<bool, String>| {
            truth.map_or_else(|why| TermValue::unknown("", why), |it| TermValue::Plain(it.to_string()))
        };
        let list = |term: &'_ Term| if let TermValue::List(items) = &term.value { Some(items.clone()) } else { None };
        Some(match (name, argument.items()) {
            ("Ref", [name]) => self.reference(name.value.text()?),
            ("Fn::GetAtt", [name, ..]) => {
                TermValue::Text(vec![TextPart::Resource(name.value.text()?.split('.').next()?.into())])
            }
            ("Fn::Sub", [text, rest @ ..]) => self.substitute(&text.value, rest.first()),
            ("Fn::Join", [separator, parts]) => {
                let (separator, parts) = (separator.value.text()?, list(parts)?);
                self.spend(separator.len().saturating_mul(parts.len()));
                let parts = parts.into_iter().take_while(|_| self.effort.get() < MOST_EFFORT);
                TermValue::joined(parts.flat_map(|part| [TermValue::literal(separator), part.value]).skip(1))
            }
            ("Fn::Select", [at, items]) => list(items)?.get(at.value.text()?.parse::<usize>().ok()?)?.value.clone(),
            ("Fn::Split", [separator, text]) => self.split(text.value.text()?, separator.value.text()?, &text.place),
            ("Fn::FindInMap", [map, top, second, rest @ ..]) => {
                let mut node = self.declared.get(&("Mappings", map.value.text()?)).copied();
                for key in [top.value.text()?, second.value.text()?] {
                    self.spend(node.map_or(0, |node| node.entries().len()));
                    node = node.and_then(|node| node.get(key));
                }
                match node {
                    Some(node) => self.term(self.file, node).value,
                    None => rest.first()?.get("DefaultValue")?.value.clone(),
                }
            }
            ("Fn::ImportValue", [export]) => {
                TermValue::unknown(&super::endpoints::outline(&export.value), "it is imported from another stack")
            }
            // Every key that takes JSON text also takes the data itself.
            ("Fn::ToJsonString", _) => argument.value.clone(),
            ("Condition", [name]) => flag(self.condition(name.value.text()?)),
            ("Fn::Equals", [left, right]) => {
                let same = |left: &str, right: &str| {
                    left == right || (left.eq_ignore_ascii_case(right) && truth(&TermValue::literal(left)).is_ok())
                };
                flag(Ok(same(left.value.text()?, right.value.text()?)))
            }
            ("Fn::Not", [inner]) => flag(truth(&inner.value).map(|holds| !holds)),
            ("Fn::And" | "Fn::Or", all) => {
                // One true operand decides an Or, and one false operand an And, even if others are unknown.
                let decisive = name == "Fn::Or";
                let truths: Vec<_> = all.iter().map(|it| truth(&it.value)).collect();
                let undecided = || truths.iter().find(|it| it.is_err()).cloned().unwrap_or(Ok(!decisive));
                flag(if truths.contains(&Ok(decisive)) { Ok(decisive) } else { undecided() })
            }
            _ => return None,
        })
    }

    fn split(&self, text: &str, separator: &str, place: &FileLine) -> TermValue {
        let item = |part: &str| Term {
            place: place.clone(),
            value: self.within_limits(place, || TermValue::literal(part.trim())),
        };
        TermValue::List(text.split(separator).map(item).collect())
    }

    fn reference(&self, name: &str) -> TermValue {
        if name == "AWS::NoValue" {
            return TermValue::Nothing;
        }
        let no_value = |why: &str| TermValue::unknown(name, format!("`{name}` {why}; give it with --var {name}=VALUE"));
        let Some(parameter) = self.declared.get(&("Parameters", name)) else {
            // SAM's `Function.Alias`, and `${Queue.Arn}`.
            let id = name.split('.').next().unwrap_or(name);
            if self.declared.contains_key(&("Resources", id))
                || name.contains('.')
                || (self.serverless.is_some() && !name.starts_with("AWS::"))
            {
                return TermValue::Text(vec![TextPart::Resource(id.into())]);
            }
            return self.given(name).map_or_else(|| no_value("has no value here"), TermValue::literal);
        };
        let (kind, place) =
            (parameter.get("Type").and_then(Node::text).unwrap_or(""), FileLine::new(self.file, parameter.line));
        let value = match (self.given(name), parameter.get("Default")) {
            (Some(value), _) => TermValue::literal(value),
            _ if kind.starts_with("AWS::SSM::Parameter::Value") => no_value("is looked up at deployment"),
            _ if parameter.get("NoEcho").and_then(Node::text).is_some_and(|it| it.eq_ignore_ascii_case("true")) => {
                no_value("is marked NoEcho")
            }
            (None, Some(default)) => TermValue::joined([self.term(self.file, default).value]),
            (None, None) => no_value("has no default"),
        };
        match value.text() {
            Some(text) if kind == "CommaDelimitedList" || kind.starts_with("List<") => self.split(text, ",", &place),
            _ => value,
        }
    }

    /// `Fn::Sub`. `own` is its map of variables.
    fn substitute(&self, text: &TermValue, own: Option<&Term>) -> TermValue {
        let mut parts = Vec::new();
        for text_part in text.clone().into_parts() {
            let TextPart::Literal(text) = &text_part else {
                parts.push(TermValue::Text(vec![text_part]));
                continue;
            };
            let mut rest = text.as_str();
            while let Some((before, opened)) = rest.split_once("${")
                && let Some((name, after)) = opened.split_once('}')
            {
                self.spend(own.map_or(0, |own| own.entries().len()));
                let value = self.within_limits(&FileLine::new(self.file, 1), || {
                    match (name.strip_prefix('!'), own.and_then(|own| own.get(name))) {
                        (Some(escaped), _) => TermValue::literal(&format!("${{{escaped}}}")),
                        (None, Some(term)) => TermValue::joined([term.value.clone()]),
                        (None, None) => self.reference(name.trim()),
                    }
                });
                parts.extend([TermValue::literal(before), value]);
                rest = after;
            }
            parts.push(TermValue::literal(rest));
        }
        TermValue::joined(parts)
    }
}

fn is_function(key: &str) -> bool {
    key.starts_with("Fn::")
}

fn not_evaluated(function: &str) -> TermValue {
    TermValue::unknown("", format!("`{function}` could not be worked out"))
}

fn truth(value: &TermValue) -> Result<bool, String> {
    let truth = value.text().and_then(|text| text.to_ascii_lowercase().parse().ok());
    truth.ok_or_else(|| value.unknown_reason().unwrap_or_else(|| "a condition is neither true nor false".into()))
}
