//! `kind = "nonlinear"`: payoffs and constraints as formulas.

use gamedyn_formula::{Expr, Formulas, Graph};
use gamedyn_games::{Names, NonlinearGame};
use gamedyn_geometry::Manifold;
use serde::Deserialize;

use super::context::{Context, Variables};
use super::formulas::{compile, declare, goal, intervals};
use super::value::Value;
use crate::Nonlinear;
use crate::error::Fault;

super::body!(File {
    players: Vec<Player>,
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    #[serde(default)]
    name: String,
    variables: Vec<String>,
    maximize: Option<Value>,
    minimize: Option<Value>,
    #[serde(default)]
    subject_to: Vec<String>,
    bounds: Option<Value>,
    start: Option<Value>,
}

impl File {
    pub(super) fn build(self, context: &Context, title: String) -> Result<Nonlinear, Fault> {
        let players = self.players.iter().map(|player| player.name.clone()).collect();
        let names = Names {
            title,
            players,
            strategies: self.players.iter().map(|player| player.variables.clone()).collect(),
        };
        let goals: Vec<_> = self
            .players
            .iter()
            .map(|player| goal(&player.maximize, &player.minimize))
            .collect::<Result<_, _>>()?;
        let objectives = compile(context, &names, goals.iter().map(|&(goal, _)| goal))?;
        let built: Vec<_> = self
            .players
            .iter()
            .map(|player| player.manifold(context, &names))
            .collect::<Result<_, _>>()?;
        let (manifolds, constraints): (Vec<_>, _) = built.into_iter().unzip();
        let game = NonlinearGame::new(&manifolds, |variables| {
            objectives
                .substitute(variables)
                .into_iter()
                .zip(&goals)
                .map(|(objective, (_, sign))| *sign * objective)
                .collect()
        })?;
        let start = context.start(self.players.iter().map(|player| &player.start))?;
        Ok(Nonlinear {
            game,
            names,
            start,
            constraints,
            minimizes: goals.iter().map(|(_, sign)| *sign < 0.0).collect(),
        })
    }
}

impl Player {
    /// The player's manifold, and the text of each of its constraints.
    fn manifold(
        &self,
        context: &Context,
        everyone: &Names,
    ) -> Result<(Manifold, Vec<String>), Fault> {
        let (graph, dim) = (Graph::new(), self.variables.len());
        let own = Names {
            players: vec![self.name.clone()],
            strategies: vec![self.variables.clone()],
            ..Names::default()
        };
        let variables = declare(context, &own, &graph)?;
        let (mut functions, mut are_equalities, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for text in &self.subject_to {
            let parsed = parse(context, text, &variables).map_err(|fault| {
                let is_shared = declare(context, everyone, &graph)
                    .is_ok_and(|all| parse(context, text, &all).is_ok());
                let cause = if is_shared {
                    format!("in \"{text}\": a constraint may name only its own player's variables")
                } else {
                    fault.cause.to_string()
                };
                context.fault(text, cause)
            })?;
            for (function, is_equality, text) in parsed {
                functions.push(function);
                are_equalities.push(is_equality);
                texts.push(text);
            }
        }
        let functions = Formulas::new(&functions);
        let manifold = Manifold::new(dim)
            .constraints(|x| functions.substitute(x).into_iter().zip(are_equalities).collect());
        let Some(bounds) = &self.bounds else { return Ok((manifold, texts)) };
        let intervals = intervals(context, bounds, dim)?;
        for (side, sign) in [(0, ">="), (1, "<=")] {
            let given = self
                .variables
                .iter()
                .zip(&intervals)
                .filter(|(_, ends)| ends[side] != [f64::NEG_INFINITY, f64::INFINITY][side]);
            texts.extend(given.map(|(name, ends)| format!("{name} {sign} {}", ends[side])));
        }
        Ok((manifold.bounds(intervals), texts))
    }
}

/// Each comparison in `text`, which may be a chain: its function, whether it is an equality, and its own text.
fn parse<'g>(
    context: &Context,
    text: &str,
    variables: &Variables<'g>,
) -> Result<Vec<(Expr<'g>, bool, String)>, Fault> {
    let is_sign = |letter: char| "<>=!≤≥".contains(letter);
    let sides = Vec::from_iter(text.split(is_sign).filter(|side| !side.is_empty()).map(str::trim));
    let signs =
        Vec::from_iter(text.split(|letter| !is_sign(letter)).filter(|sign| !sign.is_empty()));
    let refuse = || {
        Fault::whole(format!(
            "in \"{}\": expected formulas with <=, >= or = between",
            String::from_iter(text.chars().take(60))
        ))
    };
    if signs.is_empty() || sides.len() != signs.len() + 1 {
        return Err(refuse());
    }
    let formulas: Vec<_> = sides
        .iter()
        .map(|side| context.formula(&Value::Text((*side).to_owned()), variables))
        .collect::<Result<_, _>>()?;
    let comparisons = signs.iter().enumerate().map(|(index, &sign)| {
        let (left, right) = (formulas[index], formulas[index + 1]);
        let (function, is_equality) = match sign {
            "=" | "==" => (left - right, true),
            ">=" | "≥" => (left - right, false),
            "<=" | "≤" => (right - left, false),
            _ => return Err(refuse()),
        };
        // One that names no variable, and holds, must leave room.
        let holds = function.constant().is_some_and(|value| value >= 0.0 && !is_equality);
        Ok((
            if holds { 1.0.into() } else { function },
            is_equality,
            format!("{} {sign} {}", sides[index], sides[index + 1]),
        ))
    });
    comparisons.collect()
}
