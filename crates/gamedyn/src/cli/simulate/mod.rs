//! `gamedyn simulate`.

mod ensemble;
mod nonlinear;
mod single;

use std::path::PathBuf;
use std::time::Instant;

use crate::words::counted;
use clap::{Args, ValueEnum};
use gamedyn::dynamics::Simulation;
use gamedyn::formats::Loaded;
use gamedyn::games::NamedGame;
use gamedyn::integrators::Method;
use gamedyn::plot::Portrait;
use gamedyn::solvers::roads::RoadSolution;
use gamedyn::{ConvexGame, Flow, Limit, Profile};
use indicatif::ProgressBar;

use crate::dynamics::{DynamicsArgs, Follower, Traits};
use crate::error::Error;
use crate::game::GameArgs;
use crate::numbers::non_negative;
use crate::picture::Picture;
use crate::report::Report;
use crate::{progress, roads};

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    dynamics: DynamicsArgs,
    /// The first profile: 0.5,0.3,0.2, with / between players [default: the game's own, or the centre]
    #[arg(long, value_name = "PROFILE", allow_hyphen_values = true)]
    start: Option<Profile>,
    /// Run from every row of this CSV file, and write ends.csv
    #[arg(long, value_name = "FILE", group = "ensemble", conflicts_with = "start")]
    starts: Option<PathBuf>,
    /// Run from this many random starts
    #[arg(long, value_name = "N", group = "ensemble", conflicts_with = "start")]
    random_starts: Option<usize>,
    /// The seed of the random starts
    #[arg(long, default_value_t = 0, requires = "random_starts")]
    seed: u64,
    /// Group the starts by where they settle
    #[arg(long, requires = "ensemble")]
    basins: bool,
    /// The time to run for
    #[arg(long, default_value_t = 100.0, value_parser = non_negative)]
    time: f64,
    /// The method of integration [default: the fastest that suits the dynamic and the tolerance]
    #[arg(long, value_enum)]
    integrator: Option<Integrator>,
    /// The error allowed in one adaptive step
    #[arg(long, default_value = "1e-9")]
    tolerance: f64,
    /// The length of a fixed step; on its own it chooses Euler's method [default: 0.001, or a generation of 1]
    #[arg(long)]
    step: Option<f64>,
    /// The rows of trajectory.csv, both ends included
    #[arg(long, default_value_t = 101, default_value_if("plot", clap::builder::ArgPredicate::IsPresent, "2001"), value_parser = clap::value_parser!(u32).range(2..))]
    samples: u32,
    /// Stop after this much real time and report how far it got, as Ctrl-C does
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

#[derive(Clone, Copy, ValueEnum)]
enum Integrator {
    /// Fixed steps of order 1
    Euler,
    /// Fixed steps of order 4
    Rk4,
    /// Dormand and Prince's adaptive steps of order 5
    Dopri5,
    /// Dormand and Prince's adaptive steps of order 8
    #[value(alias = "dopri8")]
    Dop853,
    /// The ode_solvers crate's method of order 5
    #[value(alias = "ode-solvers")]
    OdeSolversDopri5,
    /// The ode_solvers crate's method of order 8
    OdeSolversDop853,
}

/// The most numbers in a trajectory, or in all starts together.
const MOST_NUMBERS: usize = 200_000_000;

/// All that a run needs besides its flow.
struct Job<'a> {
    options: &'a Simulate,
    game: NamedGame,
    /// The solver's answer, to compare with, if the game is a road network.
    equilibrium: Option<RoadSolution>,
    simulation: Simulation,
    spinner: ProgressBar,
    report: Report,
}

impl Simulate {
    pub fn run(&self, mut report: Report) -> Result<Report, Error> {
        let spinner = progress::spinner().with_message("reading");
        let (began, limit) = (Instant::now(), progress::limit(self.max_seconds)?);
        let loaded = self.game.load(&mut report)?;
        report.prepare(self.out.as_deref())?;
        let (game, equilibrium) = match loaded {
            Loaded::Game(game) => (game, None),
            Loaded::Nonlinear(file) => {
                return self.on_manifolds(&file, self.simulation(limit.left(began))?, report);
            }
            Loaded::Roads(network) => {
                roads::on_routes(&network.game, limit.left(began), &mut report)
                    .map(|(game, solution)| (game, Some(solution)))?
            }
        };
        let mut job = Job {
            options: self,
            game,
            equilibrium,
            simulation: self.simulation(limit.left(began))?,
            spinner,
            report,
        };
        if self.dynamics.has_generations() && self.integrator.is_some() {
            return Error::usage("generations take a --step, but no --integrator");
        }
        self.dynamics.run(job.game.game.clone(), self.step, &mut job)?;

        Ok(job.report)
    }

    fn simulation(&self, limit: Limit) -> Result<Simulation, Error> {
        let (tolerance, step) = (self.tolerance, self.step.unwrap_or(1e-3));
        let simulation = Simulation::until(self.time)
            .samples(self.samples as usize)
            .tolerance(tolerance)
            .limit(limit);
        Ok(simulation.clone().method(match (self.integrator, self.step) {
            (None, None) => return Ok(simulation),
            (None | Some(Integrator::Euler), _) => Method::Euler { step },
            (Some(Integrator::Rk4), _) => Method::RungeKutta4 { step },
            (_, Some(_)) => {
                return Error::usage("an adaptive integrator takes a --tolerance, not a --step");
            }
            (Some(Integrator::Dopri5), _) => Method::DormandPrince5 { tolerance },
            (Some(Integrator::Dop853), _) => Method::DormandPrince8 { tolerance },
            (Some(Integrator::OdeSolversDopri5), _) => Method::OdeSolvers5 { tolerance },
            (Some(Integrator::OdeSolversDop853), _) => Method::OdeSolvers8 { tolerance },
        }))
    }
}

impl Follower for Job<'_> {
    fn follow<F: Flow + Clone + Sync>(&mut self, flow: F, traits: Traits<F>) -> Result<(), Error> {
        match self.starts()? {
            Some(starts) => {
                self.spinner
                    .set_message(format!("following {}", counted(starts.profiles.len(), "start")));
                let NamedGame { game, names, .. } = &self.game;
                let frame = || Ok(Portrait::new(game.sets(), names)?);
                self.options.run_ensemble(
                    &self.simulation,
                    &flow,
                    &starts,
                    names,
                    frame,
                    &mut self.report,
                )
            }
            None => self.run_single(flow, traits),
        }
    }
}
