//! What gives a file's values their meaning: its parameters, its folder, and its text for line numbers.

use std::collections::BTreeMap;
use std::path::Path;

use gamedyn_core::Profile;
use gamedyn_formula::{Expr, ParseError};

use super::value::Value;
use crate::array::Array;
use crate::error::Fault;

pub(super) struct Context<'a> {
    path: &'a Path,
    text: &'a str,
    parameters: BTreeMap<String, f64>,
}

/// The names that a formula may use besides the parameters. `None` marks one that is ambiguous.
pub(super) type Variables<'g> = BTreeMap<String, Option<Expr<'g>>>;

impl<'a> Context<'a> {
    /// Works out the parameters, which may be formulas of each other.
    pub(super) fn new(
        path: &'a Path,
        text: &'a str,
        given: &BTreeMap<String, Value>,
        overrides: &[(String, f64)],
    ) -> Result<Self, Fault> {
        if let Some((name, _)) = overrides.iter().find(|(name, _)| !given.contains_key(name)) {
            return Err(Fault::whole(format!(
                "there is no parameter `{name}` to set{}",
                suggest(name, given.keys().map(String::as_str))
            )));
        }
        let mut context = Self { path, text, parameters: overrides.iter().cloned().collect() };
        for name in given.keys() {
            // Each waits here for the one after it, which it names.
            let mut waiting = vec![name];
            while let Some(&name) = waiting.last().filter(|name| !context.is_parameter(name)) {
                match context.first_missing(&given[name], given) {
                    Some(needed) if waiting.len() > given.len() => {
                        let text = if let Value::Text(text) = &given[needed] { text } else { "" };
                        return Err(context
                            .fault(text, format!("the parameter `{needed}` depends on itself")));
                    }
                    Some(needed) => waiting.push(needed),
                    None => {
                        let number = context.number(&given[name])?;
                        if let Value::Text(text) = &given[name]
                            && (number.is_nan() || number.is_infinite() && !text.contains("inf"))
                        {
                            return Err(context
                                .fault(text, format!("the parameter `{name}` comes to {number}")));
                        }
                        context.parameters.insert(name.clone(), number);
                        waiting.pop();
                    }
                }
            }
        }
        Ok(context)
    }

    /// The first of the `given` parameters that `value` names, and that is not worked out yet.
    fn first_missing<'v>(
        &self,
        value: &Value,
        given: &'v BTreeMap<String, Value>,
    ) -> Option<&'v String> {
        let (Value::Text(text), mut missing) = (value, None) else { return None };
        let note = |name: &str| {
            let key = given.get_key_value(name).filter(|_| !self.is_parameter(name));
            missing = missing.or(key.map(|(key, _)| key));
            Some(0.0.into())
        };
        // A fault in the text is reported when it is read in earnest.
        gamedyn_formula::parse(text, note).ok();
        missing
    }

    pub(super) fn is_parameter(&self, name: &str) -> bool {
        self.parameters.contains_key(name)
    }

    /// A fault in the quoted `text`, on the first line that has it.
    pub(super) fn fault(&self, text: &str, message: String) -> Fault {
        let at =
            ['"', '\''].iter().find_map(|quote| self.text.find(&format!("{quote}{text}{quote}")));
        Fault {
            line: at.map(|at| 1 + self.text[..at].matches('\n').count()),
            ..Fault::whole(message)
        }
    }

    pub(super) fn formula<'g>(
        &self,
        value: &Value,
        variables: &Variables<'g>,
    ) -> Result<Expr<'g>, Fault> {
        let text = match value {
            Value::Number(number) => return Ok((*number).into()),
            Value::Text(text) => text,
            Value::List(_) => {
                return Err(Fault::whole("expected a number or a formula, found a list"));
            }
        };
        let constant = |name: &str| {
            self.parameters.get(name).copied().or((name == "inf").then_some(f64::INFINITY))
        };
        let lookup = |name: &str| {
            variables.get(name).copied().unwrap_or_else(|| constant(name).map(Expr::from))
        };
        gamedyn_formula::parse(text, lookup).map_err(|error| {
            let hint = match &error {
                ParseError::UnknownName(name) if variables.contains_key(name) => {
                    "; several have it, so give each a `name` and write name.strategy".to_owned()
                }
                ParseError::UnknownName(name)
                    if variables.keys().any(|known| {
                        known.starts_with(&format!("{name}-"))
                            || known.starts_with(&format!("{name} "))
                    }) =>
                {
                    "; a name in a formula has only letters, digits and _".to_owned()
                }
                ParseError::UnknownName(name) => suggest(
                    name,
                    variables.keys().chain(self.parameters.keys()).map(String::as_str),
                ),
                _ => String::new(),
            };
            let shown: String = text.chars().take(60).collect();
            self.fault(text, format!("in \"{shown}\": {error}{hint}"))
        })
    }

    pub(super) fn number(&self, value: &Value) -> Result<f64, Fault> {
        Ok(self.formula(value, &Variables::new())?.constant().unwrap_or(f64::NAN))
    }

    pub(super) fn number_or(&self, value: &Option<Value>, default: f64) -> Result<f64, Fault> {
        value.as_ref().map_or(Ok(default), |value| self.number(value))
    }

    /// Nested lists of equal lengths, or the `.npy` file that `value` names.
    pub(super) fn array(&self, value: &Value) -> Result<Array, Fault> {
        self.any_array(value)?.real()
    }

    /// The same, where the file may be complex.
    pub(super) fn any_array(&self, value: &Value) -> Result<Array, Fault> {
        if let Value::Text(name) = value
            && name.to_lowercase().ends_with(".npy")
        {
            return Array::read_any(&self.path.with_file_name(name))
                .map_err(|error| self.fault(name, error.to_string()));
        }
        let (mut shape, mut level) = (Vec::new(), vec![value]);
        while let Some(Value::List(first)) = level.first() {
            let mut next = Vec::with_capacity(level.len() * first.len().min(16));
            for value in &level {
                match value {
                    Value::List(items) if items.len() == first.len() => next.extend(items),
                    _ => {
                        return Err(Fault::whole(format!(
                            "an array is ragged: one of its lists has {} entries, and another has not",
                            first.len()
                        )));
                    }
                }
            }
            shape.push(first.len());
            level = next;
        }
        let values: Result<Vec<f64>, _> =
            level.into_iter().map(|value| self.number(value)).collect();
        Ok(Array::from_rows(shape, &values?))
    }

    /// The profile that the players' `starts` make, if all have one.
    pub(super) fn start<'v>(
        &self,
        starts: impl Iterator<Item = &'v Option<Value>>,
    ) -> Result<Option<Profile>, Fault> {
        let starts: Vec<_> = starts.collect();
        let given: Result<Vec<_>, Fault> =
            starts.iter().copied().flatten().map(|start| Ok(self.array(start)?.values)).collect();
        match given? {
            given if given.is_empty() => Ok(None),
            given if given.len() == starts.len() => Ok(Some(given.into())),
            _ => Err(Fault::whole("give a `start` to every player, or to none")),
        }
    }
}

/// "; did you mean …?" for the nearest of the `known` names, or nothing if there are none.
pub(super) fn suggest<'k>(unknown: &str, known: impl Iterator<Item = &'k str>) -> String {
    let unknown: String = unknown.chars().take(100).collect();
    let nearest = known.min_by_key(|name| {
        strsim::damerau_levenshtein(&unknown.to_lowercase(), &name.to_lowercase())
    });
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
