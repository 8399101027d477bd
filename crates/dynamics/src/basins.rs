//! Basins of attraction, from the ends of an ensemble.

use std::time::Instant;

use gamedyn_core::{Flow, Limit, Profile, sup_distance, sup_norm};
use serde::{Deserialize, Serialize};

use crate::{DynamicsError, Ending, Simulation};

/// Ends this near each other, relative to the profiles' size, are at the same point.
const SAME: f64 = 1e-3;
/// Beyond this many, the ends lie on a continuum or a cycle.
const MOST_ATTRACTORS: usize = 1000;

/// Which starts lead where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Basins {
    /// Where each start ended.
    pub ends: Vec<Profile>,
    /// The points at which runs settled, the most attractive first.
    pub attractors: Vec<Attractor>,
    /// For each start, the position of its attractor, or `None` if it had not settled.
    pub labels: Vec<Option<usize>>,
}

/// A point at which runs settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// the time, has nearly stopped, and a run that starts close by stays close. That is evidence, not proof.
    pub fn basins<F: Flow + Clone + Sync>(
        &self,
        flow: &F,
        starts: &[Profile],
    ) -> Result<Basins, DynamicsError> {
        let began = Instant::now();
        let visits = self.visit_all(flow, starts, [87, 100])?;
        let (earlier, ends): (Vec<_>, Vec<_>) = visits.into_iter().map(<(_, _)>::from).unzip();
        let radius = SAME * sup_norm(starts.iter().flat_map(Profile::flat).copied());

        // Each point at which runs stood still, and whether it holds them: a saddle only delays them.
        let mut found: Vec<(Attractor, bool)> = Vec::new();
        let mut label = |((end, earlier), start): ((&Profile, &Profile), &Profile)| {
            let creep = sup_distance(end.flat(), earlier.flat());
            if creep > radius
                || creep > 0.05 * sup_distance(end.flat(), start.flat()) + 1e-9 * radius
            {
                return None;
            }
            let is_same = |(attractor, _): &(Attractor, _)| {
                sup_distance(attractor.profile.flat(), end.flat()) <= radius
            };
            let index = found.iter().position(is_same).unwrap_or(found.len());
            // A run that was cut short still gets its first few attractors. Each check costs as much as one start.
            let most = || if self.limit.is_reached(began) { 10 } else { MOST_ATTRACTORS };
            if index == found.len() && index < most() {
                let holds = self.clone().limit(Limit::default()).holds(
                    &mut flow.clone(),
                    end,
                    start,
                    radius,
                );
                found.push((Attractor { profile: end.clone(), starts: 0 }, holds));
            }
            found.get_mut(index).filter(|(_, holds)| *holds)?.0.starts += 1;
            Some(index)
        };
        let mut labels: Vec<_> = ends.iter().zip(&earlier).zip(starts).map(&mut label).collect();

        let mut ranked: Vec<_> =
            found.into_iter().map(|(attractor, _)| attractor).enumerate().collect();
        ranked.sort_by_key(|(_, attractor)| std::cmp::Reverse(attractor.starts));
        let mut ranks = vec![0; ranked.len()];
        ranked.iter().enumerate().for_each(|(rank, &(index, _))| ranks[index] = rank);
        labels.iter_mut().flatten().for_each(|label| *label = ranks[*label]);
        Ok(Basins {
            ends,
            attractors: ranked
                .into_iter()
                .map(|(_, each)| each)
                .filter(|each| each.starts > 0)
                .collect(),
            labels,
        })
    }

    /// Whether a run from `radius` off `end`, on the side of `start`, stays within 30 times that.
    fn holds(self, flow: &mut impl Flow, end: &Profile, start: &Profile, radius: f64) -> bool {
        let share = (radius / sup_distance(end.flat(), start.flat())).min(1.0);
        let (mut near, end) = (end.clone(), end.clone());
        near.flat_mut()
            .iter_mut()
            .zip(start.flat())
            .for_each(|(x, start)| *x += share * (start - *x));
        let watch =
            self.stop_when(move |_, now| sup_distance(now.flat(), end.flat()) > 30.0 * radius);
        watch.run(flow, &near).is_ok_and(|outcome| outcome.ending == Ending::Finished)
    }
}
