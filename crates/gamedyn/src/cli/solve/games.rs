//! `gamedyn solve` on a finite, population or continuous game.

use clap::{Args, ValueEnum};
use gamedyn::analysis::Concept;
use gamedyn::formats::tables;
use gamedyn::games::{AnyGame, FiniteGame, NamedGame, Names};
use gamedyn::plot::Chart;
use gamedyn::solvers::convex::ConvexSolver;
use gamedyn::solvers::finite::{self, Equilibria, FiniteSolver, Listing};
use gamedyn::solvers::{LogitPath, Solution};
use gamedyn::vector::sup_distance;
use gamedyn::{Game, Profile};

use super::{Job, Method};
use crate::error::Error;
use crate::views::{as_masses, as_players};
use crate::words::{listed, shown};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Other games")]
pub struct GameGoal {
    /// The kind of equilibrium of a finite game; the last two have the greatest total payoff
    #[arg(long, value_enum, default_value_t)]
    pub(super) concept: Kind,
    /// List the Nash equilibria of a finite game, and say whether that is all of them
    #[arg(long)]
    pub(super) all: bool,
    /// Where to start in a population, continuous or nonlinear game, like 0.5,0.3,0.2 with / between players
    #[arg(long, value_name = "PROFILE", allow_hyphen_values = true)]
    pub(super) start: Option<Profile>,
    /// List the distinct equilibria of a nonlinear game from this many starts [default with --all: 100]
    #[arg(long, value_name = "N", alias = "starts", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub(super) random_starts: Option<u32>,
    /// The seed of those starts [default: 0]
    #[arg(long)]
    pub(super) seed: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Kind {
    #[default]
    Nash,
    Correlated,
    Coarse,
}

impl GameGoal {
    pub(super) fn solve(&self, mut named: NamedGame, job: &mut Job) -> Result<(), Error> {
        let is_finite = matches!(named.game, AnyGame::Finite(_) | AnyGame::Symmetric(_));
        if is_finite && self.start.is_some() {
            return Error::usage("a finite game is solved without a start, so leave out --start");
        }
        let profiles = match (self.concept, self.all) {
            (Kind::Nash, _) if is_finite => self.nash(&mut named, job)?,
            (Kind::Nash, false) => vec![self.continuous(&mut named, job)?],
            (_, true) if is_finite => {
                return Error::usage(
                    "--all lists Nash equilibria; the correlated ones form a polytope",
                );
            }
            (kind, _) => {
                let Some((game, names)) = as_players(&named)? else {
                    return Error::usage(
                        "--concept and --all need a finite game; `analyze` lists this game's rest points",
                    );
                };
                let concept =
                    if kind == Kind::Coarse { Concept::Coarse } else { Concept::Correlated };
                return correlated(&game, &names, concept, job);
            }
        };
        job.draw(|| Chart::of_profile("Equilibrium", "strategy", &profiles[0], &named.names))?;
        if let Some(folder) = &job.options.out {
            tables::write_profiles(
                folder.join("equilibria.csv"),
                named.game.layout(),
                &named.names,
                &profiles,
            )?;
        }
        Ok(())
    }

    fn nash(&self, named: &mut NamedGame, job: &mut Job) -> Result<Vec<Profile>, Error> {
        let method = job.method(&[
            (Method::LemkeHowson, finite::Method::LemkeHowson),
            (Method::Logit, finite::Method::Logit),
        ])?;
        let solver = FiniteSolver::new().method(method).stopping(job.stopping.clone());
        let all = match &named.game {
            AnyGame::Finite(game) if self.all => solver.all(game)?,
            AnyGame::Symmetric(game) if self.all => solver.all_symmetric(game)?,
            game => {
                let solution = match game {
                    AnyGame::Finite(game) => solver.nash(game)?,
                    AnyGame::Symmetric(game) => solver.symmetric(game)?,
                    _ => return Error::usage("this is no finite game"),
                };
                describe(&solution, "Nash equilibrium", named, job)?;
                if method == finite::Method::Logit {
                    write_path(named, &solution.profile, job)?;
                }
                return Ok(vec![solution.profile]);
            }
        };
        describe_all(all, named, job)
    }

