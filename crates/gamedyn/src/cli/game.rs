//! The GAME argument that every command takes.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gamedyn::Game;
use gamedyn::formats::{self, GameOptions, Loaded, Reading, RoadOptions, tntp};
use gamedyn::games::AnyGame;
use gamedyn::games::congestion::NodeId;

use crate::built_in::BuiltIn;
use crate::error::Error;
use crate::numbers::setting;
use crate::report::Report;
use crate::roads::{self, RoadArgs};
use crate::words::counted;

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

#[derive(Clone, Copy, ValueEnum)]
enum As {
    /// One population
    Symmetric,
    /// Two players, of whom the second pays the first
    ZeroSum,
}

impl GameArgs {
    /// Builds or reads the game, and describes it in `report`.
    pub fn load(&self, report: &mut Report) -> Result<Loaded, Error> {
        let path = self.game.clone().unwrap_or_default();
        let name = path.to_string_lossy();
        let reading = self.reading.map(|reading| match reading {
            As::Symmetric => Reading::Symmetric,
            As::ZeroSum => Reading::ZeroSum,
        });
        let options = GameOptions::default()
            .reading(reading)
            .column_payoffs(self.column_payoffs.clone())
            .parameters(&self.set[..])
            .roads(self.roads.options()?);
        let loaded = match self.built_in().build(&options)? {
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

    pub fn built_in(&self) -> BuiltIn<'_> {
        BuiltIn {
            name: self.game.as_deref().and_then(|path| path.to_str()).unwrap_or_default(),
            set: &self.set,
        }
    }

    /// Where a road network's nodes lie, if it is the city or has a file of nodes beside it.
    pub fn positions(&self) -> Result<Vec<(NodeId, [f64; 2])>, Error> {
        Ok(match self.game.as_deref() {
            Some(path) if path.as_os_str() == "city" => self.built_in().city()?.positions(),
            path => path
                .and_then(tntp::node_file)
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
