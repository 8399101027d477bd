//! Many starts at once, across vector lanes and threads.

use gamedyn_core::{Flow, Lanes, Profile};
use gamedyn_integrators::{IntegrationError, LaneIntegrator};
use rayon::prelude::*;

use crate::simulation::starting_state;
use crate::{DynamicsError, Simulation};

/// The starts that one thread takes at a time.
const SHARE: usize = 8 * Lanes::COUNT;

impl Simulation {
    /// Where `flow` ends from each of `starts`, on the threads of the current rayon pool.
    ///
    /// Each start has its own steps, so its end depends on neither the other starts nor the threads.
    pub fn ensemble<F: Flow + Clone + Sync>(
        &self,
        flow: &F,
        starts: &[Profile],
    ) -> Result<Vec<Profile>, DynamicsError> {
        let method = self.method_for(flow)?;
        let suits_lanes = self.event.is_none() && self.break_points.is_empty();
        let share = SHARE.min(
            starts.len().div_ceil(Lanes::COUNT * rayon::current_num_threads()).max(1)
                * Lanes::COUNT,
        );
        let run_share = |(index, starts): (usize, &[Profile])| {
            let blame = |offset, error| DynamicsError::Member {
                index: index * share + offset,
                error: Box::new(error),
            };
            let (mut flow, mut ends) = (flow.clone(), Vec::with_capacity(starts.len()));
            match LaneIntegrator::new(&flow, method)?.filter(|_| suits_lanes) {
                Some(mut integrator) => {
                    let mut buffers = Buffers::new(&flow);
                    for starts in starts.chunks(Lanes::COUNT) {
                        let run = self.run_lanes(
                            &mut flow,
                            &mut integrator,
                            &mut buffers,
                            starts,
                            &mut ends,
                        );
                        run.map_err(|(lane, error)| blame(ends.len() + lane, error))?;
                    }
                }
                None => {
                    for start in starts {
                        ends.push(
                            self.run(&mut flow, start)
                                .map_err(|error| blame(ends.len(), error))?
                                .profile,
                        );
                    }
                }
            }
            Ok(ends)
        };
        let shares: Vec<Result<_, DynamicsError>> =
            starts.par_chunks(share).enumerate().map(run_share).collect();
        shares.into_iter().try_fold(Vec::with_capacity(starts.len()), |mut ends, share| {
            ends.append(&mut share?);
            Ok(ends)
        })
    }

    fn run_lanes(
        &self,
        flow: &mut impl Flow,
        integrator: &mut LaneIntegrator,
        Buffers { state, states, profiles }: &mut Buffers,
        starts: &[Profile],
        ends: &mut Vec<Profile>,
    ) -> Result<(), (usize, DynamicsError)> {
        for lane in 0..Lanes::COUNT {
            // Spare lanes repeat the last start.
            if let Some(start) = starts.get(lane) {
                starting_state(flow, start, state).map_err(|error| (lane, error))?;
            }
            states.iter_mut().zip(&*state).for_each(|(lanes, &y)| lanes.0[lane] = y);
        }
        integrator.advance(flow, states, self.end).map_err(|(lane, error)| (lane, error.into()))?;
        flow.profile_lanes(self.end, states, profiles);
        if let Some(lane) =
            (0..starts.len()).find(|&lane| profiles.iter().any(|x| !x.0[lane].is_finite()))
        {
            return Err((lane, IntegrationError::BlowUp { time: self.end }.into()));
        }
        ends.extend(starts.iter().enumerate().map(|(lane, start)| {
            let mut end = start.clone();
            end.flat_mut().iter_mut().zip(&*profiles).for_each(|(x, lanes)| *x = lanes.0[lane]);
            end
        }));
        Ok(())
    }
}

struct Buffers {
    state: Vec<f64>,
    states: Vec<Lanes>,
    profiles: Vec<Lanes>,
}

impl Buffers {
    fn new(flow: &impl Flow) -> Self {
        let lanes = |len| vec![Lanes::default(); len];
        Self {
            state: vec![0.0; flow.dim()],
            states: lanes(flow.dim()),
            profiles: lanes(flow.layout().dim()),
        }
    }
}
