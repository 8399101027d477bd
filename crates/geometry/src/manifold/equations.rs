use gamedyn_core::with_scratch;

use super::skyline::Skyline;
use super::{Kind, Manifold};

/// A bound's row is folded into the diagonal, which takes a softness above 0.
const LEAST_SOFTNESS: f64 = 1e-200;

/// The linear equations for a move v and multipliers z at a point of a [`Manifold`]:
///
/// ```text
/// H v − Cᵀz = pull,    C v + S z = shortfall.
/// ```
///
/// C holds the constraints' gradients, and S their *softness*: 0 for one that binds, and infinite for one to
/// ignore. A row that others imply gets z = 0. The work is linear in the size for bounds and for sparse
/// constraints, and for a few dense ones. Like kernels, the methods trust the lengths of their slices.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Equations {
    manifold: Manifold,
    /// Each variable's place in the matrix, and then each constraint's. That is after its last variable.
    places: Vec<usize>,
    /// The variable at each place, if it has one.
    variables: Vec<Option<usize>>,
    skyline: Skyline,
    slopes: Vec<f64>,
    bends: Vec<f64>,
    softness: Vec<f64>,
    /// The least size of the pivot at each place.
    least_pivots: Vec<f64>,
    scratch: Vec<f64>,
}

impl Equations {
    /// Room for an H whose entries off the diagonal are the `couplings` and, if it `is_curved`, those of the
    /// constraints' second derivatives.
    pub fn new(manifold: &Manifold, couplings: &[(usize, usize)], is_curved: bool) -> Self {
        let (dim, kinds) = (manifold.dim, &manifold.kinds);
        let mut lasts = vec![0; kinds.len()];
        manifold.entries.iter().for_each(|&(row, variable)| lasts[row] = variable);
        let rows = (0..kinds.len()).filter(|&row| !matches!(kinds[row], Kind::Bound { .. }));
        let mut order = Vec::from_iter((0..dim).chain(rows.map(|row| dim + row)));
        order.sort_by_key(|&index| index.checked_sub(dim).map_or(index, |row| lasts[row]));
        let (mut places, mut firsts) =
            (vec![usize::MAX; dim + kinds.len()], Vec::from_iter(0..order.len()));
        order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        let slopes = manifold.entries.iter().map(|&(row, variable)| (dim + row, variable));
        let bends = manifold
            .bends
            .iter()
            .filter(|_| is_curved)
            .map(|&(slope, by)| (manifold.entries[slope].1, by));
        for (a, b) in slopes.chain(bends).chain(couplings.iter().copied()) {
            if let Some(first) = firsts.get_mut(places[a].max(places[b])) {
                *first = places[a].min(places[b]).min(*first);
            }
        }
        Self {
            places,
            variables: order.iter().map(|&index| (index < dim).then_some(index)).collect(),
            skyline: Skyline::new(firsts),
            slopes: vec![0.0; manifold.entries.len()],
            bends: vec![0.0; if is_curved { manifold.bends.len() } else { 0 }],
            softness: vec![0.0; kinds.len()],
            least_pivots: vec![0.0; order.len()],
            scratch: vec![0.0; order.len()],
            manifold: manifold.clone(),
        }
    }

    /// The manifold.
    pub fn manifold(&self) -> &Manifold {
        &self.manifold
    }

    /// Writes each constraint's function at `point`.
    pub fn evaluate(&self, point: &[f64], values: &mut [f64]) {
        self.manifold.evaluate(0, point, values);
    }

    /// Takes the derivatives at `point`.
    pub fn move_to(&mut self, point: &[f64]) {
        self.manifold.evaluate(1, point, &mut self.slopes);
        if !self.bends.is_empty() {
            self.manifold.evaluate(2, point, &mut self.bends);
        }
    }

    /// The entries of C: a constraint, a variable and a slope.
    #[inline]
    pub fn slopes(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.manifold
            .entries
            .iter()
            .zip(&self.slopes)
            .map(|(&(row, variable), &slope)| (row, variable, slope))
    }

    /// Writes the most that each constraint changes as one variable moves by its unit.
    pub fn measure(&self, units: &[f64], sizes: &mut [f64]) {
        sizes.fill(1e-150);
        self.slopes().for_each(|(row, variable, slope)| {
            sizes[row] = sizes[row].max(slope.abs() * units[variable])
        });
    }

