//! Korpelevich's extragradient steps, with a searched rate and Anderson's acceleration.

use gamedyn_core::vector::sum_by;
use gamedyn_core::{ConvexGame, Domain};

use crate::anderson::Anderson;
use crate::newton::project;

/// x ← Π(x + γΦ(Π(x + γΦ(x)))). In a dissipative game no such step moves away from any equilibrium.
pub(super) struct Extragradient {
    pub profile: Vec<f64>,
    /// Where one step leads from there.
    image: Vec<f64>,
    rate: f64,
    anderson: Anderson,
    /// The accelerated steps that were taken, and the speed at the start.
    leaps: f64,
    first_speed: f64,
}

/// One step from x to x⁺ by way of x̂, and 2γ⟨Φ(x̂) − Φ(x), x⁺ − x̂⟩ / (‖x⁺ − x̂‖² + ‖x̂ − x‖²). The step is
/// safe if that is below 1.
struct Step {
    image: Vec<f64>,
    strain: f64,
}

impl Extragradient {
    /// `None` if no step from `start` has finite payoffs.
    pub(super) fn new(game: &mut impl ConvexGame, start: &[f64], rate: f64) -> Option<Self> {
        let (profile, anderson) = (start.to_vec(), Anderson::new(10));
        let mut this =
            Self { image: profile.clone(), profile, rate, anderson, leaps: 0.0, first_speed: 0.0 };
        this.plain(game)?;
        this.first_speed = this.speed();
        Some(this)
    }

    fn speed(&self) -> f64 {
        separation(&self.image, &self.profile) / self.rate
    }

    /// Takes one step. `None` if there is none with finite payoffs.
    pub(super) fn advance(&mut self, game: &mut impl ConvexGame) -> Option<()> {
        if let Some(guess) = self.anderson.extrapolate(&self.profile, &self.image) {
            let mut profile = guess.clone();
            project(game, &guess, &mut profile);
            // Leaps must lower the speed, and in the long run to 0, or plain steps take over.
            let allowed = self.speed().min(1e3 * self.first_speed / (1.0 + self.leaps));
            let is_better = |step: &Step| {
                step.strain <= 0.9 && separation(&step.image, &profile) <= allowed * self.rate
            };
            if let Some(step) = step(game, &profile, self.rate).filter(is_better) {
                (self.profile, self.image, self.leaps) = (profile, step.image, self.leaps + 1.0);
                if step.strain < 0.02 {
                    self.set_rate(2.0 * self.rate);
                    self.image.clone_from(&self.profile);
                    return self.plain(game);
                }
                return Some(());
            }
        }
        self.plain(game)
    }

    fn set_rate(&mut self, rate: f64) {
        self.rate = rate.min(1e300);
        self.anderson.forget();
    }

    /// Moves to the image, and finds the next at a rate that suits the payoffs there.
    fn plain(&mut self, game: &mut impl ConvexGame) -> Option<()> {
        let mut may_grow = true;
        for _ in 0..200 {
            match step(game, &self.image, self.rate).filter(|step| step.strain <= 0.9) {
                Some(step) if step.strain < 0.1 && may_grow => self.set_rate(2.0 * self.rate),
                Some(step) => {
                    self.profile = std::mem::replace(&mut self.image, step.image);
                    return Some(());
                }
                None => {
                    self.image.clone_from(&self.profile);
                    self.set_rate(0.5 * self.rate);
                }
            }
            may_grow = false;
        }
        None
    }
}

/// `None` if it meets payoffs that are not finite.
fn step(game: &mut impl ConvexGame, profile: &[f64], rate: f64) -> Option<Step> {
    let mut leap = |at: &[f64]| {
        let (mut pull, mut image) = (at.to_vec(), at.to_vec());
        game.incentives(0.0, at, &mut pull);
        for (set, own) in game.sets().iter().zip(game.layout().ranges()) {
            set.recenter(&mut pull[own]);
        }
        pull.iter_mut().zip(profile).for_each(|(pull, x)| *pull = x + rate * *pull);
        project(game, &pull, &mut image);
        sum_by([&pull], |[x]| x.abs()).is_finite().then_some((pull, image))
    };
    let (first, probe) = leap(profile)?;
    let (second, image) = leap(&probe)?;
    let work = sum_by([&second, &first, &image, &probe], |[a, b, x, z]| (a - b) * (x - z));
    let moves = separation(&image, &probe).powi(2) + separation(&probe, profile).powi(2);
    Some(Step { image, strain: 2.0 * work / moves.max(f64::MIN_POSITIVE) })
}

fn separation(a: &[f64], b: &[f64]) -> f64 {
    sum_by([a, b], |[a, b]| (a - b) * (a - b)).sqrt()
}