    fn continuous(&self, named: &mut NamedGame, job: &mut Job) -> Result<Profile, Error> {
        job.method::<()>(&[])?;
        let start = self.start.clone().or(named.start.take()).map(|start| as_masses(start, named));
        let solver = start
            .into_iter()
            .fold(ConvexSolver::new().stopping(job.stopping.clone()), ConvexSolver::start_at);
        let solution = match &named.game {
            AnyGame::Formula(game) => solver.formula_equilibrium(game)?,
            game => solver.equilibrium(game)?,
        };
        let is_concave = named.game.shape().is_concave;
        describe(&solution, if is_concave { "Nash equilibrium" } else { "KKT point" }, named, job)?;
        if job.report.fell_short && named.game.has_jumps() {
            job.report.row("note", gamedyn::analysis::Standing::Undecided);
        }
        Ok(solution.profile)
    }
}

fn describe(
    solution: &Solution,
    sought: &str,
    named: &mut NamedGame,
    job: &mut Job,
) -> Result<(), Error> {
    job.ended(
        sought,
        solution.status,
        solution.gap,
        (solution.iterations, "step"),
        solution.seconds,
    );
    let payoffs = named.game.utilities(&solution.profile)?;
    job.report.row("profile", shown(&solution.profile, &named.names));
    job.report.row("payoffs", listed(&payoffs, 8));
    job.report.field("profile", &solution.profile);
    job.report.field("payoffs", payoffs);
    Ok(())
}

fn describe_all(
    all: Equilibria,
    named: &mut NamedGame,
    job: &mut Job,
) -> Result<Vec<Profile>, Error> {
    const MOST_SHOWN: usize = 40;
    job.ended("equilibria", all.status, all.gap, (0, ""), all.seconds);
    let payoffs = all
        .profiles
        .iter()
        .map(|profile| named.game.utilities(profile))
        .collect::<Result<Vec<_>, _>>()?;
    let words = match all.listing {
        Listing::All => "the list is complete",
        Listing::Extreme => {
            "there are continua; these are all their corners, and all isolated equilibria"
        }
        _ => {
            "there may be others; a whole search needs two players, few actions, and payoffs of like size"
        }
    };
    job.report.row("equilibria", format!("{}: {words}", all.profiles.len()));
    let lines = all.profiles.iter().zip(&payoffs).take(MOST_SHOWN);
    job.report.rows(
        "",
        lines.map(|(profile, payoffs)| {
            format!("{}  pays {}", shown(profile, &named.names), listed(payoffs, 6))
        }),
    );
    if all.profiles.len() > MOST_SHOWN {
        job.report.row("", "… --json or --out has the rest");
    }
    job.report.field("profile", all.profiles.first());
    job.report.field("payoffs", payoffs.first());
    let entries = all
        .profiles
        .iter()
        .zip(&payoffs)
        .map(|(profile, payoffs)| serde_json::json!({"profile": profile, "payoffs": payoffs}));
    job.report.field("equilibria", Vec::from_iter(entries));
    job.report.field("is_complete", all.listing == Listing::All);
    job.report.field("listing", all.listing);
    Ok(all.profiles)
}

fn correlated(
    game: &FiniteGame,
    names: &Names,
    concept: Concept,
    job: &mut Job,
) -> Result<(), Error> {
    job.method::<()>(&[])?;
    let best = FiniteSolver::new().stopping(job.stopping.clone()).correlated(game, concept)?;
    let sought = if concept == Concept::Coarse {
        "best coarse correlated equilibrium"
    } else {
        "best correlated equilibrium"
    };
    job.ended(sought, best.status, best.gap, (best.iterations, "pivot"), best.seconds);
    job.report.row("payoffs", listed(&best.payoffs, 8));
    job.report.field("payoffs", best.payoffs);
    job.draw(|| {
        let used = || best.distribution.iter().enumerate().filter(|(_, chance)| **chance > 0.0);
        let outcomes = used().map(|(outcome, _)| {
            crate::words::actions_at(game.outcomes(), outcome, names).join(", ")
        });
        Chart::new("Equilibrium", "outcome", "probability")
            .categories(outcomes)
            .bars("", used().map(|(_, &chance)| chance))
    })?;
    job.report.distribution(game.outcomes(), names, best.distribution, job.options.out.as_deref())
}

/// Writes the logit equilibria, up to where they have nearly reached their `limit`.
fn write_path(named: &NamedGame, limit: &Profile, job: &Job) -> Result<(), Error> {
    let Some(folder) = &job.options.out else { return Ok(()) };
    let began = std::time::Instant::now();
    let path = LogitPath::new(named.game.clone())?.take(10_000).enumerate();
    let points = path.take_while(|(index, point)| {
        *index == 0
            || (sup_distance(point.profile.flat(), limit.flat()) > 1e-7
                && !job.stopping.limit.is_reached(began))
    });
    let points = Vec::from_iter(points.map(|(_, point)| point));
    let rows = points.iter().map(|point| (vec![format!("{:?}", point.precision)], &point.profile));
    Ok(tables::write_labeled_profiles(
        folder.join("logit_path.csv"),
        limit.layout(),
        &named.names,
        &["precision"],
        rows,
    )?)
}
