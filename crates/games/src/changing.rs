use gamedyn_core::{ConvexGame, Game, Layout, Norm, Shape};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::GameError;

/// Repeated play in which each round has its own game, and players may misjudge their gradients.
///
/// Outside of rounds it is the latest game, without noise.
#[derive(Clone, Debug)]
pub struct Changing<G, I> {
    game: G,
    later: I,
    has_begun: bool,
    noise: f64,
    random: ChaCha8Rng,
}

impl<G: Game, I: Iterator<Item = G>> Changing<G, I> {
    /// Plays the `games` in turn. One with another layout is passed over, and the last stays once they end.
    pub fn new(games: impl IntoIterator<IntoIter = I>) -> Result<Self, GameError> {
        let mut later = games.into_iter();
        let game = later.next().ok_or(GameError::Empty)?;
        Ok(Self { game, later, has_begun: false, noise: 0.0, random: ChaCha8Rng::seed_from_u64(0) })
    }

    /// Adds Gaussian noise to each player's gradient, whose mean square is `share`² times the gradient's.
    pub fn with_noise(self, share: f64, seed: u64) -> Result<Self, GameError> {
        match (0.0..=1e100).contains(&share) {
            true => Ok(Self { noise: share, random: ChaCha8Rng::seed_from_u64(seed), ..self }),
            false => Err(GameError::Parameter { name: "noise", value: share }),
        }
    }

    /// The game of the latest round.
    pub fn current(&self) -> &G {
        &self.game
    }
}

impl<G: Game, I: Iterator<Item = G>> Game for Changing<G, I> {
    fn layout(&self) -> &Layout {
        self.game.layout()
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.game.evaluate(profile, payoffs);
    }

    fn incentives_in_round(
        &mut self,
        time: f64,
        profile: &[f64],
        pure: &[Option<usize>],
        payoffs: &mut [f64],
    ) {
        if std::mem::replace(&mut self.has_begun, true)
            && let Some(game) = self.later.next().filter(|game| game.layout() == self.game.layout())
        {
            self.game = game;
        }
        self.game.incentives_in_round(time, profile, pure, payoffs);
        for own in self.game.layout().ranges().filter(|_| self.noise > 0.0) {
            let size =
                self.noise * Norm::Euclidean.of(&payoffs[own.clone()]) / (own.len() as f64).sqrt();
            for payoff in &mut payoffs[own] {
                *payoff += size * self.random.sample::<f64, _>(StandardNormal);
            }
        }
    }

    fn incentives(&mut self, time: f64, profile: &[f64], payoffs: &mut [f64]) {
        self.game.incentives(time, profile, payoffs);
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        self.game.jacobian(profile, jacobian);
    }

    fn has_jumps(&self) -> bool {
        self.game.has_jumps()
    }

    fn shape(&self) -> Shape {
        self.game.shape()
    }
}

impl<G: ConvexGame, I: Iterator<Item = G>> ConvexGame for Changing<G, I> {
    type Set = G::Set;

    fn sets(&self) -> &[G::Set] {
        self.game.sets()
    }
}
