//! Basins of attraction, from the ends of an ensemble.

use std::time::Instant;

use gamedyn_core::{Flow, Profile, distance, sup_norm};

use crate::{DynamicsError, Simulation};

/// Ends this near each other, relative to the profiles' size, are at the same point.
const SAME: f64 = 1e-3;
/// Beyond this many, the ends lie on a continuum or a cycle.
const MOST_ATTRACTORS: usize = 1000;

/// Which starts lead where.
#[derive(Clone, Debug, PartialEq)]
pub struct Basins {
    /// Where each start ended.
    pub ends: Vec<Profile>,
    /// The points at which runs settled, the most attractive first.
    pub attractors: Vec<Attractor>,
    /// For each start, the position of its attractor, or `None` if it had not settled.
    pub labels: Vec<Option<usize>>,
}

/// A point at which runs settled.
#[derive(Clone, Debug, PartialEq)]
pub struct Attractor {
    /// The first end that settled there.
    pub profile: Profile,
    /// How many did.
    pub starts: usize,
}

impl Simulation {
    /// Runs an [`ensemble`](Self::ensemble), and groups the starts by where they settle.
    ///
    /// A run has settled if it is at the same point, to one part in 1,000, at the end and at 87% of
    /// the time. That is evidence, not proof: a cycle along the boundary lingers at its corners.
    pub fn basins<F: Flow + Clone + Sync>(
        &self,
        flow: &F,
        starts: &[Profile],
    ) -> Result<Basins, DynamicsError> {
        let (began, mut shorter, mut whole) = (Instant::now(), self.clone(), self.clone());
        shorter.end *= 0.87;
        shorter.limit.time = self.limit.time.map(|time| time / 2);
        let earlier = shorter.ensemble(flow, starts)?;
        whole.limit.time = self.limit.time.map(|time| time.saturating_sub(began.elapsed()));
        let ends = whole.ensemble(flow, &starts[..earlier.len()])?;
        let radius = SAME * sup_norm(starts.iter().flat_map(Profile::flat).copied());
        let is_same = |a: &Profile, b: &Profile| distance(a.flat(), b.flat()) <= radius;

        let mut found: Vec<Attractor> = Vec::new();
        let mut label = |(end, earlier): (&Profile, &Profile)| {
            if !is_same(end, earlier) {
                return None;
            }
            let index = found
                .iter()
                .position(|attractor| is_same(&attractor.profile, end))
                .unwrap_or(found.len());
            if index == found.len() && index < MOST_ATTRACTORS {
                found.push(Attractor { profile: end.clone(), starts: 0 });
            }
            found.get_mut(index)?.starts += 1;
            Some(index)
        };
        let mut labels: Vec<_> = ends.iter().zip(&earlier).map(&mut label).collect();

        let mut ranked: Vec<_> = found.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, attractor)| std::cmp::Reverse(attractor.starts));
        let mut ranks = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(rank, &(index, _))| ranks[index] = rank);
        labels.iter_mut().flatten().for_each(|label| *label = ranks[*label]);
        Ok(Basins {
            ends,
            attractors: ranked.into_iter().map(|(_, attractor)| attractor).collect(),
            labels,
        })
    }
}
