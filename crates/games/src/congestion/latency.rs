use std::fmt;
use std::sync::Arc;

use super::quadrature;

/// The share of a queue's capacity beyond which it counts as overloaded.
const QUEUE_LIMIT: f64 = 1.0 - 1e-9;

/// The time φ(y) that a link takes under the load y. It is never negative and never falls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Latency {
    /// The Bureau of Public Roads' curve, time · (1 + b · (y / capacity)^power).
    ///
    /// An infinite time closes the link, and so does zero capacity with b > 0.
    Bpr {
        /// The time on the empty link.
        time: f64,
        /// The load at which the delay is b · time.
        capacity: f64,
        /// The relative delay at capacity, usually 0.15.
        b: f64,
        /// The steepness, usually 4.
        power: f64,
    },
    /// Σ aₖyᵏ, from the constant term up. No coefficient is negative.
    Polynomial(Vec<f64>),
    /// The delay of an M/M/1 queue, 1 / (capacity − y).
    ///
    /// From one part in 10⁹ below capacity the curve goes on as its tangent, so that a method can
    /// pass through overloads. An equilibrium out there is reported as an error.
    Queue {
        /// The service rate.
        capacity: f64,
    },
    /// The user's own function.
    Custom(Arc<dyn LatencyFunction>),
}

/// A latency of the user's own, defined for all loads from 0. See also [`Latency::custom`].
pub trait LatencyFunction: Send + Sync {
    /// φ(y), which must be finite, never negative and never falling.
    fn value(&self, load: f64) -> f64;

    /// φ′(y).
    fn slope(&self, load: f64) -> f64;

    /// φ″(y), by default from a difference of slopes. It only sizes steps towards the optimum.
    fn curvature(&self, load: f64) -> f64 {
        let step = 1e-6 * load;
        if step > 0.0 { (self.slope(load + step) - self.slope(load)) / step } else { 0.0 }
    }

    /// ∫₀ʸ φ, by default from adaptive quadrature.
    fn integral(&self, load: f64) -> f64 {
        quadrature::integrate(&|y| self.value(y), load)
    }

    /// Whether `load` is more than the link can carry.
    fn is_overloaded(&self, _load: f64) -> bool {
        false
    }
}

impl Latency {
    /// The usual road: b = 0.15 and power 4.
    pub fn bpr(time: f64, capacity: f64) -> Self {
        Self::Bpr { time, capacity, b: 0.15, power: 4.0 }
    }

    /// A time that does not depend on the load.
    pub fn constant(time: f64) -> Self {
        Self::Polynomial(vec![time])
    }

    /// time + slope · y.
    pub fn affine(time: f64, slope: f64) -> Self {
        Self::Polynomial(vec![time, slope])
    }

    /// A link that nobody can use.
    pub fn closed() -> Self {
        Self::bpr(f64::INFINITY, 0.0)
    }

    /// A latency from closures for φ and φ′.
    pub fn custom(
        value: impl Fn(f64) -> f64 + Send + Sync + 'static,
        slope: impl Fn(f64) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::Custom(Arc::new(Closures { value, slope }))
    }

    /// Whether nobody can use the link.
    pub fn is_closed(&self) -> bool {
        match *self {
            Self::Bpr { time, capacity, b, .. } => {
                time == f64::INFINITY || (capacity == 0.0 && b > 0.0)
            }
            Self::Queue { capacity } => capacity == 0.0,
            Self::Polynomial(_) | Self::Custom(_) => false,
        }
    }

