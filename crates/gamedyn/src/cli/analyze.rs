//! `gamedyn analyze`.

use std::path::PathBuf;

use clap::Args;
use gamedyn::analysis::{self, Finding, Linearization, RestPoint, RestPoints, Stability, Standing};
use gamedyn::formats::{Loaded, Nonlinear, tables};
use gamedyn::games::{AnyGame, FiniteGame, NamedGame, Names};
use gamedyn::solvers::nonlinear::{NonlinearSolver, examine};
use gamedyn::solvers::wireless::WirelessSolver;
use gamedyn::{Game, Profile, Status};
use serde_json::json;

use crate::error::Error;
use crate::game::GameArgs;
use crate::report::Report;
use crate::views::{as_masses, usual_regularizers};
use crate::words::{actions_at, counted, rounded, shown};
use crate::{nonlinear, progress, roads};

/// The rest points that the summary lists.
const SHOWN: usize = 20;
/// A gap up to this counts as none at a point that was typed.
const TYPED_TOLERANCE: f64 = 1e-9;

#[derive(Args)]
pub struct Analyze {
    /// Also test this profile: 0.5,0.3,0.2, with / between players
    #[arg(long, value_name = "PROFILE", allow_hyphen_values = true)]
    at: Option<Profile>,
    /// Write rest_points.csv to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
}

impl Analyze {
    fn on_manifolds(&self, file: &Nonlinear, mut report: Report) -> Result<Report, Error> {
        if let Some(profile) = &self.at {
            nonlinear::describe(
                file,
                "at",
                &examine(&file.game, profile, TYPED_TOLERANCE)?,
                &mut report,
            );
            return Ok(report);
        }
        let solver =
            file.start.iter().cloned().fold(NonlinearSolver::new(), NonlinearSolver::start_at);
        let mut found = solver.equilibria(&file.game, nonlinear::STARTS)?;
        found.retain(|(solution, _)| solution.status == Status::Converged);
        nonlinear::describe_all(file, &found, &mut report);
        let points = Vec::from_iter(found.iter().map(|(solution, _)| &solution.point));
        self.out.iter().try_for_each(|folder| nonlinear::write(file, &points, folder))?;
        Ok(report)
    }

    pub fn run(&self, mut report: Report) -> Result<Report, Error> {
        let _spinner = progress::spinner().with_message("analysing");
        let loaded = self.game.load(&mut report)?;
        report.prepare(self.out.as_deref())?;
        let mut named = match loaded {
            Loaded::Game(game) => game,
            Loaded::Nonlinear(file) => return self.on_manifolds(&file, report),
            Loaded::Roads(network) => {
                roads::on_routes(&network.game, Default::default(), &mut report)?.0
            }
        };
        let at = self.at.clone().map(|profile| as_masses(profile, &named));
        // A mistyped profile should not wait for the search.
        at.iter().try_for_each(|profile| {
            analysis::certify(&mut named.game, profile, None, TYPED_TOLERANCE).map(drop)
        })?;
        describe_classes(&mut named, &mut report);
        let solved = match &named.game {
            AnyGame::Power(game) => Some(WirelessSolver::new().equilibrium(game)?),
            AnyGame::Mimo(game) => Some(WirelessSolver::new().equilibrium(game)?),
            _ => None,
        };
        // A wireless game has a rest point on nearly every face, and only its equilibria attract.
        let found = if solved.is_some() {
            RestPoints::default()
        } else {
            analysis::rest_points(&named.game)?
        };
        match &solved {
            Some(solution) => {
                report.row(
                    "equilibria",
                    format!(
                        "are the maxima of the sum capacity; one has the gap {}",
                        rounded(solution.gap, 2)
                    ),
                );
                report.field("equilibrium", &solution.profile);
                crate::wireless::describe(
                    &mut named,
                    &solution.profile,
                    &mut report,
                    self.out.as_deref(),
                )?;
            }
            None => describe_rest_points(&found, &named, &mut report),
        }
        if let (AnyGame::Finite(game), true) = (&named.game, found.points.is_empty()) {
            describe_pure_equilibria(game, &named.names, &mut report);
        }
        if let Some(profile) = &at {
            describe_point(profile, &mut named, &mut report)?;
        }
        if let Some(folder) = self.out.as_ref().filter(|_| solved.is_none()) {
            let labels = |point: &RestPoint| {
                vec![
                    point.standing.to_string(),
                    point.local.stability.to_string(),
                    point.continuum.to_string(),
                ]
            };
            let rows = found.points.iter().map(|point| (labels(point), &point.profile));
            tables::write_labeled_profiles(
                folder.join("rest_points.csv"),
                named.game.layout(),
                &named.names,
                &["standing", "stability", "continuum"],
                rows,
            )?;
        }
        Ok(report)
    }
}

