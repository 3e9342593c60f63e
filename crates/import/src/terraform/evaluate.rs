//! Evaluates expressions. Only those that a modelled setting needs are ever looked at.

use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, FuncCall, Object, ObjectKey};
use hcl_edit::expr::{UnaryOp, UnaryOperator};

use super::budget::Budget;
use super::functions;
use super::instances::Instance;
use super::module::Module;
use super::value::{EvalError, EvalResult, HclValue, UnknownValue, invalid};

/// The names that `for`, `dynamic`, `count` and `for_each` bind, innermost last.
#[derive(Clone, Default)]
pub struct Scope(Vec<(Rc<str>, HclValue)>);

impl Scope {
    pub fn with(&self, name: &str, value: HclValue) -> Self {
        let mut inner = self.clone();
        inner.0.push((name.into(), value));
        inner
    }

    pub fn with_entry(&self, key_name: Option<&str>, value_name: &str, (key, value): (HclValue, HclValue)) -> Self {
        let mut inner = self.with(value_name, value);
        inner.0.extend(key_name.map(|name| (name.into(), key)));
        inner
    }

    pub fn get(&self, name: &str) -> Option<&HclValue> {
        self.0.iter().rev().find(|(bound, _)| &**bound == name).map(|(_, value)| value)
    }
}

