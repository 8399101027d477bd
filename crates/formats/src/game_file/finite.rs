//! `kind = "finite"`: one matrix, or an array of payoffs for each player.

use gamedyn_games::{AnyGame, FiniteGame, NamedGame, Names};
use serde::Deserialize;

use super::context::Context;
use super::value::Value;
use crate::Reading;
use crate::error::Fault;
use crate::reading::one_matrix;

super::body!(File {
    #[serde(default)]
    players: Vec<Player>,
    payoffs: Option<Value>,
    #[serde(default)]
    strategies: Vec<String>,
    #[serde(rename = "as")]
    reading: Option<Reading>,
    start: Option<Value>,
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Player {
    #[serde(default)]
    name: String,
    #[serde(default)]
    strategies: Vec<String>,
    payoffs: Value,
    start: Option<Value>,
}

impl File {
    pub(super) fn build(
        self,
        context: &Context,
        reading: Option<Reading>,
    ) -> Result<NamedGame, Fault> {
        let has_matrix_keys =
            self.start.is_some() || self.reading.is_some() || !self.strategies.is_empty();
        match &self.payoffs {
            Some(payoffs) if self.players.is_empty() => {
                let matrix = context.array(payoffs)?.to_matrix()?;
                let names = Names { strategies: vec![self.strategies; 2], ..Names::default() };
                check_names(&names, &matrix.shape())?;
                let reading = reading.or(self.reading);
                let start = context.start(std::iter::repeat_n(
                    &self.start,
                    1 + usize::from(reading == Some(Reading::ZeroSum)),
                ))?;
                Ok(NamedGame { start, ..one_matrix(matrix, names, reading)? })
            }
            None if !self.players.is_empty() && !has_matrix_keys => self.of_players(context),
            _ => Err(Fault::whole(
                "give either one matrix as `payoffs`, or a list of `players` who each have their own keys",
            )),
        }
    }

    fn of_players(self, context: &Context) -> Result<NamedGame, Fault> {
        let arrays: Vec<_> = self
            .players
            .iter()
            .map(|player| context.array(&player.payoffs))
            .collect::<Result<_, _>>()?;
        let actions = arrays[0].shape.clone();
        if let Some(odd) =
            arrays.iter().find(|array| array.shape != actions || actions.len() != arrays.len())
        {
            let rule =
                "every player's payoffs need one index for each player, in the players' order";
            return Err(Fault::whole(format!(
                "{rule}; there are {} players, and shapes {actions:?} and {:?}",
                arrays.len(),
                odd.shape
            )));
        }
        let start = context.start(self.players.iter().map(|player| &player.start))?;
        let (players, strategies) =
            self.players.into_iter().map(|player| (player.name, player.strategies)).unzip();
        let names = Names { players, strategies, ..Names::default() };
        check_names(&names, &actions)?;
        let game = FiniteGame::from_tables(
            &actions,
            arrays.into_iter().map(|array| array.values).collect(),
        )?;
        Ok(NamedGame { game: AnyGame::Finite(game), names, start })
    }
}

fn check_names(names: &Names, actions: &[usize]) -> Result<(), Fault> {
    let odd = names
        .strategies
        .iter()
        .zip(actions)
        .find(|(names, count)| ![0, **count].contains(&names.len()));
    odd.map_or(Ok(()), |(names, count)| {
        Err(Fault::whole(format!(
            "{} strategies are named where the payoffs have {count}",
            names.len()
        )))
    })
}
