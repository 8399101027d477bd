use gamedyn_core::{Domain, Layout, Profile};
use gamedyn_geometry::Set;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Seeded random profiles: uniform on simplices, budget sets and boxes, and spread over other sets.
#[derive(Clone, Debug)]
pub struct Sampler {
    sets: Vec<Set>,
    layout: Layout,
    random: ChaCha8Rng,
}

impl Sampler {
    /// A sampler for players with these `sets`.
    pub fn new(sets: &[Set], seed: u64) -> Self {
        let layout = Layout::new(sets.iter().map(Domain::dim));
        Self { sets: sets.to_vec(), layout, random: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// The next profile.
    pub fn sample(&mut self) -> Profile {
        let mut profile = Profile::zeros(&self.layout);
        for (set, range) in self.sets.iter().zip(self.layout.ranges()) {
            sample(set, &mut self.random, &mut profile.flat_mut()[range]);
        }
        profile
    }

    /// A profile that is often near a corner or an edge, where uniform samples rarely go.
    pub(crate) fn probe(&mut self) -> Profile {
        let (mut point, other) = (self.sample(), self.sample());
        let mut corner = point.clone();
        for (set, range) in
            self.sets.iter().zip(self.layout.ranges()).filter(|(set, _)| set.radius().is_finite())
        {
            let stretch = self.random.random_range(0.0..6.0f64).exp2() - 1.0;
            let beyond = Vec::from_iter(
                range
                    .clone()
                    .map(|i| point.flat()[i] + stretch * (point.flat()[i] - other.flat()[i])),
            );
            set.project(&beyond, &mut corner.flat_mut()[range]);
        }
        point
            .flat_mut()
            .iter_mut()
            .zip(corner.flat())
            .for_each(|(x, corner)| *x += 0.99 * (corner - *x));
        point
    }
}

/// The point a `share` of the way from `from` to `to`.
pub(crate) fn between(from: &Profile, to: &Profile, share: f64) -> Profile {
    let mut point = from.clone();
    point.flat_mut().iter_mut().zip(to.flat()).for_each(|(x, to)| *x += share * (to - *x));
    point
}

fn sample(set: &Set, random: &mut ChaCha8Rng, point: &mut [f64]) {
    let mut exponential = || -(-random.random::<f64>()).ln_1p() + f64::MIN_POSITIVE;
    match set {
        Set::Simplex(_) | Set::Budget(_) => {
            point.fill_with(&mut exponential);
            let unspent = if matches!(set, Set::Budget(_)) { exponential() } else { 0.0 };
            let scale = set.radius() / (point.iter().sum::<f64>() + unspent);
            point.iter_mut().for_each(|x| *x *= scale);
        }
        Set::Bounds(bounds) => {
            for (x, &[lower, upper]) in point.iter_mut().zip(bounds.intervals()) {
                let (share, far) =
                    (random.random::<f64>(), random.random_range(-5.0..5.0f64).exp2());
                *x = match (lower.is_finite(), upper.is_finite()) {
                    (true, true) => lower + share * (upper - lower),
                    (true, false) => lower + far,
                    (false, true) => upper - far,
                    (false, false) => far.copysign(share - 0.5),
                };
            }
        }
        Set::Product(product) => {
            product.factors().for_each(|(factor, range)| sample(factor, random, &mut point[range]))
        }
        _ => {
            // A random point on a chord between two projections.
            let reach = if set.radius().is_finite() { 2.0 * set.radius() } else { 10.0 };
            let mut other = point.to_vec();
            for end in [&mut *point, &mut other] {
                set.project(
                    &Vec::from_iter(end.iter().map(|_| reach * random.random_range(-1.0..1.0))),
                    end,
                );
            }
            let share = random.random::<f64>();
            point.iter_mut().zip(other).for_each(|(x, other)| *x += share * (other - *x));
        }
    }
}
