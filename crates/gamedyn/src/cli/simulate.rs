//! `gamedyn simulate`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::formats::tables;
use gamedyn::games::congestion::{RouteGame, RouteSet};
use gamedyn::integrators::Method;
use gamedyn::solvers::roads::RoadSolver;
use gamedyn::{ConvexGame, Game, Profile, Trajectory};

use crate::error::Error;
use crate::progress;
use crate::report::{Report, counted, rounded};
use crate::roads::{RoadArgs, non_negative, write_links};

/// The most numbers in a trajectory.
const MAX_RECORDED: usize = 200_000_000;

#[derive(Args)]
pub struct Simulate {
    /// The learning dynamic
    #[arg(long, value_enum, default_value_t)]
    dynamics: Dynamics,
    /// The first profile, as flows or as shares: 0.5,0.3,0.2, with / between players [default: even]
    #[arg(long, value_name = "PROFILE")]
    start: Option<Profile>,
    /// The time to run for
    #[arg(long, default_value_t = 100.0, value_parser = non_negative)]
    time: f64,
    /// The learning rate: one for everyone, or one for each player
    #[arg(long, value_name = "RATE,...", value_delimiter = ',', default_value = "1")]
    rate: Vec<f64>,
    /// The method of integration
    #[arg(long, value_enum, default_value_t)]
    integrator: Integrator,
    /// The error allowed in one adaptive step
    #[arg(long, default_value = "1e-9")]
    tolerance: f64,
    /// The length of a fixed step
    #[arg(long, default_value_t = 0.001)]
    step: f64,
    /// The rows of trajectory.csv, both ends included
    #[arg(long, default_value_t = 101, value_parser = clap::value_parser!(u32).range(2..))]
    samples: u32,
    /// Write the full tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    roads: RoadArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Dynamics {
    /// Exponential learning, whose shares follow the replicator equation
    #[default]
    #[value(alias = "exponential-learning")]
    Replicator,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Integrator {
    /// Fixed steps of order 1
    Euler,
    /// Dormand and Prince's adaptive steps of order 5
    #[default]
    Dopri5,
}

impl Simulate {
    pub fn run(&self) -> Result<Report, Error> {
        let spinner = progress::spinner().with_message("choosing routes");
        let mut report = Report::default();
        let whole = self.roads.load(&mut report)?;
        let mut routes = RouteSet::new(&whole)?;
        let equilibrium = RoadSolver::new().equilibrium(&whole)?;
        routes.add(equilibrium.routes())?;
        // Routes that are best in lighter and heavier traffic give the learners something to reject.
        for scale in [0.5, 1.5, 3.0] {
            routes
                .add_cheapest(&Vec::from_iter(equilibrium.loads.iter().map(|load| scale * load)))?;
        }
        let game = routes.into_game();
        report.row("routes", game.layout().dim());
        if self.out.is_some()
            && game.layout().dim().saturating_mul(self.samples as usize) > MAX_RECORDED
        {
            return Err(Error::Usage(format!(
                "a trajectory holds at most {MAX_RECORDED} numbers; lower --samples"
            )));
        }

        let mut flow = match self.dynamics {
            Dynamics::Replicator => {
                ScoreFlow::exponential_learning(game.clone()).with_rates(&self.rate)?
            }
        };
        let start =
            self.start.as_ref().map_or_else(|| flow.center(), |start| as_flows(start, &game));
        let method = match self.integrator {
            Integrator::Euler => Method::Euler { step: self.step },
            Integrator::Dopri5 => Method::DormandPrince5 { tolerance: self.tolerance },
        };
        let mut trajectory = Trajectory::default();
        let simulation = Simulation::until(self.time).samples(self.samples as usize).method(method);
        let end = simulation.observe(&mut flow, &start, |time, profile| {
            spinner.set_message(format!("time {} of {}", rounded(time, 4), self.time));
            if self.out.is_some() {
                trajectory.push(time, profile.clone());
            }
        })?;

        let flows = game.link_flows(&end.profile)?;
        let (gap, potential, total_cost) =
            (whole.gap(&flows)?, whole.potential(&flows)?, whole.total_cost(&flows)?);
        let loads = whole.loads(&flows)?;
        let distance =
            loads.iter().zip(&equilibrium.loads).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
        report.row(
            "time",
            format!("{}, in {}", end.time, counted(end.effort.steps as usize, "step")),
        );
        if game.layout().dim() <= 12 {
            let strategy = |flows: &[f64]| {
                flows.iter().map(|&flow| rounded(flow, 6)).collect::<Vec<_>>().join(",")
            };
            report.row(
                "profile",
                end.profile.strategies().map(strategy).collect::<Vec<_>>().join("/"),
            );
        }
        if start.flat().contains(&0.0) {
            report.row("boundary", "a route that starts with no flow never gets any");
        }
        report.row("gap", rounded(gap, 2));
        report.row(
            "potential",
            format!(
                "{} (equilibrium: {})",
                rounded(potential, 10),
                rounded(equilibrium.potential, 10)
            ),
        );
        report.row("link loads", format!("within {} of the equilibrium's", rounded(distance, 2)));
        report.field("time", end.time);
        report.field("gap", gap);
        report.field("potential", potential);
        report.field("total_cost", total_cost);
        report.field("log_profile", flow.log_profile(&end.state).map(Vec::from));
        if let Some(folder) = &self.out {
            tables::write_trajectory(folder.join("trajectory.csv"), &trajectory)?;
            tables::write_routes(folder.join("paths.csv"), game.routes(&end.profile)?)?;
            write_links(folder, &whole, &flows, false)?;
            report.row("tables", folder.display());
        }
        report.field("profile", Vec::from(end.profile));
        Ok(report)
    }
}

/// Scales each strategy that adds up to 1 to its pair's demand.
fn as_flows(start: &Profile, game: &RouteGame) -> Profile {
    let mut strategies = Vec::from(start.clone());
    for (strategy, set) in strategies.iter_mut().zip(game.sets()) {
        if (strategy.iter().sum::<f64>() - 1.0).abs() < 1e-6 {
            strategy.iter_mut().for_each(|share| *share *= set.mass());
        }
    }
    strategies.into()
}
