//! `gamedyn learn`.

mod ledger;
mod line_up;
mod record;
mod sequence;

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use gamedyn::analysis::{Regret, gap};
use gamedyn::dynamics::learners::AnyLearner;
use gamedyn::dynamics::{RepeatedGame, ScoreFlow};
use gamedyn::formats::{Loaded, tables};
use gamedyn::games::{AnyGame, Changing, FiniteGame, NamedGame, Names};
use gamedyn::geometry::Set;
use gamedyn::vector::extremes;
use gamedyn::vector::sup_distance;
use gamedyn::{ConvexGame, Game, Learner, Limit, Profile};
use indicatif::ProgressBar;

use self::ledger::Ledger;
use self::line_up::{LineUp, Setting};
use self::record::{Record, Standing};
use crate::built_in::Channels;
use crate::error::Error;
use crate::game::GameArgs;
use crate::numbers::{count, non_negative};
use crate::picture::Picture;
use crate::report::Report;
use crate::views::{as_masses, as_players, usual_regularizers};
use crate::words::{rounded, shown};
use crate::{progress, roads, wireless};

#[derive(Args)]
#[command(mut_arg("game", |game| game.required(false).required_unless_present("payoffs")))]
pub struct Learn {
    /// In place of a game: a CSV file with each action's payoff, one round in each row
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "set", "reading", "column_payoffs"])]
    payoffs: Option<PathBuf>,
    /// How many rounds to play [default: 10000, or all rows of --payoffs]
    #[arg(long, value_name = "N", value_parser = count)]
    rounds: Option<u64>,
    /// Play actions drawn from the learners' probabilities, and report the realised regrets
    #[arg(long)]
    sampled: bool,
    /// Add noise to each gradient, as a share of its size; the regrets are then for the noisy gradients
    #[arg(long, value_name = "SHARE", value_parser = non_negative, conflicts_with = "payoffs")]
    gradient_noise: Option<f64>,
    /// Let the channels of the built-in `power` or `mimo` change, with this correlation between rounds
    #[arg(long, value_name = "CORRELATION", conflicts_with = "payoffs")]
    fading: Option<f64>,
    #[command(flatten)]
    line_up: LineUp,
    /// Stop after this long and report the rounds so far, as Ctrl-C does
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    max_seconds: Option<f64>,
    /// Write the full tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    game: GameArgs,
}

/// All that a run needs besides its game.
struct Job<'a> {
    options: &'a Learn,
    limit: Limit,
    began: Instant,
    spinner: ProgressBar,
    report: Report,
}

/// A game's number of rounds and, if it is finite, its tables.
struct Known<'a>(u64, Option<&'a FiniteGame>);

impl Setting for Known<'_> {
    fn rounds(&mut self) -> Result<u64, Error> {
        Ok(self.0)
    }

    fn range(&mut self, player: usize) -> Result<[f64; 2], Error> {
        match self.1 {
            Some(game) => Ok(extremes(game.relative_payoffs(player))),
            None => Error::usage(
                "exp3 needs the range of payoffs, which only a finite game or --payoffs gives",
            ),
        }
    }
}

impl Learn {
    pub fn run(&self, report: Report) -> Result<Report, Error> {
        let (spinner, limit) =
            (progress::spinner().with_message("reading"), progress::limit(self.max_seconds)?);
        let mut job = Job { options: self, limit, spinner, report, began: Instant::now() };
        if let Some(path) = &self.payoffs {
            sequence::run(path, &mut job)?;
        } else {
            let game = match self.game.load(&mut job.report)? {
                Loaded::Game(game) => game,
                Loaded::Nonlinear(_) => {
                    return Error::usage(
                        "learners need convex sets, as in kind = \"continuous\"; `simulate` follows this game's flow",
                    );
                }
                Loaded::Roads(network) => {
                    roads::on_routes(&network.game, job.limit.clone(), &mut job.report)?.0
                }
            };
            job.repeat(game)?;
        }

        Ok(job.report)
    }
}

