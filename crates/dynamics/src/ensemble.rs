//! Many starts at once, across vector lanes and threads.

use std::time::Instant;

use gamedyn_core::{Flow, Lanes, Profile};
use gamedyn_integrators::{IntegrationError, LaneIntegrator};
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
        let (method, began) = (self.method_for(flow)?, Instant::now());
        let suits_lanes = self.event.is_none() && self.break_points.is_empty();
        let share = (SHARE / flow.dim().max(1))
            .min(starts.len().div_ceil(rayon::current_num_threads()))
            .max(1)
            .next_multiple_of(Lanes::COUNT);
        let run_share = |(index, starts): (usize, &[Profile])| {
            let mut flow = flow.clone();
            let ends = match LaneIntegrator::new(&flow, method)?.filter(|_| suits_lanes) {
                _ if self.limit.is_reached(began) => Ok(Vec::new()),
                Some(integrator) => self.run_lanes(&mut flow, integrator, starts, began),
                None => self.run_in_turn(&mut flow, starts, began),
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

    fn run_in_turn(
        &self,
        flow: &mut impl Flow,
        starts: &[Profile],
        began: Instant,
    ) -> Result<Vec<Profile>, Failure> {
        let (mut ends, mut single) = (Vec::new(), self.clone());
        for start in starts {
            single.limit.time = self.limit.time.map(|time| time.saturating_sub(began.elapsed()));
            match single.run(flow, start).map_err(|error| (ends.len(), error))? {
                outcome if outcome.ending == Ending::Limit => break,
                outcome => ends.push(outcome.profile),
            }
        }
        Ok(ends)
    }

    fn run_lanes(
        &self,
        flow: &mut impl Flow,
        mut integrator: LaneIntegrator,
        starts: &[Profile],
        began: Instant,
    ) -> Result<Vec<Profile>, Failure> {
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
        let run =
            integrator.advance(flow, &mut groups, self.end, &|| !self.limit.is_reached(began));
        if !run.map_err(|(index, error)| (index, error.into()))? {
            return Ok(Vec::new());
        }
        let mut ends = Vec::with_capacity(starts.len());
        let mut profiles = vec![Lanes::default(); layout.dim()];
        for group in groups.chunks(dim.max(1)) {
            flow.profile_lanes(self.end, group, &mut profiles);
            for lane in 0..Lanes::COUNT.min(starts.len() - ends.len()) {
                let values = Vec::from_iter(profiles.iter().map(|lanes| lanes.0[lane]));
                let end = Profile::from_flat(&layout, values)
                    .filter(|end| end.flat().iter().all(|x| x.is_finite()));
                let blow_up = || (ends.len(), IntegrationError::BlowUp { time: self.end }.into());
                ends.push(end.ok_or_else(blow_up)?);
            }
        }
        Ok(ends)
    }
}
