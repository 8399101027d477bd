//! `kind = "population"` and `kind = "continuous"`: payoffs as formulas of everyone's strategies.

use gamedyn_formula::{Formulas, Graph};
use gamedyn_games::{AnyGame, FormulaGame, GameError, NamedGame, Names};
use gamedyn_geometry::{Ball, Bounds, Budget, Set, Simplex};
use serde::Deserialize;

use super::context::{Context, Variables};
use super::value::Value;
use crate::error::Fault;

super::body!(Populations { populations: Vec<Population>, });
super::body!(Players { players: Vec<Player>, });

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Population {
    #[serde(default)]
    name: String,
    strategies: Vec<String>,
    payoffs: Vec<Value>,
    mass: Option<Value>,
    start: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    #[serde(default)]
    name: String,
    variables: Vec<String>,
    maximize: Option<Value>,
    minimize: Option<Value>,
    bounds: Option<Value>,
    simplex: Option<Value>,
    budget: Option<Value>,
    ball: Option<Value>,
    start: Option<Value>,
}

impl Populations {
    pub(super) fn build(self, context: &Context) -> Result<NamedGame, Fault> {
        let (mut names, mut sets) = (Names::default(), Vec::new());
        for Population { name, strategies, payoffs, mass, .. } in &self.populations {
            if payoffs.len() != strategies.len() {
                return Err(GameError::Length {
                    what: "payoffs, one for each strategy",
                    expected: strategies.len(),
                    found: payoffs.len(),
                }
                .into());
            }
            sets.push(
                Simplex::new(strategies.len(), context.number_or(mass, 1.0)?)
                    .map_err(GameError::from)?
                    .into(),
            );
            names.players.push(name.clone());
            names.strategies.push(strategies.clone());
        }
        let payoffs = compile(
            context,
            &names,
            self.populations.iter().flat_map(|population| &population.payoffs),
        )?;
        let game = FormulaGame::population(sets, |masses| payoffs.substitute(masses))?;
        let start = context.start(self.populations.iter().map(|population| &population.start))?;
        Ok(NamedGame { game: AnyGame::Formula(game), names, start })
    }
}

impl Players {
    pub(super) fn build(self, context: &Context) -> Result<NamedGame, Fault> {
        let (mut names, mut sets, mut goals) = (Names::default(), Vec::new(), Vec::new());
        for player in &self.players {
            goals.push(goal(&player.maximize, &player.minimize)?);
            sets.push(player.set(context)?);
            names.players.push(player.name.clone());
            names.strategies.push(player.variables.clone());
        }
        let objectives = compile(context, &names, goals.iter().map(|&(goal, _)| goal))?;
        let game = FormulaGame::continuous(sets, |variables| {
            objectives
                .substitute(variables)
                .into_iter()
                .zip(goals)
                .map(|(objective, (_, sign))| sign * objective)
                .collect()
        })?;
        let start = context.start(self.players.iter().map(|player| &player.start))?;
        Ok(NamedGame { game: AnyGame::Formula(game), names, start })
    }
}

impl Player {
    fn set(&self, context: &Context) -> Result<Set, Fault> {
        let dim = self.variables.len();
        let set = match (&self.bounds, &self.simplex, &self.budget, &self.ball) {
            (None, None, None, None) => Bounds::space(dim).map(Set::from),
            (None, Some(mass), None, None) => {
                Simplex::new(dim, context.number(mass)?).map(Set::from)
            }
            (None, None, Some(budget), None) => {
                Budget::new(dim, context.number(budget)?).map(Set::from)
            }
            (None, None, None, Some(radius)) => {
                Ball::new(dim, context.number(radius)?).map(Set::from)
            }
            (Some(bounds), None, None, None) => {
                Bounds::new(intervals(context, bounds, dim)?).map(Set::from)
            }
            _ => {
                return Err(Fault::whole(
                    "a player has at most one of `bounds`, `simplex`, `budget` and `ball`",
                ));
            }
        };
        Ok(set.map_err(GameError::from)?)
    }
}

/// A player's formula, and the sign that makes it a utility.
pub(super) fn goal<'v>(
    maximize: &'v Option<Value>,
    minimize: &'v Option<Value>,
) -> Result<(&'v Value, f64), Fault> {
    match (maximize, minimize) {
        (Some(utility), None) => Ok((utility, 1.0)),
        (None, Some(cost)) => Ok((cost, -1.0)),
        _ => Err(Fault::whole("each player needs either `maximize` or `minimize`")),
    }
}

/// Each of `dim` variables' interval.
pub(super) fn intervals(
    context: &Context,
    bounds: &Value,
    dim: usize,
) -> Result<Vec<[f64; 2]>, Fault> {
    match context.array(bounds)? {
        ends if ends.shape == [2] => Ok(vec![[ends.values[0], ends.values[1]]; dim]),
        ends if ends.shape == [dim, 2] => {
            Ok((0..dim).map(|i| [ends.values[i], ends.values[dim + i]]).collect())
        }
        _ => Err(Fault::whole(
            "`bounds` is one [lower, upper] for all of a player's variables, or one for each",
        )),
    }
}

/// Compiles `formulas` of all players' variables, each known as `variable` and as `player.variable`.
pub(super) fn compile<'v>(
    context: &Context,
    names: &Names,
    formulas: impl Iterator<Item = &'v Value>,
) -> Result<Formulas, Fault> {
    let graph = Graph::new();
    let variables = declare(context, names, &graph)?;
    let formulas: Vec<_> =
        formulas.map(|formula| context.formula(formula, &variables)).collect::<Result<_, _>>()?;
    match formulas
        .iter()
        .filter_map(|formula| formula.constant())
        .find(|constant| !constant.is_finite())
    {
        Some(constant) => Err(GameError::Payoff(constant).into()),
        None => Ok(Formulas::new(&formulas)),
    }
}

pub(super) fn declare<'g>(
    context: &Context,
    names: &Names,
    graph: &'g Graph,
) -> Result<Variables<'g>, Fault> {
    let mut variables = Variables::new();
    let owned = names
        .players
        .iter()
        .zip(&names.strategies)
        .flat_map(|(player, own)| own.iter().map(move |name| (player, name)));
    for (index, (player, name)) in owned.enumerate() {
        if context.is_parameter(name) {
            return Err(context.fault(name, format!("`{name}` is also the name of a parameter")));
        }
        for name in std::iter::once(name.clone())
            .chain((!player.is_empty()).then(|| format!("{player}.{name}")))
        {
            variables
                .entry(name)
                .and_modify(|known| *known = None)
                .or_insert(Some(graph.variable(index)));
        }
    }
    Ok(variables)
}
