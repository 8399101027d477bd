//! The routes and route flows of a whole game.

use std::sync::{Mutex, PoisonError};

use gamedyn_games::congestion::CongestionGame;
use gamedyn_games::congestion::shortest::{Batch, Router, Trees};
use rayon::prelude::*;

use super::bundle::{Bundle, Totals};

pub(super) struct Assignment<'a> {
    pub game: &'a CongestionGame,
    pub classes: Vec<ClassRoutes>,
    /// Search memory for each thread, made when the thread first needs it.
    trees: Vec<Mutex<Option<Trees>>>,
}

#[derive(Clone, Debug)]
pub(super) struct ClassRoutes {
    pub router: Router,
    pub bundles: Vec<Bundle>,
    /// What each segment cost at the last search.
    pub segment_costs: Vec<f64>,
    /// The number of segments when none was unused.
    tidy_count: usize,
}

impl<'a> Assignment<'a> {
    /// An assignment with no routes.
    pub(super) fn new(game: &'a CongestionGame) -> Self {
        let network = game.network();
        let classes = game.traffic().iter().map(|traffic| ClassRoutes {
            router: Router::new(network),
            bundles: Batch::split(network, traffic.pairs()).into_iter().map(Bundle::new).collect(),
            segment_costs: Vec::new(),
            tidy_count: 0,
        });
        let trees = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { game, classes: classes.collect(), trees }
    }

    /// Each class's flow on each link, summed afresh from the routes.
    pub(super) fn link_flows(&self) -> Vec<Vec<f64>> {
        self.classes.iter().map(ClassRoutes::link_flows).collect()
    }

    /// Searches all bundles under each class's link `costs`. The totals are in car equivalents.
    pub(super) fn search(&mut self, costs: &[Vec<f64>], margin: f64) -> Totals {
        let mut totals = Totals::default();
        for ((class, traffic), costs) in self.classes.iter_mut().zip(self.game.traffic()).zip(costs)
        {
            class.set_costs(costs);
            let prices = (&class.router, &class.segment_costs[..]);
            let search = |bundle: &mut Bundle| {
                let trees = &self.trees[rayon::current_thread_index().unwrap_or(0)];
                let mut trees = trees.lock().unwrap_or_else(PoisonError::into_inner);
                let trees = trees.get_or_insert_with(|| Trees::new(self.game.network()));
                bundle.search(&traffic.pairs()[bundle.batch.pairs()], prices, trees, margin)
            };
            let parts: Vec<Totals> =
                class.bundles.par_iter_mut().with_max_len(1).map(search).collect();
            for part in parts {
                totals.cheapest += traffic.car_equivalents() * part.cheapest;
                totals.excess += traffic.car_equivalents() * part.excess;
            }
        }
        totals
    }
}

impl ClassRoutes {
    /// The most partial sums of link flows that are kept at once.
    const MOST_SHARES: usize = 16;

    /// The bundle of a pair of the class, and the pair's position there.
    pub(super) fn locate(&self, pair: usize) -> (usize, usize) {
        let home = self.bundles.partition_point(|bundle| bundle.batch.pairs().end <= pair);
        (home, pair - self.bundles[home].batch.pairs().start)
    }

    fn set_costs(&mut self, costs: &[f64]) {
        if self.router.segments().count() > 3 * self.tidy_count && self.tidy_count > 0 {
            self.drop_unused_segments();
        }
        self.router.set_costs(costs);
        if self.tidy_count == 0 {
            self.tidy_count = self.router.segments().count();
        }
        self.price_segments(costs);
    }

    pub(super) fn price_segments(&mut self, costs: &[f64]) {
        self.segment_costs.clear();
        self.segment_costs.extend_from_slice(costs);
        self.router.segments().add_up(&mut self.segment_costs);
    }

    fn drop_unused_segments(&mut self) {
        let mut used = vec![false; self.router.segments().count()];
        for bundle in &self.bundles {
            let segments = bundle.paths().flat_map(|(_, path)| bundle.segments(path));
            segments.for_each(|&segment| used[segment as usize] = true);
        }
        let numbers = self.router.retain(used);
        self.bundles
            .par_iter_mut()
            .for_each(|bundle| bundle.compact(|segment| numbers[segment as usize]));
        self.tidy_count = self.router.segments().count();
    }

    fn link_flows(&self) -> Vec<f64> {
        let segments = self.router.segments();
        // The split depends on the routes alone, so the sums round alike on any number of threads.
        let paths: usize =
            self.bundles.iter().map(|bundle| bundle.mains.len() + bundle.alternatives.len()).sum();
        let shares =
            (paths / (1 + segments.count())).next_power_of_two().clamp(2, Self::MOST_SHARES);
        let load = |share: usize| {
            let mut flows = vec![0.0; segments.count()];
            self.bundles
                .iter()
                .skip(share)
                .step_by(shares)
                .for_each(|bundle| bundle.load(&mut flows));
            segments.spread(&mut flows);
            flows
        };
        let mut parts: Vec<Vec<f64>> = (0..shares).into_par_iter().map(load).collect();
        let mut flows = parts.swap_remove(0);
        for part in parts {
            flows.iter_mut().zip(part).for_each(|(flow, more)| *flow += more);
        }
        flows
    }
}
