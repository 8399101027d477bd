//! `gamedyn solve`.

mod games;
mod nonlinear;
mod roads;
mod wireless;

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use gamedyn::Status;
use gamedyn::formats::Loaded;
use gamedyn::games::{AnyGame, NamedGame};
use gamedyn::plot::Chart;
use gamedyn::solvers::Stopping;
use indicatif::ProgressBar;

use crate::error::Error;
use crate::game::GameArgs;
use crate::numbers::{count, non_negative};
use crate::picture::Picture;
use crate::progress;
use crate::report::Report;
use crate::words::{counted, rounded};

#[derive(Args)]
pub struct Solve {
    /// The relative gap to reach
    #[arg(long, default_value = "1e-10", value_parser = non_negative)]
    gap: f64,
    /// Stop after this long and report the result so far, as Ctrl-C does
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    max_seconds: Option<f64>,
    /// Another method than the fastest for the kind of game
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// Solve this many draws of the built-in `power` or `mimo`, and report the ergodic capacity
    #[arg(long, value_name = "N", value_parser = count)]
    draws: Option<u64>,
    /// Write the full tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    roads: roads::RoadGoal,
    #[command(flatten)]
    games: games::GameGoal,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Roads: Newton steps on exchanges between routes, the default
    Exchange,
    /// Roads: flow deviation, the classic baseline; give it a --gap of 1e-4 or so
    FrankWolfe,
    /// Two players or one population: complementary pivoting
    LemkeHowson,
    /// Finite games: the limit of the logit equilibria
    Logit,
    /// Wireless: users water-fill in turn
    #[value(alias = "sequential-water-filling")]
    Sequential,
    /// Wireless: all water-fill at once, which can oscillate
    #[value(alias = "simultaneous-water-filling")]
    Simultaneous,
}

/// All that a solve needs besides its game.
struct Job<'a> {
    options: &'a Solve,
    stopping: Stopping,
    spinner: ProgressBar,
    report: Report,
}

impl Solve {
    pub fn run(&self, mut report: Report) -> Result<Report, Error> {
        let start = Instant::now();
        let spinner = progress::spinner().with_message("reading");
        let loaded = self.game.load(&mut report)?;
        report.prepare(self.out.as_deref())?;
        let mut stopping = Stopping::default();
        (stopping.gap, stopping.limit) = (self.gap, progress::limit(self.max_seconds)?.left(start));
        spinner.set_message("solving");
        let mut job = Job { options: self, stopping, spinner, report };
        let is_wireless = matches!(
            &loaded,
            Loaded::Game(NamedGame { game: AnyGame::Power(_) | AnyGame::Mimo(_), .. })
        );
        let is_roads = matches!(loaded, Loaded::Roads(_));
        if !is_roads && self.roads != Default::default() {
            return Error::usage("this is no road network, so the options for roads do not apply");
        } else if (is_roads || is_wireless) && self.games != Default::default() {
            return Error::usage(
                "--concept, --all and --start do not apply to a road network or a wireless game",
            );
        }
        if !matches!(loaded, Loaded::Nonlinear(_))
            && (self.games.random_starts.is_some() || self.games.seed.is_some())
        {
            return Error::usage("--random-starts and --seed need a game of kind = \"nonlinear\"");
        }
        match loaded {
            Loaded::Game(game) if is_wireless => wireless::solve(game, &mut job)?,
            _ if self.draws.is_some() => {
                return Error::usage("--draws needs the built-in `power` or `mimo`");
            }
            Loaded::Roads(network) => self.roads.solve(&network.game, &mut job)?,
            Loaded::Nonlinear(file) => self.games.on_manifolds(&file, &mut job)?,
            Loaded::Game(game) => self.games.solve(game, &mut job)?,
        }

        Ok(job.report)
    }
}

impl Job<'_> {
    /// What the chosen method stands for among those that `suit` this kind of game, or the default.
    fn method<T: Copy + Default>(&self, suit: &[(Method, T)]) -> Result<T, Error> {
        let Some(chosen) = self.options.method else { return Ok(T::default()) };
        let names = suit
            .iter()
            .filter_map(|(method, _)| Some(method.to_possible_value()?.get_name().to_owned()));
        match suit.iter().find(|(method, _)| *method == chosen) {
            Some(&(_, method)) => Ok(method),
            None if suit.is_empty() => {
                Error::usage("there is only one method for this problem, so leave out --method")
            }
            None => Error::usage(format!(
                "the methods for this game are {}",
                Vec::from_iter(names).join(" and ")
            )),
        }
    }

    /// Draws `chart`, if a picture was asked for.
    fn draw(&mut self, chart: impl FnOnce() -> Chart) -> Result<(), Error> {
        self.options.picture.save(&mut self.report, || Ok(vec![chart().into()]))
    }

    /// Reports how the search for the `sought` thing ended.
    fn ended(
        &mut self,
        sought: &str,
        status: Status,
        gap: f64,
        (iterations, unit): (usize, &str),
        seconds: f64,
    ) {
        let words = match status {
            Status::Converged => format!("{sought} found in"),
            Status::Limit => format!("stopped short of the {sought} after"),
            Status::Stalled => format!("stalled short of the {sought} after"),
        };
        let work = if iterations == 0 {
            String::new()
        } else {
            format!("{}, ", counted(iterations, unit))
        };
        self.report.row("status", format!("{words} {work}{} s", rounded(seconds, 2)));
        self.report.row("gap", rounded(gap, 2));
        self.report.field("status", status);
        self.report.field("gap", gap);
        self.report.field("iterations", iterations);
        self.report.field("seconds", seconds);
        self.report.fell_short = status != Status::Converged;
    }
}
