//! What a road solver returns.

use gamedyn_core::Status;
use gamedyn_games::congestion::{CongestionGame, PairCost, Route, Trip};
use serde::{Deserialize, Serialize, Serializer};

use super::assignment::ClassRoutes;
use crate::unbounded;

/// Flows on a road network, with the gap that certifies them.
///
/// Costs are always the true ones, also at an optimum. Totals count vehicles by their car
/// equivalents.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoadSolution {
    /// Why the run ended.
    pub status: Status,
    /// Total cost over the cost of cheapest routes, minus 1; for an optimum, in marginal costs.
    #[serde(with = "unbounded")]
    pub gap: f64,
    /// The rounds of the method.
    pub iterations: usize,
    /// The time taken.
    pub seconds: f64,
    /// Beckmann's potential.
    pub potential: f64,
    /// What all vehicles pay together.
    pub total_cost: f64,
    /// Each link's load in cars.
    pub loads: Vec<f64>,
    /// Each class's flows and costs.
    pub classes: Vec<ClassSolution>,
    pub(super) routes: Routes,
}

/// One class's part of a [`RoadSolution`], link by link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClassSolution {
    /// The class's vehicles on each link.
    pub flows: Vec<f64>,
    /// What one of them pays on each link: infinity on a closed one.
    #[serde(with = "unbounded::list")]
    pub costs: Vec<f64>,
}

/// The equilibrium beside the optimum.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Anarchy {
    /// The price of anarchy: the equilibrium's total cost over the optimum's, or 1 if both are 0.
    pub price: f64,
    /// The Wardrop equilibrium.
    pub equilibrium: RoadSolution,
    /// The system optimum.
    pub optimum: RoadSolution,
}

impl RoadSolution {
    /// Each class's link flows, as the methods of a [`CongestionGame`] take them.
    pub fn flows(&self) -> Vec<Vec<f64>> {
        self.classes.iter().map(|class| class.flows.clone()).collect()
    }

    /// The routes that carry traffic, class by class and pair by pair.
    ///
    /// Their flows add up to the link flows. Unlike those, they need not be unique.
    pub fn routes(&self) -> impl Iterator<Item = Route> {
        self.routes.iter()
    }

    /// Each pair's demand and cost.
    pub fn pairs(&self) -> Vec<PairCost> {
        match &self.routes {
            Routes::Packed(packed) => packed.pairs(),
            Routes::Listed(routes) => {
                let pairs = routes.chunk_by(|a, b| (a.class, a.ends()) == (b.class, b.ends()));
                let costs = pairs.filter_map(|own| {
                    let [origin, destination] = own[0].ends()?;
                    let rate: f64 = own.iter().map(|route| route.flow).sum();
                    let cost = own.iter().map(|route| route.flow / rate * route.cost).sum();
                    Some(PairCost {
                        class: own[0].class,
                        trip: Trip { origin, destination, rate },
                        cost,
                    })
                });
                costs.collect()
            }
        }
    }
}

/// Routes stay in the solver's compact form until asked for. They are saved as a plain list.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Vec<Route>")]
pub(super) enum Routes {
    Packed(Packed),
    Listed(Vec<Route>),
}

impl Routes {
    fn iter(&self) -> Box<dyn Iterator<Item = Route> + '_> {
        match self {
            Self::Packed(packed) => Box::new(packed.routes()),
            Self::Listed(routes) => Box::new(routes.iter().cloned()),
        }
    }
}

impl From<Vec<Route>> for Routes {
    fn from(routes: Vec<Route>) -> Self {
        Self::Listed(routes)
    }
}

impl Serialize for Routes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().collect::<Vec<_>>())
    }
}

/// The solver's routes, with their segments priced at true costs.
#[derive(Clone, Debug)]
pub(super) struct Packed {
    pub game: CongestionGame,
    pub classes: Vec<ClassRoutes>,
}

impl Packed {
    fn routes(&self) -> impl Iterator<Item = Route> {
        let end_ids = |link| self.game.network().end_ids(link);
        self.classes.iter().enumerate().flat_map(move |(index, class)| {
            let paths = class
                .bundles
                .iter()
                .flat_map(|bundle| bundle.paths().map(move |(_, path)| (bundle, path)));
            let mut links = Vec::new();
            paths.filter(|(_, path)| path.flow > 0.0).map(move |(bundle, path)| {
                links.clear();
                class.router.segments().expand(bundle.segments(path), &mut links);
                Route::along(&links, end_ids, &class.segment_costs, index, path.flow)
            })
        })
    }

    fn pairs(&self) -> Vec<PairCost> {
        let mut pairs = Vec::new();
        for (index, (class, given)) in self.classes.iter().zip(self.game.classes()).enumerate() {
            let first = pairs.len();
            pairs.extend(given.trips.into_iter().map(|trip| PairCost {
                class: index,
                trip,
                cost: 0.0,
            }));
            for bundle in &class.bundles {
                let own = &mut pairs[first..][bundle.batch.pairs()];
                for (pair, path) in bundle.paths() {
                    own[pair].cost +=
                        path.flow / own[pair].trip.rate * bundle.cost(path, &class.segment_costs);
                }
            }
        }
        pairs
    }
}
