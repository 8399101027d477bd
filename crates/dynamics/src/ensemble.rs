//! Many starts at once, across vector lanes and threads.

use std::time::Instant;

use gamedyn_core::{Flow, Lanes, Profile};
use gamedyn_integrators::{IntegrationError, LaneIntegrator, Method};
use rayon::prelude::*;

use crate::simulation::starting_state;
use crate::{DynamicsError, Ending, Simulation};

/// The coordinates, of all its starts together, that one thread takes at a time.
const SHARE: usize = 8192;

/// The position of a start that failed, and why.
type Failure = (usize, DynamicsError);

impl Simulation {
    /// Where `flow` ends from each of `starts`, on the threads of the current rayon pool.
    ///
    /// Each start has its own steps, so its end depends on neither the other starts nor the threads.
    /// There are fewer ends than starts only if the [limit](Self::limit) was reached.
    pub fn ensemble<F: Flow + Clone + Sync>(
        &self,
        flow: &F,
        starts: &[Profile],
    ) -> Result<Vec<Profile>, DynamicsError> {
        self.visit_all(flow, starts, [100])
            .map(|visits| visits.into_iter().map(|[end]| end).collect())
    }

    /// Where each run is after these rising `percents` of the time.
    pub(crate) fn visit_all<F: Flow + Clone + Sync, const N: usize>(
        &self,
        flow: &F,
        starts: &[Profile],
        percents: [usize; N],
    ) -> Result<Vec<[Profile; N]>, DynamicsError> {
        let (method, began) = (self.method_for(flow)?, Instant::now());
        let suits_lanes = self.event.is_none() && self.break_points.is_empty();
        // A limit drops unfinished shares, so those of a flow with short steps are small.
        let share = if flow.smoothness().step().is_some() { 1 } else { SHARE / flow.dim().max(1) }
            .min(starts.len().div_ceil(rayon::current_num_threads()))
            .max(1)
            .next_multiple_of(Lanes::COUNT);
        let times = percents.map(|percent| match (self.end * (percent as f64 / 100.0), method) {
            // A halt between fixed steps would change the run.
            (time, Method::Euler { step } | Method::RungeKutta4 { step }) if percent < 100 => {
                step * (time / step).floor()
            }
            (time, _) => time,
        });
        let run_share = |(index, starts): (usize, &[Profile])| {
            let mut flow = flow.clone();
            let ends = match LaneIntegrator::new(&flow, method)?.filter(|_| suits_lanes) {
                _ if self.limit.is_reached(began) => Ok(Vec::new()),
                Some(integrator) => self.run_lanes(&mut flow, integrator, starts, times, began),
                None => self.run_in_turn(&mut flow, starts, percents, began),
            };
            ends.map_err(|(offset, error)| DynamicsError::Member {
                index: index * share + offset,
                error: Box::new(error),
            })
        };
        let shares: Vec<Result<_, DynamicsError>> =
            starts.par_chunks(share).enumerate().map(run_share).collect();
        let mut ends = Vec::with_capacity(starts.len());
        for (index, part) in shares.into_iter().enumerate() {
            if ends.len() == index * share {
                ends.append(&mut part?);
            }
        }
        Ok(ends)
    }

    fn run_in_turn<const N: usize>(
        &self,
        flow: &mut impl Flow,
        starts: &[Profile],
        percents: [usize; N],
        began: Instant,
    ) -> Result<Vec<[Profile; N]>, Failure> {
        let mut all = Vec::new();
        for start in starts {
            let single =
                self.clone().samples(if N == 1 { 2 } else { 101 }).limit(self.limit.left(began));
            let (mut visits, mut taken) = ([(); N].map(|()| start.clone()), 0);
            // A run that an event ends stays there.
            let end = single.observe(flow, start, |sample| {
                let ahead =
                    visits.iter_mut().zip(percents).filter(|(_, percent)| taken <= *percent);
                ahead.for_each(|(visit, _)| visit.clone_from(sample.profile));
                taken += 1;
            });
            if end.map_err(|error| (all.len(), error))?.ending == Ending::Limit {
                break;
            }
            all.push(visits);
        }
        Ok(all)
    }

    fn run_lanes<const N: usize>(
        &self,
        flow: &mut impl Flow,
        mut integrator: LaneIntegrator,
        starts: &[Profile],
        times: [f64; N],
        began: Instant,
    ) -> Result<Vec<[Profile; N]>, Failure> {
        let (dim, layout) = (flow.dim(), flow.layout().clone());
        let mut groups = vec![Lanes::default(); dim * starts.len().div_ceil(Lanes::COUNT)];
        let mut state = vec![0.0; dim];
        for index in 0..starts.len().next_multiple_of(Lanes::COUNT) {
            // Spare lanes repeat the last start.
            if let Some(start) = starts.get(index) {
                starting_state(flow, start, &mut state).map_err(|error| (index, error))?;
            }
            let group = &mut groups[index / Lanes::COUNT * dim..];
            group.iter_mut().zip(&state).for_each(|(lanes, &y)| lanes.0[index % Lanes::COUNT] = y);
        }
        let mut all = Vec::from_iter(starts.iter().map(|start| [(); N].map(|()| start.clone())));
        let (mut profiles, mut now) = (vec![Lanes::default(); layout.dim()], 0.0);
        for (leg, time) in times.into_iter().enumerate() {
            let run = integrator
                .advance(flow, &mut groups, [now, time], &|| !self.limit.is_reached(began));
            if !run.map_err(|(index, error)| (index, error.into()))? {
                return Ok(Vec::new());
            }
            now = time;
            for (index, visits) in all.iter_mut().enumerate() {
                let (group, lane) = (index / Lanes::COUNT, index % Lanes::COUNT);
                if lane == 0 {
                    flow.profile_lanes(time, &groups[group * dim..][..dim], &mut profiles);
                }
                let visit = visits[leg].flat_mut();
                visit.iter_mut().zip(&profiles).for_each(|(x, lanes)| *x = lanes.0[lane]);
                if !visit.iter().all(|x| x.is_finite()) {
                    return Err((index, IntegrationError::BlowUp { time }.into()));
                }
            }
        }
        Ok(all)
    }
}