fn describe_classes(NamedGame { game, names, .. }: &mut NamedGame, report: &mut Report) {
    let (mut potential, dissipative) =
        (analysis::has_potential(game), analysis::dissipativity(game));
    let (mut classes, mut weights) = (json!({}), None);
    if let AnyGame::Finite(finite) = game {
        weights = analysis::finite_potential(finite).map(|found| (found.is_exact(), found.weights));
        if matches!(weights, Some((true, _))) {
            potential = Finding::Proved;
        }
        let kinds = [
            ("constant_sum", finite.is_constant_sum()),
            ("symmetric", finite.one_population().is_ok()),
        ];
        kinds.iter().for_each(|&(kind, holds)| classes[kind] = holds.into());
        report.rows(
            "kind",
            kinds.iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind.replace('_', "-")),
        );
        classes["potential_weights"] = json!(weights.as_ref().map(|(_, weights)| weights));
    }
    let words = match weights {
        Some((false, weights)) => format!(
            "weighted, by {}",
            Vec::from_iter(weights.iter().map(|&weight| rounded(weight, 6))).join(", ")
        ),
        _ => verdict(&potential, "yes: learning climbs it"),
    };
    report.row("potential", words);
    report.row(
        "dissipative",
        verdict(&dissipative, "yes: learning never moves away from an equilibrium"),
    );
    let dominated = match game {
        AnyGame::Finite(finite) => analysis::dominated_actions(finite),
        AnyGame::Symmetric(one) => one
            .two_players()
            .map(|both| analysis::dominated_actions(&both)[..1].to_vec())
            .unwrap_or_default(),
        _ => Vec::new(),
    };
    report.rows(
        "dominated",
        dominated
            .iter()
            .enumerate()
            .filter_map(|(player, own)| list_dominated(player, own, dominated.len(), names)),
    );
    (classes["potential"], classes["dissipative"], classes["dominated"]) =
        (json!(potential), json!(dissipative), json!(dominated));
    report.field("classes", classes);
}

fn list_dominated(
    player: usize,
    is_dominated: &[bool],
    players: usize,
    names: &Names,
) -> Option<String> {
    let actions = Vec::from_iter((0..is_dominated.len()).filter(|&action| is_dominated[action]));
    let listed =
        Vec::from_iter(actions.iter().take(SHOWN).map(|&action| names.strategy(player, action)))
            .join(", ");
    (!actions.is_empty()).then(|| {
        names.qualified(player, players, &(listed + if actions.len() > SHOWN { ", …" } else { "" }))
    })
}

fn verdict(finding: &Finding, yes: &str) -> String {
    match finding {
        Finding::Proved => yes.to_owned(),
        Finding::Refuted { .. } => "no (--json gives a witness)".to_owned(),
        Finding::NotRefuted { samples } => {
            format!("perhaps: it holds at {samples} samples, which is no proof")
        }
    }
}

