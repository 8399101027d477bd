use gamedyn_core::{ConvexGame, Game, Layout, Norm};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
    /// Plays the `games` in turn. The last stays once they end, or one has another layout.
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
            for pair in payoffs[own].chunks_mut(2) {
                pair.iter_mut()
                    .zip(normal_pair(&mut self.random))
                    .for_each(|(payoff, error)| *payoff += size * error);
            }
        }
    }
}

impl<G: ConvexGame, I: Iterator<Item = G>> ConvexGame for Changing<G, I> {
    type Set = G::Set;

    fn sets(&self) -> &[G::Set] {
        self.game.sets()
    }
}

/// Two independent standard normal numbers.
pub(crate) fn normal_pair(random: &mut ChaCha8Rng) -> [f64; 2] {
    [(); 2].map(|()| random.sample(rand_distr::StandardNormal))
}
