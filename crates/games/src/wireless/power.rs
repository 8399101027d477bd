use std::sync::Arc;

use gamedyn_core::{ConvexGame, Game, Layout, Potential, Profile, Shape, vectorized, with_scratch};
use gamedyn_geometry::{Set, Simplex};

use super::{Rates, Wireless, check_loudness, check_positive, check_profile};
use crate::{GameError, Matrix};

/// Users who split their power p over parallel channels: uₖ = Σₐ ln(1 + gₖₐpₖₐ / (σₐ² + Σₗ≠ₖ gₗₐpₗₐ)).
///
/// The sum capacity is Σₐ ln(1 + Σₖ gₖₐpₖₐ/σₐ²).
#[derive(Clone, Debug)]
pub struct PowerGame {
    /// gₖₐ/σₐ², laid out like a profile.
    gains: Arc<[f64]>,
    layout: Layout,
    sets: Arc<[Set]>,
}

impl PowerGame {
    /// The game with a row of `gains` and one of the `budgets` for each user, and each channel's `noise` σ².
    pub fn new(
        gains: impl Into<Matrix>,
        budgets: &[f64],
        noise: &[f64],
    ) -> Result<Self, GameError> {
        let gains = gains.into();
        let [users, channels] = gains.shape();
        if users * channels == 0 {
            return Err(GameError::Empty);
        }
        GameError::check_length("budgets, one for each user", users, budgets.len())?;
        GameError::check_length("noise levels, one for each channel", channels, noise.len())?;
        check_positive("budget", budgets).and(check_positive("noise", noise))?;
        let mut ratios = Vec::with_capacity(users * channels);
        for (user, budget) in budgets.iter().enumerate() {
            for (channel, noise) in noise.iter().enumerate() {
                match gains[(user, channel)] {
                    value if value < 0.0 => {
                        return Err(GameError::Parameter {
                            name: "gain, a ratio of powers and not in dB,",
                            value,
                        });
                    }
                    gain => {
                        check_loudness(gain / noise * budget).map(|()| ratios.push(gain / noise))?
                    }
                }
            }
        }
        let sets = budgets.iter().map(|&budget| Simplex::new(channels, budget).map(Set::from));
        Ok(Self {
            gains: ratios.into(),
            layout: Layout::new(vec![channels; users]),
            sets: sets.collect::<Result<_, _>>()?,
        })
    }

    /// The number of channels.
    pub fn channels(&self) -> usize {
        self.layout.range(0).len()
    }

    /// Each gain over its channel's noise, laid out like a profile.
    pub fn gains(&self) -> &[f64] {
        &self.gains
    }

    /// Each user's gains, with its part of `powers`.
    fn users<'a>(
        &'a self,
        powers: &'a [f64],
    ) -> impl DoubleEndedIterator<Item = (&'a [f64], &'a [f64])> {
        self.gains.chunks_exact(self.channels()).zip(powers.chunks_exact(self.channels()))
    }

    /// Lends `work` each channel's received power over its noise.
    fn with_received<T>(&self, powers: &[f64], work: impl FnOnce(&mut [f64]) -> T) -> T {
        with_scratch(self.channels(), |received| {
            vectorized(
                #[inline(always)]
                || {
                    for (gains, powers) in self.users(powers) {
                        received
                            .iter_mut()
                            .zip(gains.iter().zip(powers))
                            .for_each(|(sum, (g, p))| *sum += g * p);
                    }
                },
            );
            work(received)
        })
    }
}

impl Game for PowerGame {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.with_received(profile, |prices| {
            prices.iter_mut().for_each(|received| *received = 1.0 / (1.0 + *received));
            for (gains, payoffs) in
                self.gains.chunks_exact(prices.len()).zip(payoffs.chunks_exact_mut(prices.len()))
            {
                payoffs
                    .iter_mut()
                    .zip(gains.iter().zip(&*prices))
                    .for_each(|(payoff, (g, price))| *payoff = g * price);
            }
        });
    }

    fn shape(&self) -> Shape {
        // Φ is the gradient of the sum capacity, which is concave.
        Shape::default().concave(true).potential(true).dissipative(true)
    }
}

impl ConvexGame for PowerGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}

impl Potential for PowerGame {
    fn potential(&mut self, profile: &[f64]) -> f64 {
        self.with_received(profile, |received| received.iter().map(|ratio| ratio.ln_1p()).sum())
    }
}

impl Wireless for PowerGame {
    fn rates(&self, profile: &Profile) -> Result<Rates, GameError> {
        check_profile(self, profile)?;
        // Interference is added up from both ends, since taking a strong signal off the total would lose it.
        let received =
            Vec::from_iter(self.gains.iter().zip(profile.flat()).map(|(gain, power)| gain * power));
        let (channels, mut later) = (self.channels(), vec![1.0; received.len()]);
        (0..received.len() - channels)
            .rev()
            .for_each(|at| later[at] = later[at + channels] + received[at + channels]);
        let (mut earlier, mut own, mut successive) = (vec![0.0; channels], Vec::new(), Vec::new());
        for (received, later) in received.chunks(channels).zip(later.chunks(channels)) {
            own.push(
                (0..channels).map(|at| (received[at] / (later[at] + earlier[at])).ln_1p()).sum(),
            );
            successive.push((0..channels).map(|at| (received[at] / later[at]).ln_1p()).sum());
            earlier.iter_mut().zip(received).for_each(|(sum, received)| *sum += received);
        }
        Ok(Rates { own, successive, sum_capacity: earlier.iter().map(|ratio| ratio.ln_1p()).sum() })
    }
}
