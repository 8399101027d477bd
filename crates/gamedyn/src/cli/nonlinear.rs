//! What the commands say of points of a game on manifolds.

use std::path::Path;

use gamedyn::formats::{Nonlinear, tables};
use gamedyn::games::NonlinearGame;
use gamedyn::geometry::Bounds;
use gamedyn::plot::{PlotError, Portrait};
use gamedyn::solvers::nonlinear::{LocalPoint, LocalSolution, NonlinearSolver};
use gamedyn::vector::extremes;
use gamedyn::{Game, Profile};

use crate::error::Error;
use crate::report::Report;
use crate::words::{counted, listed, rounded, shown};

/// How many starts a search for several equilibria takes.
pub const STARTS: usize = 100;

/// Each player's own formula at `point`: its utility, or its cost.
fn objectives(file: &Nonlinear, point: &LocalPoint) -> Vec<f64> {
    point
        .payoffs
        .iter()
        .zip(&file.minimizes)
        .map(|(&payoff, &is_cost)| if is_cost { 0.0 - payoff } else { payoff })
        .collect()
}

fn verdict(point: &LocalPoint) -> String {
    let flow = point.stability.map(|found| format!("; under the flow, {}", found));
    format!("{}{}", point.standing, flow.unwrap_or_default())
}

/// Reports `point`, under this `label`.
pub fn describe(file: &Nonlinear, label: &str, point: &LocalPoint, report: &mut Report) {
    const MOST: usize = 12;
    report.row(label, shown(&point.profile, &file.names));
    report.row("shown", verdict(point));
    report.row(
        if file.minimizes.contains(&true) { "objective" } else { "payoffs" },
        listed(&objectives(file, point), 10),
    );
    let all = file
        .constraints
        .iter()
        .flatten()
        .zip(point.multipliers.iter().flatten())
        .zip(point.active.iter().flatten());
    let active =
        Vec::from_iter(all.filter(|(_, is_active)| **is_active).map(|((text, &multiplier), _)| {
            let cut = if text.chars().count() > 50 { "…" } else { "" };
            format!(
                "{}{cut}  with multiplier {}",
                String::from_iter(text.chars().take(50)),
                rounded(multiplier, 8)
            )
        }));
    let more = (active.len() > MOST).then(|| format!("and {} more", active.len() - MOST));
    report.rows("active", active.into_iter().take(MOST).chain(more));
    report.merge(point);
    report.field("objectives", objectives(file, point));
    report.field("constraints", &file.constraints);
}

/// Reports the equilibria that were `found`, each with the number of starts that led to it.
pub fn describe_all(file: &Nonlinear, found: &[(LocalSolution, usize)], report: &mut Report) {
    report.row(
        "equilibria",
        format!(
            "{} from {}; there may be others",
            found.len(),
            counted(found.iter().map(|each| each.1).sum(), "start")
        ),
    );
    let line = |(LocalSolution { point, .. }, starts): &(LocalSolution, usize)| {
        format!(
            "{}  objective {}, from {starts}: {}",
            shown(&point.profile, &file.names),
            listed(&objectives(file, point), 8),
            verdict(point)
        )
    };
    report.rows("", found.iter().take(20).map(line));
    let entries = found.iter().map(|(solution, starts)| {
        let mut entry = serde_json::json!(solution.point);
        entry["starts"] = (*starts).into();
        entry
    });
    report.field("equilibria", Vec::from_iter(entries));
    report.field("is_complete", false);
}

/// Writes the `points`, and the first one's constraints.
pub fn write(file: &Nonlinear, points: &[&LocalPoint], folder: &Path) -> Result<(), Error> {
    let profiles: Vec<Profile> = points.iter().map(|point| point.profile.clone()).collect();
    tables::write_profiles(
        folder.join("equilibria.csv"),
        file.game.layout(),
        &file.names,
        &profiles,
    )?;
    let rows = points.iter().take(1).flat_map(|point| {
        file.constraints.iter().enumerate().flat_map(move |(player, texts)| {
            texts.iter().enumerate().map(move |(row, text)| {
                (
                    vec![
                        file.names.player(player),
                        text.clone(),
                        point.active[player][row].to_string(),
                    ],
                    vec![point.multipliers[player][row]],
                )
            })
        })
    });
    Ok(tables::write_rows(
        folder.join("constraints.csv"),
        ["player", "constraint", "active", "multiplier"],
        rows,
    )?)
}

/// Marks the equilibria that a search finds.
pub fn mark_equilibria(portrait: Portrait, game: &NonlinearGame) -> Result<Portrait, Error> {
    Ok(mark(portrait, &NonlinearSolver::new().equilibria(game, STARTS)?))
}

/// Marks those of the points that were `found` at which the flow rests.
pub fn mark(portrait: Portrait, found: &[(LocalSolution, usize)]) -> Portrait {
    let marks = found
        .iter()
        .filter_map(|(solution, _)| Some((&solution.point.profile, solution.point.stability?)));
    marks.fold(portrait, |portrait, (profile, stability)| portrait.mark(profile, stability))
}

/// An empty portrait whose view holds feasible points from all over the manifold.
pub fn frame(file: &Nonlinear) -> Result<Portrait, Error> {
    let (game, layout) = (&file.game, file.game.layout());
    if layout.dim() > 3 {
        return Err(PlotError::Shape.into());
    }
    let center = game.interior(file.start.as_ref(), 0)?;
    let points = Vec::from_iter(
        (0..300).filter_map(|index| game.interior(Some(&game.scatter(&center, 0, index)), 0).ok()),
    );
    let interval = |at: usize| {
        let [least, most] = extremes(&Vec::from_iter(points.iter().map(|point| point.flat()[at])));
        let spare = if most > least { 0.06 * (most - least) } else { 1.0 };
        [least - spare, most + spare]
    };
    let view: Vec<_> =
        layout.ranges().map(|own| Bounds::new(own.map(interval))).collect::<Result<_, _>>()?;
    Ok(Portrait::on_manifold(game.manifold(), &view, &file.names)?)
}
