//! The `gamedyn` command.

mod analyze;
mod built_in;
mod dynamics;
mod error;
mod figures;
mod game;
mod learn;
mod list;
mod nonlinear;
mod numbers;
mod picture;
mod portrait;
mod progress;
mod regularizer;
mod report;
mod roads;
mod simulate;
mod solve;
mod views;
mod wireless;
mod words;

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
    #[command(after_help = "Examples:
  gamedyn solve city --plot map.png
  gamedyn solve links.csv --trips demand.csv --out results
  gamedyn solve game.nfg --concept correlated
  gamedyn solve payoffs.csv --as zero-sum")]
    Solve(solve::Solve),
    /// Follow a learning dynamic in continuous time
    #[command(after_help = "Examples:
  gamedyn simulate hawk-dove --start 0.1,0.9 --plot run.svg
  gamedyn simulate coordination --dynamics smith --random-starts 1000")]
    Simulate(simulate::Simulate),
    /// Play a game again and again, or face a file of payoffs, and report the regrets
    #[command(after_help = "Examples:
  gamedyn learn shapley --learner regret-matching --sampled
  gamedyn learn --payoffs returns.csv --plot regret.svg")]
    Learn(learn::Learn),
    /// Say what kind of game this is, where its rest points are, and which are stable
    #[command(after_help = "Examples:
  gamedyn analyze stag-hunt
  gamedyn analyze payoffs.csv --as symmetric --at 0.5,0.3,0.2")]
    Analyze(analyze::Analyze),
    /// Draw a phase portrait, with orbits and rest points
    #[command(after_help = "Examples:
  gamedyn portrait rock-paper-scissors --set loss=2
  gamedyn portrait coordination --basins --plot basins.png")]
    Portrait(portrait::Draw),
    /// Draw the gallery of results on learning in games, and measure each claim
    Figures(figures::Figures),
    /// List the built-in games
    List,
    /// Print a script that completes this command in a shell
    #[command(after_help = "Examples:
  gamedyn completions bash > ~/.local/share/bash-completion/completions/gamedyn
  gamedyn completions fish > ~/.config/fish/completions/gamedyn.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    fn run(&self) -> Result<Report, Error> {
        let threads = self.threads.map_or(0, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        let report = Report::new(self.json);
        match &self.command {
            Command::Solve(solve) => solve.run(report),
            Command::Simulate(simulate) => simulate.run(report),
            Command::Learn(learn) => learn.run(report),
            Command::Analyze(analyze) => analyze.run(report),
            Command::Portrait(portrait) => portrait.run(report),
            Command::Figures(figures) => figures.run(report),
            Command::List => Ok(list::run(report)),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Self::command(), "gamedyn", &mut script);
                let mut report = Report::new(false);
                report.row("", String::from_utf8_lossy(&script));
                Ok(report)
            }
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.run().and_then(Report::print).unwrap_or_else(|error| {
        // There is nowhere left to report a failure to write this.
        let _ = writeln!(std::io::stderr(), "error: {error}{}", error.help());
        ExitCode::from(2)
    })
}
