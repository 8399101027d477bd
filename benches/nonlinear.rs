//! Prints the nonlinear solver's times on Hock and Schittkowski's problems beside SLSQP's and Ipopt's.

use gamedyn::formats::{GameOptions, Loaded, read_game};
use gamedyn::solvers::nonlinear::NonlinearSolver;
use gamedyn_benches::{Python, Result, race, root, row};
use serde_json::{Value, json};

fn main() -> Result {
    let (python, folder) = (Python::from_arguments()?, tempfile::tempdir()?);
    let (mut players, mut minima, mut ours) = (Vec::new(), Vec::new(), Vec::new());
    let problems = std::fs::read_to_string(root().join("crates/gamedyn/tests/cli/problems.txt"))?;
    for parts in problems
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| Vec::from_iter(line.split("; ")))
    {
        let start: Vec<f64> =
            parts[2].split(' ').map(str::parse).collect::<std::result::Result<_, _>>()?;
        let variables = Vec::from_iter((1..=start.len()).map(|index| format!("x{index}")));
        let player = json!({"variables": variables, "minimize": parts[3], "subject_to": parts[4..], "start": start});
        let path = folder.path().join("problem.json");
        std::fs::write(&path, json!({"kind": "nonlinear", "players": [player]}).to_string())?;
        let Loaded::Nonlinear(file) = read_game(path, &GameOptions::default())? else {
            return Err("not nonlinear".into());
        };
        let solver = NonlinearSolver::new().start_at(vec![start].into());
        let [seconds] = race([&mut || drop(solver.equilibrium(&file.game))]);
        ours.push(json!([seconds, -solver.equilibrium(&file.game)?.point.payoffs[0]]));
        minima.push(parts[1].parse::<f64>()?);
        players.push(player);
    }
    // The number that reach the known minimum, and the geometric mean of all times.
    let summary = |runs: &[Value]| {
        let is_right = |(run, least): &(&Value, &f64)| {
            run[1].as_f64().is_some_and(|cost| (cost - *least).abs() <= 1e-6 * least.abs().max(1.0))
        };
        let logs: f64 = runs.iter().filter_map(|run| run[0].as_f64()).map(f64::ln).sum();
        (runs.iter().zip(&minima).filter(is_right).count(), (logs / runs.len() as f64).exp())
    };
    let (theirs, (solved, seconds)) =
        (python.run("nonlinear.py", &[], &players.into())?, summary(&ours));
    for peer in ["SLSQP", "Ipopt"] {
        let (count, time) = summary(theirs[peer].as_array().map_or(&[], Vec::as_slice));
        row(
            &format!("{solved} of {} solved", minima.len()),
            &format!("{peer}, {count} solved"),
            [time, seconds],
        );
    }
    Ok(())
}