    /// The entries of −Σ z∇²c, for these `multipliers` z.
    pub fn curvature<'a>(
        &'a self,
        multipliers: &'a [f64],
    ) -> impl Iterator<Item = (usize, usize, f64)> + 'a {
        let bends = self.manifold.bends.iter().zip(&self.bends);
        bends.filter_map(|(&(slope, by), bend)| {
            let (row, variable) = self.manifold.entries[slope];
            (multipliers[row] != 0.0).then(|| (variable, by, -multipliers[row] * bend))
        })
    }

    /// Factors the equations, where H is the sum of the `entries`. Where H has no pivot, a variable's `floor`
    /// stands in. If H `is_symmetric`, the result says whether it is positive on the moves that S allows.
    pub fn factor(
        &mut self,
        entries: impl IntoIterator<Item = (usize, usize, f64)>,
        is_symmetric: bool,
        softness: &[f64],
        floor: impl Fn(usize) -> f64,
    ) -> bool {
        let Self { manifold, places, skyline, variables, least_pivots, .. } = self;
        self.softness.copy_from_slice(softness);
        skyline.clear();
        entries
            .into_iter()
            .for_each(|(row, column, entry)| skyline.add(places[row], places[column], entry));
        for (&(row, variable), &slope) in manifold.entries.iter().zip(&self.slopes) {
            let (own, other) = (places[manifold.dim + row], places[variable]);
            if own == usize::MAX {
                skyline.add(other, other, slope * slope / softness[row].max(LEAST_SOFTNESS));
            } else if softness[row].is_finite() {
                skyline.add(own, other, slope);
                skyline.add(other, own, slope);
            }
        }
        let rows =
            places[manifold.dim..].iter().zip(softness).filter(|(place, _)| **place != usize::MAX);
        rows.for_each(|(&place, &softness)| {
            skyline.add(place, place, if softness.is_finite() { -softness } else { -1.0 })
        });

        let (mut negatives, mut dropped) = (0, 0);
        skyline.factor(is_symmetric, |place, pivot, size| match variables[place] {
            Some(variable) if pivot.abs() <= 1e-15 * size + 1e-250 => {
                1.0 / floor(variable).max(1e-14 * size)
            }
            None if pivot.abs() < least_pivots[place] => -1.0 / least_pivots[place],
            None if pivot.abs() <= 1e-13 * size + 1e-250 => {
                dropped += 1;
                0.0
            }
            _ => {
                negatives += if pivot.is_nan() { 1 << 20 } else { usize::from(pivot < 0.0) };
                1.0 / pivot
            }
        });
        negatives + dropped == variables.len() - manifold.dim
    }

    /// Replaces the `pull` by the move v, and the `shortfall` by the multipliers z.
    pub fn solve(&mut self, pull: &mut [f64], shortfall: &mut [f64]) {
        let (places, rows) = self.places.split_at(pull.len());
        places.iter().zip(&*pull).for_each(|(&place, &pull)| self.scratch[place] = pull);
        let constraints = || self.manifold.kinds.iter().zip(rows).zip(&self.softness);
        for (((kind, &place), softness), shortfall) in constraints().zip(&mut *shortfall) {
            *shortfall = if softness.is_finite() { *shortfall } else { 0.0 };
            match *kind {
                Kind::Bound { variable, slope, .. } => {
                    self.scratch[places[variable]] +=
                        slope * *shortfall / softness.max(LEAST_SOFTNESS)
                }
                _ => self.scratch[place] = *shortfall,
            }
        }
        self.skyline.solve(&mut self.scratch);
        places.iter().zip(&mut *pull).for_each(|(&place, change)| *change = self.scratch[place]);
        for (((kind, &place), softness), multiplier) in constraints().zip(shortfall) {
            *multiplier = match *kind {
                Kind::Bound { variable, slope, .. } => {
                    (*multiplier - slope * pull[variable]) / softness.max(LEAST_SOFTNESS)
                }
                _ => -self.scratch[place],
            };
        }
    }

    /// Factors the equations of the generalised replicator's metric, E + Σ∇g∇gᵀ/g, where the inequalities
    /// have these `values`. E is 0 on variables that have a bound, and 1 on the others.
    pub fn factor_metric(&mut self, values: &[f64]) {
        with_scratch(self.manifold.dim + values.len(), |scratch| {
            let (weights, softness) = scratch.split_at_mut(self.manifold.dim);
            weights.fill(1.0);
            softness.copy_from_slice(values);
            for (kind, softness) in self.manifold.kinds.iter().zip(&mut *softness) {
                match *kind {
                    Kind::Equality => *softness = 0.0,
                    Kind::Bound { variable, .. } => weights[variable] = 0.0,
                    Kind::Inequality => {}
                }
            }
            // As dependent inequalities close in, rounding alone would set their multipliers.
            for (&(row, _), slope) in self.manifold.entries.iter().zip(&self.slopes) {
                if self.manifold.kinds[row] == Kind::Inequality && softness[row].is_finite() {
                    self.least_pivots[self.places[self.manifold.dim + row]] += 1e-8 * slope * slope;
                }
            }
            self.factor(
                weights.iter().enumerate().map(|(at, &weight)| (at, at, weight)),
                true,
                softness,
                |_| 1e-150,
            );
        });
        self.least_pivots.fill(0.0);
    }
}
