//! The Serverless Framework's variables: `${self:…}`, `${opt:…, fallback}`, `${file(…):…}` and the rest.

use super::evaluate::Evaluator;
use super::term::{Form, Term, scalar};
use crate::base_name;
use crate::model::Place;
use crate::tree::Node;

pub struct Framework<'a> {
    pub file: &'a str,
    pub root: &'a Node,
    /// The other YAML and JSON files that were given, by name.
    pub others: &'a [(&'a str, Node)],
}

/// What one source of a variable gives.
enum Found {
    Value(Form),
    /// Known to have no value, so the fallback applies. If there is none, this is what it comes to.
    Missing(Form),
}

impl Evaluator<'_> {
    /// A text that is one variable and nothing else takes that variable's type.
    pub fn expand(&self, place: &Place, text: &str) -> Form {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            self.spend(after.len() / 16);
            let Some(end) = outside_braces(after, '}') else { break };
            let inner = &after[..end];
            // `${AWS::Region}` and `${Queue.Arn}` are CloudFormation's.
            let source = inner.trim_start().split([':', '(']).next().unwrap_or_default();
            let is_ours = inner.contains([':', '(']) && source.starts_with(|first: char| first.is_ascii_lowercase());
            if !is_ours {
                parts.extend([Form::literal(before), Form::literal("${")]);
                rest = after;
                continue;
            }
            let value = self.guarded(place, || self.variable(place, inner));
            if inner.len() + "${}".len() == text.len() {
                return value;
            }
            parts.extend([Form::literal(before), value]);
            rest = &after[end + 1..];
        }
        Form::joined(parts.into_iter().chain([Form::literal(rest)]))
    }

    fn variable(&self, place: &Place, mut choices: &str) -> Form {
        loop {
            let comma = outside_braces(choices, ',');
            match (self.choice(place, choices[..comma.unwrap_or(choices.len())].trim()), comma) {
                (Found::Missing(_), Some(comma)) => choices = &choices[comma + 1..],
                (Found::Value(form) | Found::Missing(form), _) => return form,
            }
        }
    }

    fn choice(&self, place: &Place, choice: &str) -> Found {
        let quoted = ['\'', '"'].iter().find_map(|quote| choice.strip_prefix(*quote)?.strip_suffix(*quote));
        match (quoted, &self.framework) {
            (Some(text), _) => Found::Value(self.expand(place, text)),
            _ if scalar(choice).is_some() => Found::Value(Form::Plain(choice.into())),
            _ if choice == "null" => Found::Value(Form::Nothing),
            _ if choice.starts_with("${") => Found::Value(self.expand(place, choice)),
            (_, Some(framework)) => {
                let address = self.expand(place, choice);
                address.text().map_or_else(|| Found::Value(address.clone()), |it| self.look_up(framework, place, it))
            }
            _ => Found::Value(Form::Nothing),
        }
    }

    fn look_up(&self, framework: &Framework<'_>, place: &Place, address: &str) -> Found {
        if let Some((path, keys)) = address.strip_prefix("file(").and_then(|rest| rest.split_once(')')) {
            let path = path.trim_matches(['\'', '"', ' ']).trim_start_matches("./");
            let by_path = framework.others.iter().find(|(name, _)| name.ends_with(&format!("/{path}")));
            let by_name = || framework.others.iter().find(|(name, _)| base_name(name) == base_name(path));
            return match by_path.or_else(by_name) {
                Some((name, root)) => self.follow(name, root, keys.trim_start_matches(':')),
                None => {
                    Found::Value(Form::unknown("", format!("it is in `{path}`, which was not given or is not data")))
                }
            };
        }
        let (source, name) = address.split_once(':').unwrap_or((address, ""));
        let (source, name) = (source.split('(').next().unwrap_or_default().trim(), name.trim());
        let own = |path: &str| self.follow(framework.file, framework.root, path);
        let stage = || self.variable(place, "opt:stage, self:provider.stage, 'dev'");
        let ask =
            || Form::unknown(name, format!("`{source}:{name}` has no value here; give it with --var {name}=VALUE"));
        match (source, name) {
            ("sls", "stage") => Found::Value(stage()),
            ("aws", "region") => Found::Value(self.variable(place, "opt:region, self:provider.region, 'us-east-1'")),
            ("self", "provider.stage") => own(name).or(|| Found::Value(Form::literal("dev"))),
            ("self", _) => own(name),
            ("opt" | "env" | "param" | "aws", _) => match self.given(name) {
                Some(value) => Found::Value(Form::Plain(value.into())),
                None if source == "param" => {
                    let stage = stage();
                    let of = |stage: &str| {
                        own(&format!("params.{stage}.{name}")).or(|| own(&format!("stages.{stage}.params.{name}")))
                    };
                    let Some(stage) = stage.text() else { return Found::Value(stage) };
                    of(stage).or(|| of("default")).or(|| Found::Missing(ask()))
                }
                None => Found::Missing(ask()),
            },
            // A fallback says nothing of what a store holds, and the address may itself be private.
            ("ssm" | "cf" | "s3", _) => {
                Found::Value(Form::unknown("", format!("it is looked up in `{source}` at deployment")))
            }
            _ => Found::Value(Form::unknown("", "it uses a source of variables that is not read")),
        }
    }

    /// Evaluates only the node at `path`. Its siblings may refer back to it, and would look like a cycle.
    fn follow(&self, file: &str, mut node: &Node, path: &str) -> Found {
        let missing = || Found::Missing(Form::unknown("", format!("`{path}` is not defined in {file}")));
        let mut keys = path.split('.').filter(|key| !key.is_empty()).peekable();
        while let Some(key) = keys.next_if(|_| node.text().is_none()) {
            self.spend(node.entries().len());
            let Some(inner) = node.get(key).or_else(|| node.items().get(key.parse::<usize>().ok()?)) else {
                return missing();
            };
            node = inner;
        }
        let term = self.term(file, node);
        let found = keys.try_fold(&term, Term::get).filter(|term| term.form != Form::Nothing);
        found.map_or_else(missing, |term| Found::Value(term.form.clone()))
    }
}

impl Found {
    fn or(self, other: impl FnOnce() -> Found) -> Found {
        if matches!(self, Found::Missing(_)) { other() } else { self }
    }
}

/// The first `wanted` that is in no inner variable, quotes or brackets.
fn outside_braces(text: &str, wanted: char) -> Option<usize> {
    let (mut depth, mut quote) = (0usize, None);
    text.find(|character| {
        match (character, quote) {
            (_, Some(open)) => quote = (character != open).then_some(open),
            _ if character == wanted && depth == 0 => return true,
            ('\'' | '"', _) => quote = Some(character),
            ('{' | '(', _) => depth += 1,
            ('}' | ')', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    })
}