    /// Whether the time is known not to depend on the load.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Bpr { time, b, power, .. } => *time == 0.0 || *b == 0.0 || *power == 0.0,
            Self::Polynomial(coefficients) => coefficients.iter().skip(1).all(|&a| a == 0.0),
            Self::Queue { .. } | Self::Custom(_) => false,
        }
    }

    /// Whether the time is known to be an affine function of the load.
    pub(super) fn is_affine(&self) -> bool {
        match self {
            Self::Bpr { power, .. } => *power == 1.0 || self.is_constant() || self.is_closed(),
            Self::Polynomial(coefficients) => coefficients.iter().skip(2).all(|&a| a == 0.0),
            Self::Queue { .. } | Self::Custom(_) => false,
        }
    }

    /// Whether `load` is more than the link can carry.
    pub fn is_overloaded(&self, load: f64) -> bool {
        match self {
            Self::Queue { capacity } => load > QUEUE_LIMIT * capacity,
            Self::Custom(function) => function.is_overloaded(load),
            Self::Bpr { .. } | Self::Polynomial(_) => false,
        }
    }

    /// φ(y), which is infinite on a closed link.
    #[inline]
    pub fn value(&self, load: f64) -> f64 {
        match self {
            _ if self.is_closed() => f64::INFINITY,
            Self::Custom(function) => function.value(load),
            _ => self.value_and_slope(load).0,
        }
    }

    /// φ(y) and φ′(y) on an open link, for the price of one.
    #[inline]
    pub fn value_and_slope(&self, load: f64) -> (f64, f64) {
        match *self {
            Self::Bpr { time, b, .. } if self.is_constant() => (time * (1.0 + b), 0.0),
            Self::Bpr { time, capacity, b, power } => {
                let ratio = load / capacity;
                let rise =
                    if power == 4.0 { ratio * ratio * ratio } else { ratio.powf(power - 1.0) };
                let delay = if ratio > 0.0 { b * rise * ratio } else { 0.0 };
                (time * (1.0 + delay), time * b * power * rise / capacity)
            }
            Self::Polynomial(ref coefficients) => {
                let horner = |(value, slope), a| (value * load + a, slope * load + value);
                coefficients.iter().rfold((0.0, 0.0), horner)
            }
            Self::Queue { capacity } => {
                let (delay, excess) = queue(capacity, load);
                (delay + excess * delay * delay, delay * delay)
            }
            Self::Custom(ref function) => (function.value(load), function.slope(load)),
        }
    }

    /// ∫₀ʸ φ, the link's term in Beckmann's potential.
    pub fn integral(&self, load: f64) -> f64 {
        match *self {
            _ if load == 0.0 => 0.0,
            Self::Bpr { time, power, .. } => {
                load * (time + (self.value(load) - time) / (power + 1.0))
            }
            Self::Polynomial(ref coefficients) => {
                let terms = coefficients.iter().enumerate();
                terms.rfold(0.0, |sum, (k, a)| (sum + a / (k + 1) as f64) * load)
            }
            Self::Queue { capacity } => {
                let (delay, excess) = queue(capacity, load);
                let beyond = excess * delay;
                ((load - excess) * delay).ln_1p() + beyond * (1.0 + beyond / 2.0)
            }
            Self::Custom(ref function) => function.integral(load),
        }
    }

    /// yφ′(y): the delay that one more car causes all the others, and so the toll it should pay.
    pub fn externality(&self, load: f64) -> f64 {
        if load > 0.0 { load * self.value_and_slope(load).1 } else { 0.0 }
    }

    /// The marginal cost φ + yφ′, whose equilibrium is the system optimum.
    pub fn marginal(&self) -> Self {
        match *self {
            _ if self.is_closed() => self.clone(),
            Self::Bpr { time, capacity, b, power } => {
                Self::Bpr { time, capacity, b: b * (power + 1.0), power }
            }
            Self::Polynomial(ref coefficients) => {
                Self::Polynomial((1..).zip(coefficients).map(|(k, a)| f64::from(k) * a).collect())
            }
            Self::Queue { .. } | Self::Custom(_) => Self::Custom(Arc::new(Marginal(self.clone()))),
        }
    }

    /// The first parameter that is out of range, with its name.
    pub(super) fn bad_parameter(&self) -> Option<(&'static str, f64)> {
        let check =
            |name, value: f64| (!(0.0..f64::INFINITY).contains(&value)).then_some((name, value));
        let check_unbounded =
            |name, value: f64| check(name, value).filter(|_| value != f64::INFINITY);
        match *self {
            Self::Bpr { time, capacity, b, power } => check_unbounded("time", time)
                .or(check_unbounded("capacity", capacity))
                .or(check("B", b))
                .or(check("power", power)),
            Self::Polynomial(ref coefficients) => {
                coefficients.iter().find_map(|&a| check("coefficient", a))
            }
            Self::Queue { capacity } => check("capacity", capacity),
            Self::Custom(ref function) => check("latency at zero load", function.value(0.0)),
        }
    }
}

/// A queue's delay up to its limit, and the load beyond that limit.
fn queue(capacity: f64, load: f64) -> (f64, f64) {
    let served = load.min(QUEUE_LIMIT * capacity);
    (1.0 / (capacity - served), load - served)
}

impl fmt::Debug for dyn LatencyFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

struct Closures<V, S> {
    value: V,
    slope: S,
}

impl<V, S> LatencyFunction for Closures<V, S>
where
    V: Fn(f64) -> f64 + Send + Sync,
    S: Fn(f64) -> f64 + Send + Sync,
{
    fn value(&self, load: f64) -> f64 {
        (self.value)(load)
    }

    fn slope(&self, load: f64) -> f64 {
        (self.slope)(load)
    }
}

struct Marginal(Latency);

impl LatencyFunction for Marginal {
    fn value(&self, load: f64) -> f64 {
        self.0.value(load) + self.0.externality(load)
    }

    fn slope(&self, load: f64) -> f64 {
        let curvature = match self.0 {
            Latency::Queue { capacity } if !self.is_overloaded(load) => {
                2.0 / (capacity - load).powi(3)
            }
            Latency::Custom(ref function) if load > 0.0 => function.curvature(load),
            _ => 0.0,
        };
        2.0 * self.0.value_and_slope(load).1 + load * curvature
    }

    fn integral(&self, load: f64) -> f64 {
        load * self.0.value(load)
    }

    fn is_overloaded(&self, load: f64) -> bool {
        self.0.is_overloaded(load)
    }
}
