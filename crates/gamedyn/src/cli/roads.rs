//! Road networks on the command line: their options, their description, their routes and their links.

use std::path::{Path, PathBuf};

use clap::Args;
use gamedyn::formats::{RoadOptions, Roads, tables};
use gamedyn::games::congestion::{CongestionGame, RouteSet};
use gamedyn::games::{AnyGame, NamedGame, Names};
use gamedyn::solvers::roads::{RoadSolution, RoadSolver};
use gamedyn::{Game, Limit, Profile, Status};
use serde_json::json;

use crate::error::Error;
use crate::numbers::non_negative;
use crate::report::Report;
use crate::words::{counted, rounded};

#[derive(Args)]
pub struct RoadArgs {
    /// A TNTP trips file or, with links in CSV, a table of demand; repeat it for several vehicle classes [default: the one beside GAME]
    #[arg(long, value_name = "FILE", help_heading = "Roads")]
    trips: Vec<PathBuf>,
    /// The load of one vehicle of each class, in cars [default: 1]
    #[arg(long, value_name = "CARS,...", value_delimiter = ',', help_heading = "Roads")]
    car_equivalents: Vec<f64>,
    /// The time that a unit of toll is worth [default: as in the files]
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = "Roads")]
    toll_factor: Option<f64>,
    /// The time that a unit of length is worth [default: as in the files]
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = "Roads")]
    distance_factor: Option<f64>,
    /// Multiply all trips by this [default: as in the files]
    #[arg(long, value_name = "X", value_parser = non_negative, help_heading = "Roads")]
    demand_scale: Option<f64>,
    /// Leave out trips that have no route
    #[arg(long, help_heading = "Roads")]
    drop_unreachable: bool,
}

impl RoadArgs {
    pub fn options(&self) -> Result<RoadOptions, Error> {
        let classes = self.trips.len().max(1);
        if ![0, classes].contains(&self.car_equivalents.len()) {
            return Error::usage(format!(
                "--car-equivalents needs {}, one for each class",
                counted(classes, "number")
            ));
        }
        Ok(RoadOptions::default()
            .trips(&self.trips)
            .car_equivalents(&self.car_equivalents[..])
            .toll_factor(self.toll_factor)
            .distance_factor(self.distance_factor)
            .demand_scale(self.demand_scale)
            .drop_unreachable(self.drop_unreachable))
    }
}

pub fn describe(name: &str, Roads { game, dropped, .. }: &Roads, report: &mut Report) {
    let pairs = game.traffic().iter().flat_map(|traffic| traffic.pairs());
    let (count, trips) =
        pairs.fold((0, 0.0), |(count, trips), pair| (count + 1, trips + pair.rate));
    let network = game.network();
    let sizes = [(network.nodes().len(), "node"), (network.links().len(), "link"), (count, "pair")];
    let sizes = sizes.map(|(count, noun)| counted(count, noun)).join(", ");
    report.row("game", format!("{name}: {sizes}, demand {}", rounded(trips, 7)));
    if let Some(dropped) = dropped {
        report.row("dropped", dropped);
        report.field("dropped", json!({ "pairs": dropped.pairs, "trips": dropped.rate }));
    }
}

/// The game on a choice of routes that includes those of the equilibrium, and that equilibrium.
pub fn on_routes(
    whole: &CongestionGame,
    limit: Limit,
    report: &mut Report,
) -> Result<(NamedGame, RoadSolution), Error> {
    let mut routes = RouteSet::new(whole)?;
    let equilibrium = RoadSolver::new().limit(limit).equilibrium(whole)?;
    if equilibrium.status != Status::Converged {
        report.row(
            "note",
            format!(
                "the routes come from a solve that ended at a gap of {}",
                rounded(equilibrium.gap, 2)
            ),
        );
    }
    routes.add(equilibrium.routes())?;
    // Routes that are best in lighter and heavier traffic give the learners something to reject.
    for scale in [0.5, 1.5, 3.0] {
        // A latency of the user's own need not be defined that far.
        routes
            .add_cheapest(&Vec::from_iter(equilibrium.loads.iter().map(|load| scale * load)))
            .ok();
    }
    let game = routes.into_game();
    report.row("routes", game.layout().dim());
    let (listed, mut names) = (game.routes(&Profile::zeros(game.layout()))?, Names::default());
    for own in game.layout().ranges().map(|range| &listed[range]) {
        let class = if whole.traffic().len() > 1 {
            format!(" (class {})", own[0].class + 1)
        } else {
            String::new()
        };
        names.players.extend(own[0].ends().map(|[from, to]| format!("{from} → {to}{class}")));
        names.strategies.push((1..=own.len()).map(|number| format!("route {number}")).collect());
    }
    Ok((NamedGame { game: AnyGame::Routes(game), names, start: None }, equilibrium))
}

/// Writes `links.csv` for each class's `flows`, with each link's marginal-cost toll if asked.
///
/// With one class, `flow` and `cost` are that class's. With several they are the load in cars and
/// the travel time, and each class has two columns of its own.
pub fn write_links(
    folder: &Path,
    game: &CongestionGame,
    flows: &[Vec<f64>],
    with_tolls: bool,
) -> Result<(), Error> {
    let loads = game.loads(flows)?;
    let mut columns = Vec::new();
    let suffix = |class: usize| if flows.len() == 1 { String::new() } else { format!("_{class}") };
    if flows.len() != 1 {
        let times =
            game.network().links().iter().zip(&loads).map(|(link, &load)| link.latency.value(load));
        columns.extend([("flow".to_owned(), loads.clone()), ("cost".to_owned(), times.collect())]);
    }
    for ((class, flows), costs) in (1..).zip(flows).zip(game.link_costs(&loads)?) {
        columns.extend([
            (format!("flow{}", suffix(class)), flows.clone()),
            (format!("cost{}", suffix(class)), costs),
        ]);
    }
    if with_tolls {
        columns.push(("marginal_toll".to_owned(), game.marginal_tolls(&loads)?));
    }
    let columns: Vec<_> = columns.iter().map(|(name, values)| (&name[..], &values[..])).collect();
    Ok(tables::write_links(folder.join("links.csv"), game.network(), &columns)?)
}
