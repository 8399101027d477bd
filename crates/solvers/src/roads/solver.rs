//! The rounds that both methods share.

use std::time::Instant;

use gamedyn_core::{Status, relative_gap};
use gamedyn_games::congestion::{CongestionError, CongestionGame, Route};

use super::assignment::Assignment;
use super::bundle::Totals;
use super::exchanges::Exchanges;
use super::solution::{Packed, Routes};
use super::warm_start::WarmStart;
use super::{Anarchy, ClassSolution, RoadSolution, frank_wolfe};
use crate::stopping::{Referee, stopping_setters};
use crate::{Progress, SolveError, Stopping};

/// How flow moves between routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Newton steps on merged exchanges between routes, as the [module](super) describes.
    #[default]
    Exchange,
    /// Frank and Wolfe's flow deviation, the classic baseline. Its gap falls like 1/iterations.
    FrankWolfe,
}

/// Solves congestion games, on the threads of the current rayon pool.
///
/// The result does not depend on the number of threads. No round raises the potential, so a run
/// that is stopped early returns its last flows.
#[derive(Default)]
pub struct RoadSolver<'a> {
    method: Method,
    stopping: Stopping,
    start: Option<WarmStart<'a>>,
    observer: Option<Box<dyn FnMut(Progress) + 'a>>,
}

impl<'a> RoadSolver<'a> {
    /// The fastest method, to a gap of 1e-10.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    stopping_setters!();

    /// Starts from the routes of an `earlier` solution.
    ///
    /// Demand and network may have changed. Flows are scaled to the new demand, routes that no
    /// longer exist are left out, and a pair left with none starts on its cheapest.
    pub fn warm_start(self, earlier: &'a RoadSolution) -> Self {
        Self { start: Some(WarmStart::Solution(earlier)), ..self }
    }

    /// Like [`warm_start`](Self::warm_start), from any `routes`, such as those in a file.
    pub fn start_on(self, routes: impl IntoIterator<Item = Route, IntoIter: 'a>) -> Self {
        Self { start: Some(WarmStart::Routes(Box::new(routes.into_iter()))), ..self }
    }

    /// Calls `observer` after each round.
    pub fn on_progress(self, observer: impl FnMut(Progress) + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// The Wardrop equilibrium, at which every used route is a cheapest one.
    pub fn equilibrium(mut self, game: &CongestionGame) -> Result<RoadSolution, SolveError> {
        self.solve(game, game)
    }

    /// The system optimum, which has the least total cost.
    ///
    /// It is the equilibrium under the marginal costs φ + yφ′. If those fall anywhere, as only a
    /// custom latency's can, it may be a local optimum.
    pub fn optimum(mut self, game: &CongestionGame) -> Result<RoadSolution, SolveError> {
        self.solve(game, &game.marginal()?)
    }

    /// The equilibrium, the optimum, and the ratio of their total costs.
    pub fn price_of_anarchy(mut self, game: &CongestionGame) -> Result<Anarchy, SolveError> {
        let began = Instant::now();
        let equilibrium = self.solve(game, game)?;
        self.stopping.limit = self.stopping.limit.left(began);
        let optimum = self.optimum(game)?;
        let loss = equilibrium.total_cost - optimum.total_cost;
        Ok(Anarchy { price: 1.0 + relative_gap(loss, optimum.total_cost), equilibrium, optimum })
    }

    /// Finds the equilibrium of `played`, and reports it in the costs of `game`.
    fn solve(
        &mut self,
        game: &CongestionGame,
        played: &CongestionGame,
    ) -> Result<RoadSolution, SolveError> {
        let mut referee = Referee::new(&self.stopping)?;
        let mut assignment = Assignment::new(played);
        if let Some(start) = self.start.take() {
            start.fill(&mut assignment);
        }
        survey(&mut assignment, f64::MAX)?;

        let mut exchanges = (self.method == Method::Exchange)
            .then(|| Exchanges::new(&assignment, referee.target()));
        let mut iterations = 0;
        let (status, last) = loop {
            let last = survey(&mut assignment, exchanges.as_ref().map_or(0.0, Exchanges::margin))?;
            if let Some(observer) = &mut self.observer {
                observer(Progress {
                    iterations,
                    gap: last.totals.gap(),
                    seconds: referee.seconds(),
                });
            }
            let potential = || played.potential(&last.flows).unwrap_or(f64::NAN);
            if let Some(status) = referee.verdict(iterations, last.totals.gap(), potential) {
                break (status, last);
            }
            match &mut exchanges {
                Some(exchanges) => {
                    exchanges.step(&mut assignment, &last.loads, last.totals, &|| {
                        referee.is_out_of_time()
                    })
                }
                None => frank_wolfe::step(&mut assignment, &last.flows)?,
            }
            iterations += 1;
        };

        let network = game.network();
        let mut links = network.links().iter().zip(&last.loads);
        let gap = match links.position(|(link, &load)| link.latency.is_overloaded(load)) {
            None => last.totals.gap(),
            Some(_) if status == Status::Limit => f64::INFINITY,
            Some(link) => {
                let [from, to] = network.end_ids(link);
                return Err(CongestionError::Overloaded { from, to }.into());
            }
        };
        let Survey { flows, loads, .. } = last;
        let costs = game.link_costs(&loads)?;
        let mut routes = Packed { game: game.clone(), classes: assignment.classes };
        routes
            .classes
            .iter_mut()
            .zip(&costs)
            .for_each(|(class, costs)| class.price_segments(costs));
        Ok(RoadSolution {
            status,
            gap,
            iterations,
            potential: game.potential(&flows)?,
            total_cost: game.total_cost(&flows)?,
            loads,
            classes: flows
                .into_iter()
                .zip(costs)
                .map(|(flows, costs)| ClassSolution { flows, costs })
                .collect(),
            routes: Routes::Packed(routes),
            seconds: referee.seconds(),
        })
    }
}

/// The state of the links under an assignment, and how far it is from equilibrium.
struct Survey {
    flows: Vec<Vec<f64>>,
    loads: Vec<f64>,
    totals: Totals,
}

/// Loads the links from the routes, and searches for routes that are cheaper by `margin`.
fn survey(assignment: &mut Assignment, margin: f64) -> Result<Survey, CongestionError> {
    let flows = assignment.link_flows();
    let loads = assignment.game.loads(&flows)?;
    let game = assignment.game;
    let costs = game.link_costs(&loads).or_else(|_| game.link_costs(&bearable(game, &loads)))?;
    let totals = assignment.search(&costs, margin);
    if !(totals.cheapest + totals.excess).is_finite() {
        return Err(CongestionError::Overflow);
    }
    Ok(Survey { flows, loads, totals })
}

/// `loads`, lowered on the links whose time they make astronomical.
///
/// The first loading can overflow a steep latency that the equilibrium hardly uses. Such a link only
/// has to look very dear. The costs of a result are always those of its true loads.
fn bearable(game: &CongestionGame, loads: &[f64]) -> Vec<f64> {
    let lowered = game.network().links().iter().zip(loads).map(|(link, &load)| {
        let mut halvings =
            std::iter::successors(Some(load), |load| (*load > 0.0).then_some(load / 2.0));
        halvings
            .find(|&load| link.latency.value(load) <= 1e200 || link.latency.value(load).is_nan())
            .unwrap_or(load)
    });
    lowered.collect()
}
