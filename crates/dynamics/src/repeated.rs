use gamedyn_core::{ConvexGame, Game, Learner, Profile};
use gamedyn_geometry::Set;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::DynamicsError;
use crate::defaults::START_TOLERANCE;
use crate::learners::draw;

/// A game that is played again and again, by a [`Learner`] for each player.
///
/// Each learner sees its own Φ against what the others played, at the time of the round's number
/// from 0. For a mixed line-up use [`AnyLearner`](crate::learners::AnyLearner) or `Box<dyn Learner>`.
#[derive(Clone, Debug)]
pub struct RepeatedGame<G, L> {
    game: G,
    learners: Vec<L>,
    random: Option<ChaCha8Rng>,
    round: Round,
}

/// What happened in the last round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// The number of rounds played.
    pub number: u64,
    /// What each player played: its learner's action or, in sampled play, a draw from that.
    pub profile: Profile,
    /// The action of each player who is known to have played a single one.
    pub pure: Vec<Option<usize>>,
    /// What each player's alternatives would have earned, up to an amount that they share.
    pub payoffs: Profile,
}

impl<G: ConvexGame<Set = Set>, L: Learner> RepeatedGame<G, L> {
    /// Play on expected payoffs: the learners' mixtures meet as they are.
    pub fn new(game: G, learners: impl IntoIterator<Item = L>) -> Result<Self, DynamicsError> {
        let learners: Vec<L> = learners.into_iter().collect();
        DynamicsError::check_sizes(
            "learner",
            game.layout(),
            learners.iter().map(|each| each.action().len()),
        )?;
        let fits = |(set, learner): (&Set, &L)| {
            let is_known =
                learner.pure_action().is_none_or(|action| action < learner.action().len());
            is_known && gamedyn_core::Domain::contains(set, learner.action(), START_TOLERANCE)
        };
        if let Some(player) = game.sets().iter().zip(&learners).position(|pair| !fits(pair)) {
            return Err(DynamicsError::Start { player });
        }
        let zeros = Profile::zeros(game.layout());
        let round = Round {
            number: 0,
            profile: zeros.clone(),
            pure: vec![None; learners.len()],
            payoffs: zeros,
        };
        Ok(Self { game, learners, random: None, round })
    }

    /// Play on sampled actions: each player draws one from its learner's probabilities.
    pub fn sampled(self, seed: u64) -> Result<Self, DynamicsError> {
        match self.game.sets().iter().find(|set| !set.is_probabilities()) {
            Some(set) => Err(DynamicsError::NeedsProbabilities(set.kind())),
            None => Ok(Self { random: Some(ChaCha8Rng::seed_from_u64(seed)), ..self }),
        }
    }
}

impl<G: Game, L: Learner> RepeatedGame<G, L> {
    /// Plays one round. After an error, the players before the one at fault have learned from it.
    pub fn play(&mut self) -> Result<&Round, DynamicsError> {
        let Round { number, profile, pure, payoffs } = &mut self.round;
        for ((learner, pure), range) in
            self.learners.iter().zip(&mut *pure).zip(self.game.layout().ranges())
        {
            let played = &mut profile.flat_mut()[range];
            let drawn = || self.random.as_mut().map(|random| draw(learner.action(), random));
            let action = learner.pure_action().or_else(drawn);
            match (std::mem::replace(pure, action), action) {
                (_, None) => played.copy_from_slice(learner.action()),
                (Some(last), Some(_)) => played[last] = 0.0,
                (None, Some(_)) => played.fill(0.0),
            }
            action.into_iter().for_each(|action| played[action] = 1.0);
        }
        self.game.incentives_in_round(*number as f64, profile.flat(), pure, payoffs.flat_mut());
        *number += 1;
        for (player, (learner, own)) in
            self.learners.iter_mut().zip(payoffs.strategies()).enumerate()
        {
            learner.observe(own).map_err(|error| DynamicsError::Round {
                round: *number,
                player,
                error,
            })?;
        }
        Ok(&self.round)
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The learners, as they are now.
    pub fn learners(&self) -> &[L] {
        &self.learners
    }
}
