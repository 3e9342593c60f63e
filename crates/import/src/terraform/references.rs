//! References: `var.x`, `local.x` and resources, and the attributes, indices and splats that follow them.

use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, Traversal, TraversalOperator};

use super::evaluate::{Evaluator, Scope};
use super::instances::IDENTIFIERS;
use super::links::kind_of;
use super::value::{EvalError, EvalResult, HclValue, Identifies, UnknownValue, invalid};

type Steps = [Decorated<TraversalOperator>];

impl Evaluator<'_> {
    /// Computes what has this address once, and refuses a cycle.
    pub fn memoized(&mut self, address: String, compute: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        match self.memo.get(&address) {
            Some(Some(result)) => return result.clone(),
            Some(None) => return Err(EvalError::Refused(format!("{address} depends on itself"))),
            None => {}
        }
        self.budget.enter()?;
        self.memo.insert(address.clone(), None);
        let result = compute(self);
        self.budget.leave();
        self.memo.insert(address, Some(result.clone()));
        result
    }

    pub fn traversal(&mut self, traversal: &Traversal, scope: &Scope) -> EvalResult {
        let steps = traversal.operators.as_slice();
        let (start, steps) = match (&traversal.expr, steps.first().and_then(attribute_name)) {
            (Expression::Variable(root), Some(name)) if scope.get(root.as_str()).is_none() => {
                if root.as_str() == "data" {
                    let label = steps.get(1).and_then(attribute_name).unwrap_or_default();
                    let why = format!("data.{name}.{label} is looked up when it is deployed");
                    (self.elsewhere(name, label, why), steps.get(2..).unwrap_or_default())
                } else {
                    (self.named(root.as_str(), name)?, &steps[1..])
                }
            }
            (start, _) => (self.evaluate(start, scope)?, steps),
        };
        self.follow(start, steps, scope)
    }

    pub fn named(&mut self, root: &str, name: &str) -> EvalResult {
        let address = format!("{root}.{name}");
        self.memoized(address.clone(), |this| match root {
            "var" => this.variable(name),
            "local" if this.module.locals.contains_key(name) => this.local(name),
            "module" => Ok(this.new_unknown(format!("{address} is a module, which is not read"))),
            "path" | "terraform" => Ok(this.new_unknown(format!("{address} depends on where Terraform runs"))),
            "each" | "count" | "self" => invalid(format!("{address} has no meaning here")),
            _ => match this.module.resource(root, name) {
                Some(resource) => this.expand(resource),
                None => Ok(this.elsewhere(root, name, format!("{address} is not in these files"))),
            },
        })
    }

    /// A local that fails is a failure of its own, which a `try` around its use does not catch.
    fn local(&mut self, name: &str) -> EvalResult {
        match self.evaluate(self.module.locals[name], &Scope::default()) {
            Err(EvalError::Invalid(why)) => Ok(self.new_unknown(format!("in local.{name}, {why}"))),
            other => other,
        }
    }

    fn elsewhere(&mut self, kind: &str, name: &str, why: String) -> HclValue {
        let names = kind_of(kind).map(|_| Identifies::Elsewhere { kind: kind.into(), name: name.into() });
        self.unknowns.push(UnknownValue { why: why.into(), names });
        HclValue::Unknown(self.unknowns.len() - 1)
    }

    fn follow(&mut self, mut value: HclValue, mut steps: &Steps, scope: &Scope) -> EvalResult {
        while let Some((step, rest)) = steps.split_first() {
            self.budget.spend(1)?;
            steps = rest;
            value = match step.value() {
                TraversalOperator::GetAttr(name) => self.member(&value, &name.as_str().into())?,
                TraversalOperator::LegacyIndex(at) => self.member(&value, &HclValue::Number(*at.value() as f64))?,
                TraversalOperator::Index(key) => {
                    let key = self.operand(key, scope)?;
                    self.member(&value, &key)?
                }
                TraversalOperator::FullSplat(_) => return self.splat(value, rest, scope),
                // The older `.*` reaches only as far as the attributes that follow it.
                TraversalOperator::AttrSplat(_) => {
                    let (inside, after) = rest.split_at(rest.iter().map_while(attribute_name).count());
                    steps = after;
                    self.splat(value, inside, scope)?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, value: HclValue, steps: &Steps, scope: &Scope) -> EvalResult {
        let items = match value {
            HclValue::Null => Vec::new(),
            HclValue::Unknown(unknown) => return Err(EvalError::Unknown(unknown)),
            HclValue::List(items) | HclValue::Set(items) => items.to_vec(),
            HclValue::Uncounted(instance) => vec![HclValue::Instance(instance)],
            single => vec![single],
        };
        self.budget.enter()?;
        let list: EvalResult = items.into_iter().map(|item| self.follow(item, steps, scope)).collect();
        self.budget.leave();
        let list = list?;
        self.budget.charge_for(&list)?;
        Ok(list)
    }

    fn member(&mut self, value: &HclValue, key: &HclValue) -> EvalResult {
        let found = match value {
            HclValue::Uncounted(instance) => return Ok(HclValue::Instance(*instance)),
            HclValue::Instance(instance) => return self.attribute_of(*instance, &key.text()?),
            HclValue::Unknown(_) if self.is_identifier(value) && identifies(key) => return Ok(value.clone()),
            HclValue::Map(entries) => entries.get(&key.text()?),
            HclValue::List(items) => usize::try_from(key.whole()?).ok().and_then(|at| items.get(at)),
            _ => return value.not_a("a list or map"),
        };
        found.cloned().ok_or_else(|| EvalError::Invalid("it asks for a key or index that is not there".into()))
    }
}

/// Whether this step from a resource still leads to that resource.
fn identifies(key: &HclValue) -> bool {
    *key == HclValue::Number(0.0) || key.text().is_ok_and(|key| IDENTIFIERS.contains(&&*key))
}

fn attribute_name(step: &Decorated<TraversalOperator>) -> Option<&str> {
    match step.value() {
        TraversalOperator::GetAttr(name) => Some(name.as_str()),
        _ => None,
    }
}
