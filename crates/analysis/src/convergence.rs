use serde::{Deserialize, Serialize};

/// Divergences below this are mostly the integrator's error.
const NOISE: f64 = 1e-13;

/// How fast a divergence h(t) from a run's own limit falls.
///
/// It falls exponentially only if unused strategies are strictly worse and the used ones' payoffs
/// are curved. Pigou's network fails the first condition, and there it falls like 1/t.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "law")]
#[non_exhaustive]
pub enum Convergence {
    /// h(t) ≤ `scale` · e^(−`rate`·t).
    Exponential {
        /// The least factor for which the bound holds at every sample.
        scale: f64,
        /// The rate c.
        rate: f64,
    },
    /// h(t) ≤ `scale` · t^(−`exponent`).
    Power {
        /// The least factor for which the bound holds at every sample.
        scale: f64,
        /// The exponent.
        exponent: f64,
    },
}

impl Convergence {
    /// The law that better fits samples `(t, h(t))`, such as KL(q‖x(t)) with q from a far longer run.
    ///
    /// It is fitted to the last three quarters of the samples above 10⁻¹³. `None` if there are fewer
    /// than 8 of them, or h falls by less than half over those that are fitted.
    pub fn fit(samples: &[(f64, f64)]) -> Option<Self> {
        let usable = samples
            .iter()
            .copied()
            .filter(|&(time, h)| time > 0.0 && h < f64::INFINITY)
            .take_while(|&(_, h)| h > NOISE);
        let usable: Vec<_> = usable.collect();
        let tail = &usable[usable.len() / 4..];
        if usable.len() < 8 || tail[tail.len() - 1].1 > tail[0].1 / 2.0 {
            return None;
        }
        let line = |clock: fn(f64) -> f64| {
            let (slope, misfit) =
                regress(&Vec::from_iter(tail.iter().map(|&(time, h)| (clock(time), h.ln()))));
            let counted = samples.iter().filter(|&&(_, h)| h > NOISE && h.is_finite());
            (
                counted
                    .map(|&(time, h)| h.ln() - slope * clock(time))
                    .fold(f64::NEG_INFINITY, f64::max)
                    .exp(),
                -slope,
                misfit,
            )
        };
        let ((scale, rate, misfit), (power_scale, exponent, power_misfit)) =
            (line(|time| time), line(f64::ln));
        let law = if misfit <= power_misfit {
            Self::Exponential { scale, rate }
        } else {
            Self::Power { scale: power_scale, exponent }
        };
        (rate > 0.0 && exponent > 0.0).then_some(law)
    }

    /// The time from which the bound is below `level`.
    pub fn time_to(&self, level: f64) -> f64 {
        match *self {
            Self::Exponential { scale, rate } => ((scale / level).ln() / rate).max(0.0),
            Self::Power { scale, exponent } => (scale / level).powf(1.0 / exponent),
        }
    }
}

/// The slope of the least-squares line, and the sum of the squared misses.
fn regress(points: &[(f64, f64)]) -> (f64, f64) {
    let sum = |term: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
    let (mean_x, mean_y) =
        (sum(&|x, _| x) / points.len() as f64, sum(&|_, y| y) / points.len() as f64);
    let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / sum(&|x, _| (x - mean_x).powi(2));
    (slope, sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2)))
}
