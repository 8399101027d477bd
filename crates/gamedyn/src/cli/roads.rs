//! Road networks on the command line: choosing one, describing it, and writing its links.

use std::path::{Path, PathBuf};

use clap::Args;
use gamedyn::formats::tables;
use gamedyn::formats::tntp::{self, RoadOptions, Roads};
use gamedyn::games::congestion::{City, CongestionGame, braess, pigou};
use serde_json::json;

use crate::error::Error;
use crate::report::{Report, counted, rounded};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("braess", "Braess's network, where a shortcut slows everyone"),
    ("city", "A generated city; parameters: side, zones, trips_per_crossing, seed"),
    ("pigou", "Pigou's two roads, which cost x and 1"),
];

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct RoadArgs {
    /// A built-in name (see `gamedyn list`), or a TNTP network file
    game: PathBuf,
    /// Override a parameter of a built-in game
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// A TNTP trips file; repeat it for several vehicle classes [default: the one beside GAME]
    #[arg(long, value_name = "FILE", help_heading = "Roads")]
    trips: Vec<PathBuf>,
    /// The load of one vehicle of each class, in cars [default: 1]
    #[arg(long, value_name = "CARS,...", value_delimiter = ',', help_heading = "Roads")]
    car_equivalents: Vec<f64>,
    /// The time that a unit of toll is worth [default: as in the files, or 0]
    #[arg(long, value_name = "X", help_heading = "Roads")]
    toll_factor: Option<f64>,
    /// The time that a unit of length is worth [default: as in the files, or 0]
    #[arg(long, value_name = "X", help_heading = "Roads")]
    distance_factor: Option<f64>,
    /// Multiply all trips by this [default: as in the files, or 1]
    #[arg(long, value_name = "X", value_parser = non_negative, help_heading = "Roads")]
    demand_scale: Option<f64>,
    /// Leave out trips that have no route
    #[arg(long, help_heading = "Roads")]
    drop_unreachable: bool,
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|x| (0.0..f64::INFINITY).contains(x))
        .ok_or("expected a finite number, 0 or more")
}

impl RoadArgs {
    /// Builds the game, and describes it in `report`.
    pub fn load(&self, report: &mut Report) -> Result<CongestionGame, Error> {
        let classes = self.trips.len().max(1);
        if ![0, classes].contains(&self.car_equivalents.len()) {
            return Err(Error::Usage(format!(
                "--car-equivalents needs {}, one for each class",
                counted(classes, "number")
            )));
        }
        let name = self.game.to_string_lossy();
        if name != "city" && !self.set.is_empty() {
            return Err(Error::Usage(format!("`{name}` has no parameters to --set")));
        }
        let Roads { game, dropped } = match &*name {
            "braess" => self.adjust(braess())?,
            "city" => self.adjust(self.city()?.generate()?)?,
            "pigou" => self.adjust(pigou())?,
            _ if self.game.extension().is_none() && !self.game.exists() => {
                return Err(Error::Usage(format!(
                    "`{name}` is neither a file nor a game in `gamedyn list`"
                )));
            }
            _ => tntp::read_game(&self.game, &self.options())?,
        };
        let pairs = game.traffic().iter().flat_map(|traffic| traffic.pairs());
        let (count, trips) =
            pairs.fold((0, 0.0), |(count, trips), pair| (count + 1, trips + pair.rate));
        let network = game.network();
        let sizes =
            [(network.nodes().len(), "node"), (network.links().len(), "link"), (count, "pair")];
        let sizes = sizes.map(|(count, noun)| counted(count, noun)).join(", ");
        report.row("game", format!("{name}: {sizes}, demand {}", rounded(trips, 7)));
        if let Some(dropped) = dropped {
            report.row("dropped", &dropped);
            report.field("dropped", json!({ "pairs": dropped.pairs, "trips": dropped.rate }));
        }
        Ok(game)
    }

    fn options(&self) -> RoadOptions {
        RoadOptions {
            trips: self.trips.clone(),
            car_equivalents: self.car_equivalents.clone(),
            toll_factor: self.toll_factor,
            distance_factor: self.distance_factor,
            demand_scale: self.demand_scale,
            drop_unreachable: self.drop_unreachable,
        }
    }

    /// Applies the options to a built-in game.
    fn adjust(&self, game: CongestionGame) -> Result<Roads, Error> {
        if !self.trips.is_empty() {
            return Err(Error::Usage(
                "--trips needs a network file; a built-in game has its own".to_owned(),
            ));
        }
        let mut classes = game.classes();
        for class in &mut classes {
            class.toll_factor = self.toll_factor.unwrap_or(class.toll_factor);
            class.distance_factor = self.distance_factor.unwrap_or(class.distance_factor);
            class.car_equivalents =
                self.car_equivalents.first().copied().unwrap_or(class.car_equivalents);
            class.trips.iter_mut().for_each(|trip| trip.rate *= self.demand_scale.unwrap_or(1.0));
        }
        Ok(Roads { game: CongestionGame::new(game.network().clone(), classes)?, dropped: None })
    }

    fn city(&self) -> Result<City, Error> {
        let mut city = City::default();
        for setting in &self.set {
            let applied = match setting.split_once('=').unwrap_or_default() {
                ("side", value) => value.parse().map(|value| city.side = value).is_ok(),
                ("zones", value) => value.parse().map(|value| city.zones = value).is_ok(),
                ("seed", value) => value.parse().map(|value| city.seed = value).is_ok(),
                ("trips_per_crossing", value) => {
                    value.parse().map(|value| city.trips_per_crossing = value).is_ok()
                }
                _ => false,
            };
            if !applied {
                let known =
                    "side, zones and seed take whole numbers, and trips_per_crossing any number";
                return Err(Error::Usage(format!("cannot --set {setting}: {known}")));
            }
        }
        Ok(city)
    }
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
