//! The `gamedyn` command.

mod analyze;
mod dynamics;
mod error;
mod figures;
mod game;
mod learn;
mod list;
mod nonlinear;
mod picture;
mod portrait;
mod progress;
mod regularizer;
mod report;
mod roads;
mod simulate;
mod solve;
mod wireless;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::Error;
use crate::report::Report;

/// It takes a tenth off a large solve, and more on several threads, by touching fewer new pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Learning dynamics and certified equilibria in games.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  gamedyn solve city
  gamedyn solve SiouxFalls_net.tntp --out results --paths
  gamedyn simulate rock-paper-scissors --set loss=2 --time 1000
  gamedyn learn shapley --learner blum-mansour --rounds 100000
  gamedyn solve mimo --set users=16 --draws 1000
  gamedyn portrait coordination --basins --plot basins.png
  gamedyn analyze payoffs.csv --as symmetric

Exit status: 0 done; 1 the gap was not reached; 2 bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of a summary
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Find an equilibrium, and certify it by its gap
    Solve(solve::Solve),
    /// Follow a learning dynamic in continuous time
    Simulate(simulate::Simulate),
    /// Play a game again and again, or face a file of payoffs, and report the regrets
    Learn(learn::Learn),
    /// Say what kind of game this is, where its rest points are, and which are stable
    Analyze(analyze::Analyze),
    /// Draw a phase portrait, with orbits and rest points
    Portrait(portrait::Draw),
    /// Draw the results of the two talks, and measure their claims
    Figures(figures::Figures),
    /// List the built-in games
    List,
    /// Print a script that completes this command in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    fn run(&self) -> Result<Report, Error> {
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        match &self.command {
            Command::Solve(solve) => solve.run(),
            Command::Simulate(simulate) => simulate.run(),
            Command::Learn(learn) => learn.run(),
            Command::Analyze(analyze) => analyze.run(),
            Command::Portrait(portrait) => portrait.run(),
            Command::Figures(figures) => figures.run(),
            Command::List => Ok(list::report()),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Self::command(), "gamedyn", &mut script);
                Ok(Report::verbatim(&String::from_utf8_lossy(&script)))
            }
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.run().and_then(|report| report.print(cli.json)).unwrap_or_else(|error| {
        // There is nowhere left to report a failure to write this.
        let _ = writeln!(std::io::stderr(), "error: {error}{}", error.help());
        ExitCode::from(2)
    })
}
