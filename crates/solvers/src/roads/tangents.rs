//! The chains' times while flow shifts: along their tangents, renewed when a load has moved far.

use gamedyn_games::congestion::{Latency, Link};

use super::chains::Chains;
use super::difference::Difference;

/// A tangent is trusted until the load, or the time, has changed by this share.
const TRUST: f64 = 0.2;

pub(super) struct Tangents<'a> {
    links: &'a [Link],
    chains: &'a Chains,
    tangents: Vec<Tangent>,
    /// The load at which each tangent touches its curve.
    anchors: Vec<f64>,
    /// Each chain's load beyond the anchor when it last coasted.
    earlier: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Tangent {
    time: f64,
    slope: f64,
    /// The load beyond the anchor.
    drift: f64,
    /// The drift up to which the tangent is trusted.
    radius: f64,
}

impl Tangent {
    /// Adds `change` to the load, and tells whether the tangent is then stale.
    #[inline]
    fn follow(&mut self, change: f64) -> bool {
        self.time += self.slope * change;
        self.drift += change;
        self.is_stale()
    }

    #[inline]
    fn is_stale(&self) -> bool {
        self.drift.abs() > self.radius
    }
}

impl<'a> Tangents<'a> {
    /// The tangents at the links' `loads`.
    pub(super) fn new(links: &'a [Link], chains: &'a Chains, loads: &[f64]) -> Self {
        let anchors =
            (0..chains.len()).map(|chain| loads[chains.links(chain)[0] as usize]).collect();
        let mut tangents = Self {
            links,
            chains,
            tangents: vec![Tangent::default(); chains.len()],
            anchors,
            earlier: vec![0.0; chains.len()],
        };
        (0..chains.len()).for_each(|chain| tangents.renew(chain));
        tangents
    }

    /// Renews the tangents whose error can exceed the relative `accuracy`.
    pub(super) fn sharpen(&mut self, accuracy: f64) {
        // The error grows with the square of the drift.
        let share = accuracy.sqrt();
        for chain in 0..self.tangents.len() {
            if self.tangents[chain].drift.abs() > share * self.tangents[chain].radius {
                self.renew(chain);
            }
        }
    }

    /// What the loaded side costs beyond the relieved one, and how fast that rises with a shift.
    #[inline]
    pub(super) fn measure(&self, difference: &Difference) -> (f64, f64) {
        let add = |(time, slope), &chain: &u32| {
            let tangent = &self.tangents[chain as usize];
            (time + tangent.time, slope + tangent.slope)
        };
        let [loaded, relieved] = difference.sides.map(|side| side.iter().fold((0.0, 0.0), add));
        (difference.offset + (loaded.0 - relieved.0), loaded.1 + relieved.1)
    }

    /// Shifts `load` from the relieved side to the loaded one. Tells whether a tangent was renewed.
    #[inline]
    pub(super) fn shift(&mut self, difference: &Difference, load: f64) -> bool {
        let mut is_stale = false;
        let [loaded, relieved] = difference.sides;
        for (side, change) in [(loaded, load), (relieved, -load)] {
            for &chain in side {
                is_stale |= self.tangents[chain as usize].follow(change);
            }
        }
        if is_stale {
            self.renew_stale(difference);
        }
        is_stale
    }

    /// The chains of `differences`, each once.
    pub(super) fn chains_of<'d>(
        &self,
        differences: impl Iterator<Item = Difference<'d>>,
    ) -> Vec<usize> {
        let mut is_used = vec![false; self.tangents.len()];
        differences
            .flat_map(|difference| difference.sides)
            .flatten()
            .for_each(|&chain| is_used[chain as usize] = true);
        (0..is_used.len()).filter(|&chain| is_used[chain]).collect()
    }

    /// Moves the load of `chains` on by `momentum` times its change since they last coasted.
    pub(super) fn coast(&mut self, chains: &[usize], momentum: f64) {
        for &chain in chains {
            let tangent = &mut self.tangents[chain];
            let change = tangent.drift - std::mem::replace(&mut self.earlier[chain], tangent.drift);
            if tangent.follow(momentum * change) {
                self.renew(chain);
            }
        }
    }

    #[inline(never)]
    fn renew_stale(&mut self, difference: &Difference) {
        for &chain in difference.sides.into_iter().flatten() {
            if self.tangents[chain as usize].is_stale() {
                self.renew(chain as usize);
            }
        }
    }

    fn renew(&mut self, chain: usize) {
        self.anchors[chain] += self.tangents[chain].drift;
        self.earlier[chain] -= self.tangents[chain].drift;
        let load = self.anchors[chain].max(0.0);
        let latencies =
            || self.chains.links(chain).iter().map(|&link| &self.links[link as usize].latency);
        let (mut time, mut slope, mut is_custom) = (0.0, 0.0, false);
        for latency in latencies() {
            let (more_time, more_slope) = latency.value_and_slope(load);
            (time, slope) = (time + more_time, slope + more_slope);
            is_custom |= matches!(latency, Latency::Custom(_));
        }
        // A power below 1 starts vertically. A step that ignores this overshoots, and is cut back.
        let slope = if slope.is_finite() { slope } else { 0.0 };
        let mut radius = TRUST * load.min(time / slope);
        if is_custom {
            // The user's own function may have a kink anywhere. It never falls, so both ends bound all between.
            let is_near = |drift: f64| {
                let there: f64 = latencies().map(|latency| latency.value(load + drift)).sum();
                (there - time - slope * drift).abs() <= 0.3 * slope * drift.abs()
            };
            let mut radii = [1.0, 0.1, 1e-3].map(|share| share * radius).into_iter();
            radius = radii
                .find(|&radius| radius == 0.0 || is_near(radius) && is_near(-radius))
                .unwrap_or(0.0);
        }
        self.tangents[chain] = Tangent { time, slope, drift: 0.0, radius };
    }
}