impl Job<'_> {
    fn repeat(&mut self, mut named: NamedGame) -> Result<(), Error> {
        let (line_up, rounds) = (&self.options.line_up, self.options.rounds.unwrap_or(10_000));
        let more = |played| Ok(played < rounds);
        let start = line_up.start.clone().map(|start| as_masses(start, &named));
        let is_steady = self.options.gradient_noise.is_none() && self.options.fading.is_none();
        let average = match as_players(&named)?.filter(|_| is_steady) {
            Some((game, names)) => {
                // One population meets a copy of itself, unless the options tell the two apart.
                let players = game.layout().players();
                let is_one = players > named.game.layout().players() && !line_up.is_mixed();
                let start = start.map(|start| match start.layout().players() {
                    1 if named.game.layout().players() == 1 => {
                        vec![start[0].to_vec(); players].into()
                    }
                    _ => start,
                });
                let learners = line_up.learners(
                    game.sets(),
                    start.as_ref(),
                    &mut Known(rounds, Some(&game)),
                )?;
                self.play(game.clone(), learners, Ledger::joint(game, is_one), &names, more)?
            }
            None => {
                let sets = named.game.sets();
                let learners = line_up.learners(sets, start.as_ref(), &mut Known(rounds, None))?;
                let ledger = Ledger::separate(sets.iter().cloned().map(Regret::new).collect());
                let later: Box<dyn Iterator<Item = AnyGame>> =
                    match (self.options.fading, self.options.game.built_in().channels()?) {
                        (None, _) => Box::new(std::iter::once(named.game.clone())),
                        (Some(share), Some(Channels::Power(each))) => {
                            Box::new(each.fading_power(share)?.map(AnyGame::Power))
                        }
                        (Some(share), Some(Channels::Mimo(each))) => {
                            Box::new(each.fading_mimo(share)?.map(AnyGame::Mimo))
                        }
                        (Some(_), None) => {
                            return Error::usage("--fading needs the built-in `power` or `mimo`");
                        }
                    };
                let game = Changing::new(later)?
                    .with_noise(self.options.gradient_noise.unwrap_or(0.0), !line_up.seed)?;
                self.play(game, learners, ledger, &named.names, more)?
            }
        };
        if self.options.fading.is_some() {
            return Ok(());
        }
        wireless::describe(&mut named, &average, &mut self.report, self.options.out.as_deref())?;
        if let Ok(gap) = gap(&mut named.game, &average, None) {
            self.report.row("its gap", rounded(gap, 2));
            self.report.field("gap", gap);
            let center =
                ScoreFlow::new(named.game.clone(), usual_regularizers(&named.game))?.center();
            if gap < 1e-14 && sup_distance(average.flat(), center.flat()) < 1e-12 {
                self.report.row("note", "play averages to the centre, where it begins and which is an equilibrium; --start or --sampled shows learning");
            }
        }
        Ok(())
    }

    /// Plays while there are `more` rounds after those played, and reports. Gives the average profile.
    fn play(
        &mut self,
        game: impl ConvexGame<Set = Set>,
        learners: Vec<AnyLearner>,
        mut ledger: Ledger,
        names: &Names,
        mut more: impl FnMut(u64) -> Result<bool, Error>,
    ) -> Result<Profile, Error> {
        let (options, folder) = (self.options, self.options.out.as_deref());
        self.report.prepare(folder)?;
        self.report.row("learner", options.line_up.names());
        let between_looks = 1 + 20_000 / game.layout().dim() as u64;
        let mut play = RepeatedGame::new(game, learners)?;
        if options.sampled {
            play = play.sampled(options.line_up.seed)?;
        }
        let standings = |ledger: &mut Ledger,
                         learners: &[AnyLearner],
                         rounds|
         -> Result<Vec<Standing>, Error> {
            let players = ledger.regrets()?.into_iter().zip(learners);
            let mut standings = Vec::from_iter(players.map(|((regrets, spread), learner)| {
                Standing::new(regrets, learner, rounds, options.sampled.then_some(spread))
            }));
            if matches!(ledger, Ledger::Joint { is_one: true, .. }) {
                standings.remove(usize::from(standings[0].external >= standings[1].external));
            }
            Ok(standings)
        };
        let outcomes =
            if let Ledger::Joint { game, .. } = &ledger { game.outcome_count() } else { 0 };
        let mut record = Record::new(folder.is_some() || options.picture.plot.is_some(), outcomes);
        let (mut played, mut next_look) = (0, 1);
        while more(played)? {
            if played == next_look {
                self.report.fell_short = self.limit.is_reached(self.began);
                if self.report.fell_short {
                    self.report.row("status", "stopped before the last round");
                    break;
                }
                self.spinner.set_message(format!("round {played}"));
                next_look += between_looks.min(played);
            }
            ledger.observe(play.play()?)?;
            played += 1;
            if record.is_due(played) {
                record.add(played, standings(&mut ledger, play.learners(), played)?);
            }
        }
        record.add(played, standings(&mut ledger, play.learners(), played)?);
        record.finish(names, &mut self.report, folder)?;
        options.picture.save(&mut self.report, || Ok(record.charts(names)))?;

        let average = ledger.average_profile();
        let last = play.learners()[..average.layout().players()]
            .iter()
            .map(|learner| learner.action().to_vec());
        self.report.field("profile", Vec::from_iter(last));
        if let Ledger::Joint { game, play, .. } = &mut ledger {
            self.report.distribution(game.outcomes(), names, play.distribution(), folder)?;
        }
        self.report.row("average", shown(&average, names));
        self.report.field("average_profile", &average);
        if let Some(folder) = folder {
            tables::write_profiles(
                folder.join("average.csv"),
                average.layout(),
                names,
                std::slice::from_ref(&average),
            )?;
        }
        Ok(average)
    }
}