pub struct Evaluator<'a> {
    pub module: &'a Module<'a>,
    pub budget: Budget,
    pub unknowns: Vec<UnknownValue>,
    pub instances: Vec<Instance<'a>>,
    /// By address. None while it is being evaluated, which is how a cycle shows.
    pub memo: BTreeMap<String, Option<EvalResult>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, budget: Budget::default(), unknowns: Vec::new(), instances: Vec::new(), memo: BTreeMap::new() }
    }

    pub fn new_unknown(&mut self, why: impl Into<Rc<str>>) -> HclValue {
        self.unknowns.push(UnknownValue { why: why.into(), names: None });
        HclValue::Unknown(self.unknowns.len() - 1)
    }

    pub fn why(&self, unknown: usize) -> Rc<str> {
        self.unknowns
            .get(unknown)
            .map_or_else(|| "it holds a character that Unicode reserves".into(), |unknown| unknown.why.clone())
    }

    pub fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> EvalResult {
        self.budget.enter()?;
        let result = self.by_kind(expression, scope);
        self.budget.leave();
        match result {
            // What is computed from an unknown is a different unknown, so it gets a number of its own.
            Err(EvalError::Unknown(unknown)) => Ok(self.new_unknown(self.why(unknown))),
            Ok(value) if !matches!(expression, Expression::Traversal(_) | Expression::Variable(_)) => {
                self.budget.charge_for(&value).map(|()| value)
            }
            other => other,
        }
    }

    /// Evaluates something that is about to be walked over, and charges for the walk.
    pub fn operand(&mut self, expression: &Expression, scope: &Scope) -> EvalResult {
        let value = self.evaluate(expression, scope)?;
        self.budget.charge_for(&value)?;
        Ok(value)
    }

    fn by_kind(&mut self, expression: &Expression, scope: &Scope) -> EvalResult {
        match expression {
            Expression::Null(_) => Ok(HclValue::Null),
            Expression::Bool(flag) => Ok(HclValue::Bool(*flag.value())),
            Expression::Number(number) => HclValue::finite(number.value().as_f64().unwrap_or(f64::NAN)),
            Expression::String(text) => Ok(HclValue::Text(text.as_str().into())),
            Expression::Array(items) => self.list(items.iter(), scope).map(HclValue::from_iter),
            Expression::Object(object) => self.object(object, scope),
            Expression::StringTemplate(template) => self.quoted_template(template, scope),
            Expression::HeredocTemplate(heredoc) => self.heredoc(&heredoc.template, scope),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), scope),
            Expression::Variable(name) => self.bound(name.as_str(), scope),
            Expression::Conditional(conditional) => self.conditional(conditional, scope),
            Expression::FuncCall(call) => self.call(call, scope),
            Expression::Traversal(traversal) => self.traversal(traversal, scope),
            Expression::UnaryOp(operation) => self.unary(operation, scope),
            Expression::BinaryOp(operation) => self.binary(operation, scope),
            Expression::ForExpr(each) => self.comprehension(each, scope),
        }
    }

    fn bound(&self, name: &str, scope: &Scope) -> EvalResult {
        scope.get(name).cloned().ok_or_else(|| EvalError::Invalid("it has a bare word where a value is needed".into()))
    }

    fn list<'e>(&mut self, items: impl Iterator<Item = &'e Expression>, scope: &Scope) -> EvalResult<Vec<HclValue>> {
        let mut values = Vec::new();
        for item in items {
            values.push(self.operand(item, scope)?);
        }
        Ok(values)
    }

    fn object(&mut self, object: &Object, scope: &Scope) -> EvalResult {
        let mut entries = Vec::new();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str().into(),
                ObjectKey::Expression(key) => self.operand(key, scope)?.text()?,
            };
            entries.push((key, self.evaluate(value.expr(), scope)?));
        }
        Ok(HclValue::map(entries))
    }

    fn conditional(&mut self, conditional: &Conditional, scope: &Scope) -> EvalResult {
        let holds = self.operand(&conditional.cond_expr, scope)?.flag()?;
        self.evaluate(if holds { &conditional.true_expr } else { &conditional.false_expr }, scope)
    }

    fn unary(&mut self, operation: &UnaryOp, scope: &Scope) -> EvalResult {
        let operand = self.operand(&operation.expr, scope)?;
        Ok(match operation.operator.value() {
            UnaryOperator::Neg => HclValue::Number(0.0 - operand.number()?),
            UnaryOperator::Not => HclValue::Bool(!operand.flag()?),
        })
    }

    fn binary(&mut self, operation: &BinaryOp, scope: &Scope) -> EvalResult {
        let operator = *operation.operator.value();
        let left = self.operand(&operation.lhs_expr, scope)?;
        if deciding(operator).is_some_and(|deciding| left.flag().is_ok_and(|flag| flag == deciding)) {
            return left.flag().map(HclValue::Bool);
        }
        let right = self.operand(&operation.rhs_expr, scope)?;
        self.operate(operator, &left, &right)
    }

    fn operate(&self, operator: BinaryOperator, left: &HclValue, right: &HclValue) -> EvalResult {
        use BinaryOperator::*;
        Ok(HclValue::Bool(match operator {
            // One side can decide it, even if the other is unknown.
            And | Or if deciding(operator) == Some(right.flag()?) => right.flag()?,
            And | Or => left.flag()?,
            Eq => self.equal(left, right)?,
            NotEq => !self.equal(left, right)?,
            Less => left.number()? < right.number()?,
            LessEq => left.number()? <= right.number()?,
            Greater => left.number()? > right.number()?,
            GreaterEq => left.number()? >= right.number()?,
            Plus => return HclValue::finite(left.number()? + right.number()?),
            Minus => return HclValue::finite(left.number()? - right.number()?),
            Mul => return HclValue::finite(left.number()? * right.number()?),
            Div => return HclValue::finite(left.number()? / right.number()?),
            Mod => return HclValue::finite(left.number()? % right.number()?),
        }))
    }

    fn equal(&self, left: &HclValue, right: &HclValue) -> EvalResult<bool> {
        let blank = |value: &HclValue| *value == HclValue::Null || *value == "".into();
        if (self.is_identifier(left) && blank(right)) || (self.is_identifier(right) && blank(left)) {
            return Ok(false);
        }
        left.equals(right)
    }

    /// An ARN is unknown until it is deployed, but it is never null or empty.
    pub fn is_identifier(&self, value: &HclValue) -> bool {
        matches!(value, HclValue::Unknown(unknown) if self.unknowns.get(*unknown).is_some_and(|unknown| unknown.names.is_some()))
    }

    /// The entries of a collection that is to be looped over.
    pub fn entries(&mut self, collection: &Expression, scope: &Scope) -> EvalResult<Vec<(HclValue, HclValue)>> {
        let collection = self.operand(collection, scope)?;
        self.counted(&collection)?.entries()
    }

    fn comprehension(&mut self, each: &ForExpr, scope: &Scope) -> EvalResult {
        let (mut items, mut groups) = (Vec::new(), BTreeMap::<Rc<str>, Vec<HclValue>>::new());
        let key_name = each.intro.key_var.as_ref().map(|name| name.as_str());
        for entry in self.entries(&each.intro.collection_expr, scope)? {
            let scope = scope.with_entry(key_name, each.intro.value_var.as_str(), entry);
            if let Some(condition) = &each.cond
                && !self.operand(&condition.expr, &scope)?.flag()?
            {
                continue;
            }
            let value = self.evaluate(&each.value_expr, &scope)?;
            match &each.key_expr {
                Some(key) => groups.entry(self.operand(key, &scope)?.text()?).or_default().push(value),
                None => items.push(value),
            }
        }
        if each.key_expr.is_some() { grouped(groups, each) } else { Ok(HclValue::from_iter(items)) }
    }

    fn call(&mut self, call: &FuncCall, scope: &Scope) -> EvalResult {
        let name = call.name.name.as_str();
        if matches!(name, "try" | "can") {
            return self.attempt(call, scope);
        }
        let mut arguments = self.list(call.args.iter(), scope)?;
        if call.args.expand_final()
            && let Some(last) = arguments.pop()
        {
            arguments.extend_from_slice(last.items()?);
        }
        self.apply(call, arguments)
    }

    fn apply(&mut self, call: &FuncCall, mut arguments: Vec<HclValue>) -> EvalResult {
        let name = call.name.name.as_str();
        match (name, arguments.as_slice()) {
            ("element" | "one" | "values", [HclValue::Uncounted(instance), ..]) => {
                arguments[0] = match name {
                    "values" => return Ok(HclValue::Uncounted(*instance)),
                    _ => HclValue::from_iter([HclValue::Instance(*instance)]),
                }
            }
            ("lookup", [HclValue::Instance(instance), key, ..]) => return self.attribute_of(*instance, &key.text()?),
            ("coalesce", _) => {
                let first = arguments.iter().find(|value| **value != HclValue::Null && **value != "".into());
                if let Some(first) = first.filter(|first| self.is_identifier(first)) {
                    return Ok(first.clone());
                }
            }
            _ => {}
        }
        for argument in &arguments {
            self.counted(argument)?;
        }
        match functions::call(name, &arguments).filter(|_| call.name.namespace.is_empty()) {
            Some(result) => result,
            None => Ok(self.new_unknown(format!("{name}() is not evaluated here"))),
        }
    }

    /// `try` and `can`. An unknown is not a failure, so it never falls through to the fallback.
    fn attempt(&mut self, call: &FuncCall, scope: &Scope) -> EvalResult {
        let is_can = call.name.name.as_str() == "can";
        for argument in call.args.iter() {
            match self.evaluate(argument, scope) {
                Err(EvalError::Invalid(_)) => {}
                Ok(HclValue::Unknown(unknown)) if is_can => return Err(EvalError::Unknown(unknown)),
                Ok(_) if is_can => return Ok(HclValue::Bool(true)),
                other => return other,
            }
        }
        if is_can { Ok(HclValue::Bool(false)) } else { invalid("every argument of try() fails") }
    }
}

/// The value of one operand that settles the result.
fn deciding(operator: BinaryOperator) -> Option<bool> {
    match operator {
        BinaryOperator::And => Some(false),
        BinaryOperator::Or => Some(true),
        _ => None,
    }
}

fn grouped(groups: BTreeMap<Rc<str>, Vec<HclValue>>, each: &ForExpr) -> EvalResult {
    let entries = groups.into_iter().map(|(key, values)| match values.as_slice() {
        _ if each.grouping => Ok((key, HclValue::from_iter(values))),
        [only] => Ok((key, only.clone())),
        _ => invalid("a for expression gives one key twice"),
    });
    entries.collect::<EvalResult<Vec<_>>>().map(HclValue::map)
}