fn behaviour(local: &Linearization) -> String {
    let turns = local.eigenvalues.iter().any(|[_, im]| *im != 0.0);
    let words = match (local.stability, turns) {
        (Stability::Undecided, true) => "a centre to first order".to_owned(),
        (Stability::Undecided, false) => "neutral to first order".to_owned(),
        (Stability::Stable | Stability::Unstable, true) => {
            format!("{} spiral", local.stability)
        }
        (other, _) => other.to_string(),
    };
    if local.is_evolutionarily_stable == Some(true) {
        format!("{words}, evolutionarily stable")
    } else {
        words
    }
}

fn describe_rest_points(found: &RestPoints, named: &NamedGame, report: &mut Report) {
    let (equilibria, others): (Vec<_>, Vec<_>) =
        found.points.iter().partition(|point| point.standing.is_equilibrium());
    let extent = match (found.is_complete, found.searched_all_faces) {
        (true, _) => "the list is complete",
        (false, true) => "every face was searched, but a nonlinear game may have more",
        (false, false) => "there may be more: not every face was searched",
    };
    match found.points.len() {
        0 if !found.searched_all_faces => report.row(
            "rest points",
            "not listed, since not every face can be searched; `solve` finds an equilibrium",
        ),
        count => report.row("rest points", format!("{count} of the replicator; {extent}")),
    }
    let line = |point: &&RestPoint| {
        let kind = if point.standing == Standing::KktPoint { "KKT point, " } else { "" };
        let continuum = match (point.continuum, named.game.shape().is_affine) {
            (0, _) => String::new(),
            (dim, true) => {
                format!("; one of a continuum of dimension {dim}, along which this may change")
            }
            (_, false) => "; a multiple root, or one of a continuum".to_owned(),
        };
        format!(
            "{}  {kind}{}{continuum}",
            shown(&point.profile, &named.names),
            behaviour(&point.local)
        )
    };
    let room = SHOWN.saturating_sub(equilibria.len());
    for (label, mut points, room) in [("equilibria", equilibria, SHOWN), ("others", others, room)] {
        points.sort_by_key(|point| point.local.stability != Stability::Stable);
        let room = if label == "others" && points.len() > room { 0 } else { room };
        let more = (points.len() > room).then(|| {
            format!(
                "{}, which --json and --out list",
                counted(points.len() - room, "further point")
            )
        });
        report.rows(label, points.iter().take(room).map(line).chain(more));
    }
    report.field("rest_points", &found.points);
    report.field("is_complete", found.is_complete);
}

fn describe_pure_equilibria(game: &FiniteGame, names: &Names, report: &mut Report) {
    let (found, outcomes) = (analysis::pure_equilibria(game), game.outcomes());
    report.row("pure equilibria", found.len());
    report.rows(
        "",
        found
            .iter()
            .take(SHOWN)
            .map(|&outcome| format!("({})", actions_at(outcomes, outcome, names).join(", "))),
    );
    report.field("pure_equilibria", found);
}

fn describe_point(
    profile: &Profile,
    NamedGame { game, names, .. }: &mut NamedGame,
    report: &mut Report,
) -> Result<(), Error> {
    let certificate = analysis::certify(game, profile, None, TYPED_TOLERANCE)?;
    let is_near = !certificate.standing.is_equilibrium() && certificate.gap < 1e-5;
    let near = if is_near { ", but as near to one as six digits can be" } else { "" };
    let minty = analysis::minty_test(game, profile)?;
    report.row("at", shown(profile, names));
    report.row("  gap", format!("{}: {}{near}", rounded(certificate.gap, 3), certificate.standing));
    report.row("  Minty's test", verdict(&minty, "yes"));
    let mut tests = json!(certificate);
    if certificate.standing.is_at_rest() {
        let local = analysis::linearize(game, &usual_regularizers(game), profile);
        report.row(
            "  nearby",
            local.as_ref().map_or_else(|error| format!("unknown: {error}"), behaviour),
        );
        tests["nearby"] = json!(local.ok());
    }
    tests["minty"] = json!(minty);
    report.field("at", tests);
    Ok(())
}
