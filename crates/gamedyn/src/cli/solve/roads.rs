//! `gamedyn solve` on a road network.

use std::path::PathBuf;

use clap::Args;
use gamedyn::Status;
use gamedyn::formats::tables;
use gamedyn::games::congestion::CongestionGame;
use gamedyn::plot::{Chart, network_map};
use gamedyn::solvers::roads::{self, RoadSolution, RoadSolver};

use super::{Job, Method};
use crate::error::Error;
use crate::report::Report;
use crate::roads::write_links;
use crate::words::rounded;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Roads")]
pub struct RoadGoal {
    /// Find the system optimum, and its marginal-cost tolls
    #[arg(long)]
    optimum: bool,
    /// Also find the optimum, and report the price of anarchy
    #[arg(long, conflicts_with = "optimum")]
    price_of_anarchy: bool,
    /// Also write pairs.csv and paths.csv
    #[arg(long, requires = "out")]
    paths: bool,
    /// Start from the paths.csv in this folder; demand and network may have changed
    #[arg(long, value_name = "DIR")]
    warm_start: Option<PathBuf>,
}

impl RoadGoal {
    pub(super) fn solve(&self, game: &CongestionGame, job: &mut Job) -> Result<(), Error> {
        let method = job.method(&[
            (Method::Exchange, roads::Method::Exchange),
            (Method::FrankWolfe, roads::Method::FrankWolfe),
        ])?;
        let mut solver = RoadSolver::new().method(method);
        if let Some(folder) = &self.warm_start {
            let path = folder.join("paths.csv");
            if !path.exists() {
                return Error::usage(format!("there is no {}; --paths writes it", path.display()));
            }
            solver = solver.start_on(tables::read_routes(path)?);
        }
        let (spinner, mut gaps) = (job.spinner.clone(), Vec::new());
        let solver = solver.stopping(job.stopping.clone()).on_progress(|now| {
            gaps.push([now.iterations as f64, now.gap]);
            spinner.set_message(format!(
                "round {}, gap {:.1e}, {:.0} s",
                now.iterations, now.gap, now.seconds
            ))
        });
        let solution = if self.price_of_anarchy {
            let anarchy = solver.price_of_anarchy(game)?;
            describe(&anarchy.equilibrium, "equilibrium", job);
            describe_optimum(&anarchy.optimum, anarchy.price, &mut job.report);
            anarchy.equilibrium
        } else {
            let solution =
                if self.optimum { solver.optimum(game) } else { solver.equilibrium(game) }?;
            describe(&solution, if self.optimum { "optimum" } else { "equilibrium" }, job);
            solution
        };
        job.options.picture.save(&mut job.report, || {
            let positions = job.options.game.positions()?;
            let has_map = !positions.is_empty() || game.network().nodes().len() <= 100;
            let map =
                has_map.then(|| network_map("Flows", game.network(), &solution.loads, &positions));
            gaps.truncate(
                solution.iterations
                    + usize::from(gaps.first().is_some_and(|first| first[0] == 0.0)),
            );
            Ok(map
                .into_iter()
                .chain([Chart::new("Convergence", "round", "relative gap")
                    .log_y()
                    .line("", gaps.clone())
                    .dots("", gaps)
                    .into()])
                .collect())
        })?;
        let Some(folder) = &job.options.out else { return Ok(()) };
        spinner.set_message("writing");
        write_links(folder, game, &solution.flows(), self.optimum)?;
        if self.paths {
            tables::write_pairs(folder.join("pairs.csv"), solution.pairs())?;
            tables::write_routes(folder.join("paths.csv"), solution.routes())?;
        } else if folder.join("paths.csv").exists() {
            job.report.row(
                "note",
                "paths.csv and pairs.csv are from an earlier run; --paths replaces them",
            );
        }
        Ok(())
    }
}

fn describe(solution: &RoadSolution, sought: &str, job: &mut Job) {
    job.ended(
        sought,
        solution.status,
        solution.gap,
        (solution.iterations, "round"),
        solution.seconds,
    );
    job.report.row("potential", rounded(solution.potential, 10));
    job.report.row("total cost", rounded(solution.total_cost, 10));
    job.report.field("potential", solution.potential);
    job.report.field("total_cost", solution.total_cost);
}

fn describe_optimum(optimum: &RoadSolution, price: f64, report: &mut Report) {
    report.row(
        "at the optimum",
        format!("{} (gap {})", rounded(optimum.total_cost, 10), rounded(optimum.gap, 2)),
    );
    report.row("price of anarchy", rounded(price, 7));
    report.field("optimum_total_cost", optimum.total_cost);
    report.field("optimum_gap", optimum.gap);
    report.field("price_of_anarchy", price);
    report.fell_short |= optimum.status != Status::Converged;
}
