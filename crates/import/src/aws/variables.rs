//! The Serverless Framework's variables: `${self:…}`, `${opt:…, fallback}`, `${file(…):…}` and the rest.

use super::evaluate::TemplateEvaluator;
use super::term::{Term, TermValue, scalar};
use crate::base_name;
use crate::model::FileLine;
use crate::yaml::Node;

pub struct ServerlessFile<'a> {
    pub file: &'a str,
    pub root: &'a Node,
    /// The other YAML and JSON files that were given, by name.
    pub others: &'a [(&'a str, Node)],
}

/// What one source of a variable gives.
enum Lookup {
    Value(TermValue),
    /// Known to have no value, so the fallback applies. If there is none, this is what it comes to.
    Missing(TermValue),
}

impl TemplateEvaluator<'_> {
    /// A text that is one variable and nothing else takes that variable's type.
    pub fn expand(&self, place: &FileLine, text: &str) -> TermValue {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            self.spend(after.len() / 16);
            let Some(end) = outside_braces(after, '}') else { break };
            let inner = &after[..end];
            // `${AWS::Region}` and `${Queue.Arn}` are CloudFormation's.
            let source = inner.trim_start().split([':', '(']).next().unwrap_or_default();
            let is_ours = inner.contains([':', '(']) && source.starts_with(|first: char| first.is_ascii_lowercase());
            if !is_ours {
                parts.extend([TermValue::literal(before), TermValue::literal("${")]);
                rest = after;
                continue;
            }
            let value = self.within_limits(place, || self.variable(place, inner));
            if inner.len() + "${}".len() == text.len() {
                return value;
            }
            parts.extend([TermValue::literal(before), value]);
            rest = &after[end + 1..];
        }
        TermValue::joined(parts.into_iter().chain([TermValue::literal(rest)]))
    }

    fn variable(&self, place: &FileLine, mut choices: &str) -> TermValue {
        loop {
            let comma = outside_braces(choices, ',');
            match (self.choice(place, choices[..comma.unwrap_or(choices.len())].trim()), comma) {
                (Lookup::Missing(_), Some(comma)) => choices = &choices[comma + 1..],
                (Lookup::Value(value) | Lookup::Missing(value), _) => return value,
            }
        }
    }

    fn choice(&self, place: &FileLine, choice: &str) -> Lookup {
        let quoted = ['\'', '"'].iter().find_map(|quote| choice.strip_prefix(*quote)?.strip_suffix(*quote));
        match (quoted, &self.serverless) {
            (Some(text), _) => Lookup::Value(self.expand(place, text)),
            _ if scalar(choice).is_some() => Lookup::Value(TermValue::Plain(choice.into())),
            _ if choice == "null" => Lookup::Value(TermValue::Nothing),
            _ if choice.starts_with("${") => Lookup::Value(self.expand(place, choice)),
            (_, Some(serverless)) => {
                let address = self.expand(place, choice);
                address.text().map_or_else(|| Lookup::Value(address.clone()), |it| self.look_up(serverless, place, it))
            }
            _ => Lookup::Value(TermValue::Nothing),
        }
    }

    fn look_up(&self, serverless: &ServerlessFile<'_>, place: &FileLine, address: &str) -> Lookup {
        if let Some((path, keys)) = address.strip_prefix("file(").and_then(|rest| rest.split_once(')')) {
            let path = path.trim_matches(['\'', '"', ' ']).trim_start_matches("./");
            let by_path = serverless.others.iter().find(|(name, _)| name.ends_with(&format!("/{path}")));
            let by_name = || serverless.others.iter().find(|(name, _)| base_name(name) == base_name(path));
            return match by_path.or_else(by_name) {
                Some((name, root)) => self.resolve(name, root, keys.trim_start_matches(':')),
                None => Lookup::Value(TermValue::unknown(
                    "",
                    format!("it is in `{path}`, which was not given or is not data"),
                )),
            };
        }
        let (source, name) = address.split_once(':').unwrap_or((address, ""));
        let (source, name) = (source.split('(').next().unwrap_or_default().trim(), name.trim());
        let own = |path: &str| self.resolve(serverless.file, serverless.root, path);
        let stage = || self.variable(place, "opt:stage, self:provider.stage, 'dev'");
        let ask = || {
            TermValue::unknown(name, format!("`{source}:{name}` has no value here; give it with --var {name}=VALUE"))
        };
        match (source, name) {
            ("sls", "stage") => Lookup::Value(stage()),
            ("aws", "region") => Lookup::Value(self.variable(place, "opt:region, self:provider.region, 'us-east-1'")),
            ("self", "provider.stage") => own(name).or(|| Lookup::Value(TermValue::literal("dev"))),
            ("self", _) => own(name),
            ("opt" | "env" | "param" | "aws", _) => match self.given(name) {
                Some(value) => Lookup::Value(TermValue::Plain(value.into())),
                None if source == "param" => {
                    let stage = stage();
                    let of = |stage: &str| {
                        own(&format!("params.{stage}.{name}")).or(|| own(&format!("stages.{stage}.params.{name}")))
                    };
                    let Some(stage) = stage.text() else { return Lookup::Value(stage) };
                    of(stage).or(|| of("default")).or(|| Lookup::Missing(ask()))
                }
                None => Lookup::Missing(ask()),
            },
            // A fallback says nothing of what a store holds, and the address may itself be private.
            ("ssm" | "cf" | "s3", _) => {
                Lookup::Value(TermValue::unknown("", format!("it is looked up in `{source}` at deployment")))
            }
            _ => Lookup::Value(TermValue::unknown("", "it uses a source of variables that is not read")),
        }
    }

    /// Evaluates only the node at `path`. Its siblings may refer back to it, and would look like a cycle.
    fn resolve(&self, file: &str, mut node: &Node, path: &str) -> Lookup {
        let missing = || Lookup::Missing(TermValue::unknown("", format!("`{path}` is not defined in {file}")));
        let mut keys = path.split('.').filter(|key| !key.is_empty()).peekable();
        while let Some(key) = keys.next_if(|_| node.text().is_none()) {
            self.spend(node.entries().len());
            let Some(inner) = node.get(key).or_else(|| node.items().get(key.parse::<usize>().ok()?)) else {
                return missing();
            };
            node = inner;
        }
        let term = self.term(file, node);
        let found = keys.try_fold(&term, Term::get).filter(|term| term.value != TermValue::Nothing);
        found.map_or_else(missing, |term| Lookup::Value(term.value.clone()))
    }
}

impl Lookup {
    fn or(self, other: impl FnOnce() -> Lookup) -> Lookup {
        if matches!(self, Lookup::Missing(_)) { other() } else { self }
    }
}

/// The first `wanted` that is in no inner variable, quotes or brackets.
fn outside_braces(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0usize;
    let mut open_quote = None;
    for (at, character) in text.char_indices() {
        match character {
            _ if open_quote == Some(character) => open_quote = None,
            _ if open_quote.is_some() => {}
            _ if character == wanted && depth == 0 => return Some(at),
            '\'' | '"' => open_quote = Some(character),
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
