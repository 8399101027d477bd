//! What is kept of the rounds, from which the regrets follow.

use gamedyn::Profile;
use gamedyn::analysis::{Concept, JointPlay, Regret, deviation_gains};
use gamedyn::dynamics::Round;
use gamedyn::games::FiniteGame;
use gamedyn::vector::extremes;

use crate::error::Error;

pub enum Ledger {
    /// In a finite game the joint play says everything, and costs the least to keep.
    Joint {
        game: Box<FiniteGame>,
        play: Box<JointPlay>,
        /// Whether the two players are copies of one population.
        is_one: bool,
    },
    /// Each player's regrets, and the widest spread of its payoffs.
    Separate(Vec<(Regret, f64)>),
}

impl Ledger {
    pub fn joint(game: FiniteGame, is_one: bool) -> Self {
        Self::Joint { play: Box::new(JointPlay::new(&game)), game: Box::new(game), is_one }
    }

    pub fn separate(regrets: Vec<Regret>) -> Self {
        Self::Separate(regrets.into_iter().map(|regret| (regret, 0.0)).collect())
    }

    #[inline]
    pub fn observe(&mut self, round: &Round) -> Result<(), Error> {
        match self {
            Self::Joint { play, .. } => play.observe(&round.profile, &round.pure)?,
            Self::Separate(players) => {
                for (player, (regret, spread)) in players.iter_mut().enumerate() {
                    regret.observe(&round.profile[player], &round.payoffs[player])?;
                    let [least, most] = extremes(&round.payoffs[player]);
                    *spread = spread.max(most - least);
                }
            }
        }
        Ok(())
    }

    /// Each player's external and internal regret per round, and how far its payoffs spread.
    pub fn regrets(&mut self) -> Result<Vec<([f64; 2], f64)>, Error> {
        Ok(match self {
            Self::Joint { game, play, .. } => {
                let distribution = play.distribution();
                let external = deviation_gains(game, &distribution, Concept::Coarse)?;
                let internal =
                    match game.actions().iter().all(|&count| count <= Regret::MOST_PAIRED) {
                        true => deviation_gains(game, &distribution, Concept::Correlated)?,
                        false => vec![f64::NAN; external.len()],
                    };
                let of = |player: usize| {
                    let [least, most] = extremes(game.relative_payoffs(player));
                    ([external[player], internal[player]], most - least)
                };
                (0..external.len()).map(of).collect()
            }
            Self::Separate(players) => {
                let of = |(regret, spread): &mut (Regret, f64)| {
                    let totals = [regret.external(), regret.internal().unwrap_or(f64::NAN)];
                    (totals.map(|total| total / regret.rounds() as f64), *spread)
                };
                players.iter_mut().map(of).collect()
            }
        })
    }

    pub fn average_profile(&mut self) -> Profile {
        let strategies: Vec<Vec<f64>> = match self {
            Self::Joint { play, is_one: false, .. } => play.average_profile().into(),
            Self::Joint { play, .. } => {
                let both = play.average_profile();
                vec![both[0].iter().zip(&both[1]).map(|(a, b)| a.midpoint(*b)).collect()]
            }
            Self::Separate(players) => {
                players.iter().map(|(regret, _)| regret.average_action()).collect()
            }
        };
        strategies.into()
    }
}
