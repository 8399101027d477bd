//! The GAME argument that every command takes.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gamedyn::formats::tntp::{self, RoadOptions, Roads};
use gamedyn::formats::{self, GameOptions, Loaded, Reading};
use gamedyn::games::congestion::{City, NodeId, braess, pigou};
use gamedyn::games::wireless::Rayleigh;
use gamedyn::games::{AnyGame, FiniteGame, NamedGame, Names, classics};
use gamedyn::geometry::{Set, Standard};
use gamedyn::{ConvexGame, Game, Profile};

use crate::error::Error;
use crate::report::{Report, counted};
use crate::roads::{self, RoadArgs};

/// The built-in road networks and channels, each with its description and parameters.
pub const NETWORKS: [(&str, &str, &[&str]); 5] = [
    (
        "power",
        "Users who split their power over Rayleigh channels",
        &["users", "channels", "budget", "seed"],
    ),
    (
        "mimo",
        "Users with several antennas, in Rayleigh fading",
        &["users", "transmit", "receive", "budget", "seed"],
    ),
    ("pigou", "Pigou's two roads, which cost x and 1", &[]),
    ("braess", "Braess's network, where a shortcut slows everyone", &[]),
    ("city", "A generated city", &["side", "zones", "trips_per_crossing", "seed"]),
];

#[derive(Args)]
pub struct GameArgs {
    /// A built-in name (see `gamedyn list`), or a .nfg, .csv, .npy, .toml, .json or TNTP file
    #[arg(required = true)]
    game: Option<PathBuf>,
    /// Override a parameter of the game
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// What one matrix stands for
    #[arg(long = "as", value_enum, value_name = "READING")]
    reading: Option<As>,
    /// The second player's matrix, if GAME is the first player's
    #[arg(long, value_name = "FILE")]
    column_payoffs: Option<PathBuf>,
    #[command(flatten)]
    roads: RoadArgs,
}

/// A generator of wireless games.
#[derive(Clone, Copy)]
pub enum Channels {
    Power(Rayleigh),
    Mimo(Rayleigh),
}

#[derive(Clone, Copy, ValueEnum)]
enum As {
    /// One population
    Symmetric,
    /// Two players, of whom the second pays the first
    ZeroSum,
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|x| (0.0..f64::INFINITY).contains(x))
        .ok_or("expected a finite number, 0 or more")
}

pub fn count(text: &str) -> Result<u64, &'static str> {
    let whole =
        text.parse().ok().filter(|count: &f64| count.fract() == 0.0 && (1.0..9e15).contains(count));
    whole.map(|count| count as u64).ok_or("expected a whole number, 1 or more")
}

fn setting(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
    Ok((name.trim().to_owned(), value.ok_or("the value must be a finite number")?))
}

impl GameArgs {
    /// Builds or reads the game, and describes it in `report`.
    pub fn load(&self, report: &mut Report) -> Result<Loaded, Error> {
        let path = self.game.clone().unwrap_or_default();
        let name = path.to_string_lossy();
        let options = GameOptions {
            reading: self.reading.map(|reading| {
                if matches!(reading, As::Symmetric) { Reading::Symmetric } else { Reading::ZeroSum }
            }),
            column_payoffs: self.column_payoffs.clone(),
            parameters: self.set.clone(),
            roads: self.roads.options()?,
        };
        let loaded = match self.built_in(&name, &options)? {
            Some(_) if self.column_payoffs.is_some() => {
                return Error::usage("--column-payoffs only goes with a matrix in a file");
            }
            Some(loaded) => loaded,
            None if path.extension().is_none() && !path.exists() => {
                return Error::usage(format!(
                    "`{name}` is neither a file nor a game in `gamedyn list`"
                ));
            }
            None => formats::read_game(&path, &options)?,
        };
        match &loaded {
            Loaded::Roads(roads) => roads::describe(&name, roads, report),
            _ if options.roads != RoadOptions::default() => {
                return Error::usage(format!(
                    "`{name}` is no road network, so the options for roads do not apply"
                ));
            }
            Loaded::Nonlinear(file) => {
                let sizes = [
                    (file.game.layout().players(), "player"),
                    (file.game.layout().dim(), "variable"),
                    (file.game.constraints().dim(), "constraint"),
                ];
                report.row(
                    "game",
                    format!(
                        "{name}: {}",
                        sizes.map(|(count, noun)| counted(count, noun)).join(", ")
                    ),
                );
            }
            Loaded::Game(game) => report.row("game", format!("{name}: {}", kind(&game.game))),
        }
        Ok(loaded)
    }

    fn built_in(&self, name: &str, options: &GameOptions) -> Result<Option<Loaded>, Error> {
        if let Some(classic) = classics::ALL.iter().find(|classic| classic.name == name) {
            self.check_parameters(&Vec::from_iter(
                classic.parameters.iter().map(|&(name, _)| name),
            ))?;
            let game = classic.build(|name| self.value(name))?;
            return Ok(Some(Loaded::Game(match options.reading {
                Some(reading) => reading.apply(game)?,
                None => game,
            })));
        }
        let Some((_, _, parameters)) = NETWORKS.iter().find(|network| network.0 == name) else {
            return Ok(None);
        };
        self.check_parameters(parameters)?;
        if options.reading.is_some() {
            return Error::usage(format!("`{name}` cannot be read as a matrix game"));
        }
        match self.channels()? {
            Some(Channels::Power(fading)) => {
                return Ok(Some(Loaded::Game(fading.power(0)?.into())));
            }
            Some(Channels::Mimo(fading)) => return Ok(Some(Loaded::Game(fading.mimo(0)?.into()))),
            None => {}
        }
        let game = match name {
            "pigou" => pigou(),
            "braess" => braess(),
            _ => self.city()?.generate()?,
        };
        if options.roads == RoadOptions::default() {
            return Ok(Some(Loaded::Roads(Roads { game, dropped: None })));
        }
        let class = options.roads.adjust(game.classes().swap_remove(0)).or_else(Error::usage)?;
        Ok(Some(Loaded::Roads(options.roads.assemble(game.network().clone(), vec![class])?)))
    }

