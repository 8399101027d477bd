//! `gamedyn solve`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum};
use gamedyn::Status;
use gamedyn::formats::tntp::Roads;
use gamedyn::formats::{Loaded, tables};
use gamedyn::games::congestion::CongestionGame;
use gamedyn::solvers::Stopping;
use gamedyn::solvers::roads::{self, RoadSolution, RoadSolver};

use crate::error::Error;
use crate::game::{GameArgs, non_negative};
use crate::progress::{self, prepare};
use crate::report::{Report, counted, rounded};
use crate::roads::write_links;

#[derive(Args)]
pub struct Solve {
    /// The relative gap to reach
    #[arg(long, default_value = "1e-10", value_parser = non_negative)]
    gap: f64,
    /// Stop after this long and report the result so far, as Ctrl-C does
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    max_seconds: Option<f64>,
    /// How flow moves between routes
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// Write the full tables to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    /// Find the system optimum, and its marginal-cost tolls
    #[arg(long, help_heading = "Roads")]
    optimum: bool,
    /// Also find the optimum, and report the price of anarchy
    #[arg(long, conflicts_with = "optimum", help_heading = "Roads")]
    price_of_anarchy: bool,
    /// Also write pairs.csv and paths.csv
    #[arg(long, requires = "out", help_heading = "Roads")]
    paths: bool,
    /// Start from the paths.csv in this folder; demand and network may have changed
    #[arg(long, value_name = "DIR", help_heading = "Roads")]
    warm_start: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Method {
    /// Newton steps on exchanges between routes; the fastest
    #[default]
    Exchange,
    /// Flow deviation, the classic baseline; give it a --gap of 1e-4 or so
    FrankWolfe,
}

impl Solve {
    pub fn run(&self) -> Result<Report, Error> {
        let start = Instant::now();
        let spinner = progress::spinner().with_message("reading");
        let mut report = Report::default();
        let Loaded::Roads(Roads { game, .. }) = self.game.load(&mut report)? else {
            return Error::usage(
                "`solve` takes a road network; `analyze` lists this game's equilibria",
            );
        };
        let mut solver = RoadSolver::new().method(match self.method {
            Method::Exchange => roads::Method::Exchange,
            Method::FrankWolfe => roads::Method::FrankWolfe,
        });
        if let Some(folder) = &self.warm_start {
            let path = folder.join("paths.csv");
            if !path.exists() {
                return Err(Error::Usage(format!(
                    "there is no {}; --paths writes it",
                    path.display()
                )));
            }
            solver = solver.start_on(tables::read_routes(path)?);
        }
        prepare(self.out.as_deref())?;
        let seconds = self.max_seconds.map(|limit| limit - start.elapsed().as_secs_f64());
        let solver = solver
            .stopping(Stopping { gap: self.gap, limit: progress::limit(seconds)? })
            .on_progress(|now| {
                spinner.set_message(format!(
                    "round {}, gap {:.1e}, {:.0} s",
                    now.iterations, now.gap, now.seconds
                ))
            });

        let solution = if self.price_of_anarchy {
            let anarchy = solver.price_of_anarchy(&game)?;
            describe(&anarchy.equilibrium, "equilibrium", &mut report);
            describe_optimum(&anarchy.optimum, anarchy.price, &mut report);
            anarchy.equilibrium
        } else {
            let solution =
                if self.optimum { solver.optimum(&game) } else { solver.equilibrium(&game) }?;
            describe(&solution, if self.optimum { "optimum" } else { "equilibrium" }, &mut report);
            solution
        };
        if let Some(folder) = &self.out {
            spinner.set_message("writing");
            self.write(folder, &game, &solution)?;
            report.row("tables", folder.display());
        }
        Ok(report)
    }

    fn write(
        &self,
        folder: &Path,
        game: &CongestionGame,
        solution: &RoadSolution,
    ) -> Result<(), Error> {
        write_links(folder, game, &solution.flows(), self.optimum)?;
        if self.paths {
            tables::write_pairs(folder.join("pairs.csv"), solution.pairs())?;
            tables::write_routes(folder.join("paths.csv"), solution.routes())?;
        }
        Ok(())
    }
}

fn describe(solution: &RoadSolution, sought: &str, report: &mut Report) {
    let (status, words) = match solution.status {
        Status::Converged => ("converged", format!("{sought} found in")),
        Status::Limit => ("limit", format!("stopped short of the {sought} after")),
        Status::Stalled => ("stalled", format!("stalled short of the {sought} after")),
    };
    let rounds = counted(solution.iterations, "round");
    report.row("status", format!("{words} {rounds}, {} s", rounded(solution.seconds, 2)));
    report.row("gap", rounded(solution.gap, 2));
    report.row("potential", rounded(solution.potential, 10));
    report.row("total cost", rounded(solution.total_cost, 10));
    report.field("status", status);
    report.field("gap", solution.gap);
    report.field("iterations", solution.iterations);
    report.field("seconds", solution.seconds);
    report.field("potential", solution.potential);
    report.field("total_cost", solution.total_cost);
    report.fell_short = solution.status != Status::Converged;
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
