//! The games that have names, and their parameters.

use gamedyn::formats::{GameOptions, Loaded};
use gamedyn::games::classics;
use gamedyn::games::congestion::{City, braess, pigou};
use gamedyn::games::wireless::Rayleigh;

use crate::error::Error;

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

/// A generator of wireless games.
#[derive(Clone, Copy)]
pub enum Channels {
    Power(Rayleigh),
    Mimo(Rayleigh),
}

/// A name that may be a built-in game's, and the values given with `--set`.
pub struct BuiltIn<'a> {
    pub name: &'a str,
    pub set: &'a [(String, f64)],
}

impl BuiltIn<'_> {
    /// The game, if there is one of this name.
    pub fn build(&self, options: &GameOptions) -> Result<Option<Loaded>, Error> {
        let name = self.name;
        if let Some(classic) = classics::ALL.iter().find(|classic| classic.name == name) {
            self.check_parameters(&Vec::from_iter(
                classic.parameters.iter().map(|&(name, _)| name),
            ))?;
            let game = classic.build(|name| self.value(name))?;
            return Ok(Some(Loaded::Game(
                options.reading.into_iter().try_fold(game, |game, reading| reading.apply(game))?,
            )));
        }
        let Some((_, _, parameters)) = NETWORKS.iter().find(|network| network.0 == name) else {
            return Ok(None);
        };
        self.check_parameters(parameters)?;
        if options.reading.is_some() {
            return Error::usage(format!("`{name}` cannot be read as a matrix game"));
        }
        let game = match (self.channels()?, name) {
            (Some(Channels::Power(fading)), _) => {
                return Ok(Some(Loaded::Game(fading.power(0)?.into())));
            }
            (Some(Channels::Mimo(fading)), _) => {
                return Ok(Some(Loaded::Game(fading.mimo(0)?.into())));
            }
            _ if !options.roads.trips.is_empty() => {
                return Error::usage(
                    "trips files only go with a network in a file; this game has its own trips",
                );
            }
            (_, "pigou") => pigou(),
            (_, "braess") => braess(),
            _ => self.city()?.generate()?,
        };
        Ok(Some(Loaded::Roads(options.roads.apply(game)?)))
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
        let (kind, receive): (fn(_) -> _, _) = match self.name {
            "power" => (Channels::Power, self.whole("channels", 8)?),
            "mimo" => (Channels::Mimo, self.whole("receive", 4)?),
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

    pub fn city(&self) -> Result<City, Error> {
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
}