    fn value(&self, name: &str) -> Option<f64> {
        self.set.iter().rfind(|(given, _)| given == name).map(|&(_, value)| value)
    }

    fn check_parameters(&self, known: &[&str]) -> Result<(), Error> {
        let Some((name, _)) = self.set.iter().find(|(name, _)| !known.contains(&&name[..])) else {
            return Ok(());
        };
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Error::usage(format!("there is no parameter `{name}` to set; this game has {known}"))
    }

    fn whole(&self, name: &str, default: u64) -> Result<u64, Error> {
        match self.value(name) {
            None => Ok(default),
            Some(value) if value.fract() == 0.0 && (0.0..9e15).contains(&value) => Ok(value as u64),
            Some(value) => {
                Error::usage(format!("{name} must be a whole number below 9e15, not {value}"))
            }
        }
    }

    /// The generator of the game's channels, if it is a built-in wireless one.
    pub fn channels(&self) -> Result<Option<Channels>, Error> {
        let (kind, receive): (fn(_) -> _, _) =
            match self.game.as_deref().and_then(|path| path.to_str()) {
                Some("power") => (Channels::Power, self.whole("channels", 8)?),
                Some("mimo") => (Channels::Mimo, self.whole("receive", 4)?),
                _ => return Ok(None),
            };
        let default = Rayleigh::default();
        Ok(Some(kind(Rayleigh {
            users: self.whole("users", default.users as u64)? as usize,
            transmit: self.whole("transmit", default.transmit as u64)? as usize,
            receive: receive as usize,
            budget: self.value("budget").unwrap_or(default.budget),
            seed: self.whole("seed", default.seed)?,
        })))
    }

    fn city(&self) -> Result<City, Error> {
        let whole = |name, default| self.whole(name, default);
        let default = City::default();
        Ok(City {
            side: whole("side", default.side as u64)? as usize,
            zones: whole("zones", default.zones as u64)? as usize,
            trips_per_crossing: self
                .value("trips_per_crossing")
                .unwrap_or(default.trips_per_crossing),
            seed: whole("seed", default.seed)?,
        })
    }

    /// Where a road network's nodes lie, if it is the city or has a file of nodes beside it.
    pub fn positions(&self) -> Result<Vec<(NodeId, [f64; 2])>, Error> {
        Ok(match self.game.as_deref() {
            Some(path) if path.as_os_str() == "city" => self.city()?.positions(),
            path => path
                .and_then(|path| tntp::companion(path, "node"))
                .map(tntp::read_positions)
                .transpose()?
                .unwrap_or_default(),
        })
    }
}

fn kind(game: &AnyGame) -> String {
    let (players, dim) = (game.layout().players(), game.layout().dim());
    let sizes =
        Vec::from_iter(game.layout().ranges().take(10).map(|range| range.len().to_string()))
            .join(" × ");
    let sizes = if players > 10 {
        format!("{dim} strategies in all")
    } else {
        format!("{sizes} strategies")
    };
    match game {
        AnyGame::Power(game) => {
            format!("{} on {}", counted(players, "user"), counted(game.channels(), "channel"))
        }
        AnyGame::Mimo(game) => format!(
            "{} with {} in all, and {} at the receiver",
            counted(players, "user"),
            counted(game.antennas().dim(), "antenna"),
            game.channels().nrows()
        ),
        AnyGame::Finite(_) => format!("{}, {sizes}", counted(players, "player")),
        AnyGame::Formula(game) if !game.is_population() => {
            format!("{}, {}", counted(players, "player"), counted(dim, "variable"))
        }
        _ => format!("{}, {sizes}", counted(players, "population")),
    }
}

/// `profile`, with each strategy that adds up to 1 or to its population's mass, as nearly as rounded
/// numbers do, scaled to that mass.
pub fn as_masses(mut profile: Profile, game: &NamedGame) -> Profile {
    let layout = profile.layout().clone();
    for (set, range) in game.game.sets().iter().zip(layout.ranges()) {
        let strategy = &mut profile.flat_mut()[range];
        let sum: f64 = strategy.iter().sum();
        if let Set::Simplex(simplex) = set
            && [1.0, simplex.mass()].iter().any(|total| (sum / total - 1.0).abs() < 2e-3)
        {
            strategy.iter_mut().for_each(|share| *share *= simplex.mass() / sum);
        }
    }
    profile
}

/// Each player's entropy or, where that is not defined, Euclidean regulariser.
pub fn usual_regularizers(game: &AnyGame) -> Vec<Standard> {
    game.sets().iter().map(Set::usual_regularizer).collect()
}

/// The game between players, if it is finite. One population is two players who share its matrix.
pub fn as_players(named: &NamedGame) -> Result<Option<(FiniteGame, Names)>, Error> {
    let names = named.names.clone();
    Ok(match &named.game {
        AnyGame::Finite(game) => Some((game.clone(), names)),
        AnyGame::Symmetric(game) => {
            let strategies = [names.strategies.clone(), names.strategies].concat();
            Some((game.two_players()?, Names { strategies, ..Names::default() }))
        }
        _ => None,
    })
}
