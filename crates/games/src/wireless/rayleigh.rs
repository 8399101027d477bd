use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::PowerGame;
use crate::{GameError, Matrix};

/// Seeded Rayleigh fading: independent complex Gaussian amplitudes of mean power 1, and unit noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rayleigh {
    /// The number of users.
    pub users: usize,
    /// Each user's antennas. The power game has no use for it.
    pub transmit: usize,
    /// The receiver's antennas, or the power game's channels.
    pub receive: usize,
    /// Each user's power, which is also its mean ratio of signal to noise.
    pub budget: f64,
    /// The seed of all draws.
    pub seed: u64,
}

/// 4 users with 2 antennas and a budget of 10 each, and 4 receiving antennas.
impl Default for Rayleigh {
    fn default() -> Self {
        Self { users: 4, transmit: 2, receive: 4, budget: 10.0, seed: 0 }
    }
}

impl Rayleigh {
    /// The most numbers in a game's channels, or in its matrices.
    const MOST_NUMBERS: f64 = 2e8;

    /// The power game with this number. Draws are independent.
    pub fn power(&self, draw: u64) -> Result<PowerGame, GameError> {
        self.power_of(&self.amplitudes(1, draw, 0.0)?.next().unwrap_or_default())
    }

    /// The power games of successive rounds, whose amplitudes have this `correlation` with the last round's.
    pub fn fading_power(
        self,
        correlation: f64,
    ) -> Result<impl Iterator<Item = PowerGame> + Clone, GameError> {
        self.power(0)?;
        Ok(self
            .amplitudes(1, 0, correlation)?
            .map_while(move |amplitudes| self.power_of(&amplitudes).ok()))
    }

    fn power_of(&self, amplitudes: &[[f64; 2]]) -> Result<PowerGame, GameError> {
        let gain = |user: usize, channel: usize| {
            amplitudes[user * self.receive + channel].map(|part| part * part).iter().sum()
        };
        PowerGame::new(
            Matrix::from_fn(self.users, self.receive, gain),
            &vec![self.budget; self.users],
            &vec![1.0; self.receive],
        )
    }

    /// Amplitudes that follow h ← ρh + √(1 − ρ²)·fresh, for the `correlation` ρ.
    fn amplitudes(
        &self,
        transmit: usize,
        draw: u64,
        correlation: f64,
    ) -> Result<impl Iterator<Item = Vec<[f64; 2]>> + Clone + use<>, GameError> {
        if !(0.0..=1.0).contains(&correlation) {
            return Err(GameError::Parameter {
                name: "correlation, which lies between 0 and 1,",
                value: correlation,
            });
        }
        let numbers = self.users as f64 * transmit as f64 * self.receive.max(transmit) as f64;
        if numbers > Self::MOST_NUMBERS || self.users.max(self.receive) as f64 > Self::MOST_NUMBERS
        {
            return Err(GameError::Parameter {
                name: "number of amplitudes, which is at most 200 million,",
                value: numbers,
            });
        }
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(draw);
        let (mut amplitudes, mut fresh) =
            (vec![[0.0; 2]; self.users * transmit * self.receive], 1.0);
        Ok(std::iter::repeat_with(move || {
            for amplitude in &mut amplitudes {
                let change: [f64; 2] = [(); 2].map(|()| random.sample(rand_distr::StandardNormal));
                *amplitude = [0, 1]
                    .map(|part| correlation * amplitude[part] + fresh * change[part] / 2f64.sqrt());
            }
            fresh = (1.0 - correlation * correlation).sqrt();
            amplitudes.clone()
        }))
    }
}

#[cfg(feature = "faer")]
impl Rayleigh {
    /// The game with antennas that has this number. Draws are independent.
    pub fn mimo(&self, draw: u64) -> Result<super::MimoGame, GameError> {
        self.mimo_of(&self.amplitudes(self.transmit, draw, 0.0)?.next().unwrap_or_default())
    }

    /// Such games for successive rounds, whose amplitudes have this `correlation` with the last round's.
    pub fn fading_mimo(
        self,
        correlation: f64,
    ) -> Result<impl Iterator<Item = super::MimoGame> + Clone, GameError> {
        self.mimo(0)?;
        Ok(self
            .amplitudes(self.transmit, 0, correlation)?
            .map_while(move |amplitudes| self.mimo_of(&amplitudes).ok()))
    }

    fn mimo_of(&self, amplitudes: &[[f64; 2]]) -> Result<super::MimoGame, GameError> {
        let channel = |user: usize| {
            faer::Mat::from_fn(self.receive, self.transmit, |row, column| {
                let [re, im] = amplitudes[(user * self.transmit + column) * self.receive + row];
                faer::c64::new(re, im)
            })
        };
        super::MimoGame::new(
            &Vec::from_iter((0..self.users).map(channel)),
            &vec![self.budget; self.users],
        )
    }
}
