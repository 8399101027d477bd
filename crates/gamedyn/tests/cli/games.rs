//! `simulate`, `analyze` and `list` on finite, population and continuous games.

use std::fs;

use gamedyn::formats::nfg;
use tempfile::tempdir;

use serde_json::Value;

use crate::{assert_close, assert_within, column, data, json, numbers, run};

#[test]
fn every_listed_game_is_simulated_and_analysed() {
    let here = std::env::temp_dir();
    let listed = json(&here, "list");
    let names =
        listed["games"].as_array().unwrap().iter().map(|game| game["name"].as_str().unwrap());
    for name in names.filter(|&name| name != "city") {
        assert_eq!(json(&here, &format!("simulate {name} --time 3"))["time"], 3.0);
        let found = json(&here, &format!("analyze {name}"));
        let mut points = found["rest_points"].as_array().into_iter().flatten();
        assert!(
            found["equilibrium"].is_array()
                || points.any(|point| point["standing"] == "nash_equilibrium"),
            "{name}"
        );
    }
}

#[test]
fn the_boundary_cycle_from_a_matrix_with_every_adaptive_integrator() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("m.csv"), ",r,p,s\nr,0,-2,1\np,1,0,-2\ns,-2,1,0\n").unwrap();
    let command = "simulate m.csv --as symmetric --start 0.5,0.3,0.2 --time 1000 --out .";
    for options in [
        "",
        "--integrator dopri5",
        "--integrator ode-solvers-dopri5",
        "--integrator ode-solvers-dop853",
        "--dynamics hessian",
    ] {
        let logs = numbers(&json(folder.path(), &format!("{command} {options}"))["log_profile"][0]);
        assert_within(
            &logs,
            &[0.0, -508.11789, -470.38248],
            if options.contains("--integrator") { 1e-3 } else { 1e-5 },
        );
    }
    assert_eq!(column(&folder.path().join("trajectory.csv"), "p").len(), 101);
}

#[test]
fn every_dynamic_finds_the_stable_mix_of_hawks_and_doves() {
    for options in [
        "--regularizer tsallis:0.3",
        "--regularizer burg --rate 2",
        "--regularizer euclidean --integrator rk4 --step 0.1",
        "--dynamics hessian --regularizer euclidean",
        "--dynamics projection",
        "--dynamics best-response",
        "--dynamics logit --noise 0.5",
        "--dynamics bnn",
        "--dynamics smith",
        "--dynamics mutation --mutation 0.1",
    ] {
        let result = json(&std::env::temp_dir(), &format!("simulate hawk-dove {options}"));
        assert_within(
            &numbers(&result["profile"][0]),
            &[0.5; 2],
            if options.contains("best") { 1e-4 } else { 1e-8 },
        );
    }
}

#[test]
fn a_start_on_the_boundary_stays_and_the_summary_says_why() {
    let (status, summary, _) = run(&std::env::temp_dir(), "simulate prisoners-dilemma --start 1,0");
    assert!(
        status == 0
            && summary.contains("rest point of the replicator, not an equilibrium")
            && summary.contains("never revives"),
        "{summary}"
    );
}

#[test]
fn starts_from_a_file_give_ends_and_basins() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.csv"), "stag,hare\n0.74,0.26\n0.76,0.24\n0.9,0.1\n").unwrap();
    let result = json(folder.path(), "simulate stag-hunt --starts s.csv --basins --out .");
    assert_within(&column(&folder.path().join("ends.csv"), "stag"), &[0.0, 1.0, 1.0], 1e-12);
    assert_eq!(
        (
            column(&folder.path().join("basins.csv"), "attractor"),
            &result["attractors"][0]["starts"]
        ),
        (vec![2.0, 1.0, 1.0], &2.into())
    );

    fs::write(folder.path().join("s.csv"), "0.5,0.5\n\n0.5,0.6\n").unwrap();
    let (status, _, errors) = run(folder.path(), "simulate stag-hunt --starts s.csv");
    assert!(status == 2 && errors.contains("s.csv:3: the start of player 1"), "{errors}");
}

#[test]
fn a_run_that_is_stopped_early_says_so() {
    let (status, summary, _) =
        run(&std::env::temp_dir(), "simulate braess --start 4,1,1 --rate 1e300 --max-seconds 0");
    assert!(status == 1 && summary.contains("stopped early"));
}

#[test]
fn analyze_tests_a_point_and_names_the_classes() {
    let result = json(&std::env::temp_dir(), "analyze hawk-dove --set cost=8 --at 0.25,0.75");
    assert_eq!(
        (&result["classes"]["potential"]["finding"], &result["classes"]["dissipative"]["finding"]),
        (&"proved".into(), &"proved".into())
    );
    assert_eq!(
        (&result["at"]["standing"], &result["at"]["nearby"]["stability"]),
        (&"nash_equilibrium".into(), &"stable".into())
    );
    assert_close(&result["at"]["nearby"]["eigenvalues"][0][0], -0.75, 1e-14);
}

#[test]
fn options_that_do_not_fit_are_refused() {
    for (arguments, cause) in [
        ("simulate cournot --dynamics smith", "only defined on simplices"),
        ("simulate hawk-dove --dynamics smith --regularizer burg", "--regularizer only goes with"),
        ("simulate hawk-dove --dynamics best-response --integrator dopri5", "fixed step"),
        ("simulate hawk-dove --set prize=1", "this game has value, cost"),
        ("simulate hawk-dove --demand-scale 2", "no road network"),
        ("simulate matching-pennies --as symmetric", "not symmetric"),
        ("simulate matching-pennies --rate 1,2,3", "each of 2 players"),
        ("analyze hawk-dove --at 1,1", "wrong sum"),
    ] {
        let (status, _, errors) = run(&std::env::temp_dir(), arguments);
        assert!(status == 2 && errors.contains(cause), "{arguments}: {errors}");
    }
}

#[test]
fn gambits_games_have_their_published_numbers_of_equilibria() {
    let Some(folder) = data("nfg") else { return };
    for entry in fs::read_dir(&folder).unwrap() {
        let (game, names) = nfg::read(entry.unwrap().path()).unwrap();
        assert_eq!(game.actions().len(), names.players.len());
    }
    for (file, count) in [
        ("2x2x2", 9),
        ("vonstengel1999-6x6_game_with_75_eq_small_payoffs", 75),
        ("coordination_4x4_payoff", 15),
        ("oneill", 1),
    ] {
        let points = json(&folder, &format!("analyze {file}.nfg"))["rest_points"].clone();
        assert_eq!(
            points
                .as_array()
                .unwrap()
                .iter()
                .filter(|point| point["standing"] == "nash_equilibrium")
                .count(),
            count,
            "{file}"
        );
    }
}

fn continuous(utility: &str, set: &str) -> String {
    format!(
        "kind = 'continuous'\n[[players]]\nvariables = ['x', 'y']\nmaximize = '{utility}'\n{set}"
    )
}

fn population(payoffs: &str) -> String {
    format!(
        "kind = 'population'\n[[populations]]\nstrategies = ['a', 'b', 'c']\npayoffs = [{payoffs}]"
    )
}

/// The JSON output of `command` on a game file with this `text`.
fn on_file(text: &str, command: &str) -> Value {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), text).unwrap();
    json(folder.path(), &format!("{command} game.toml"))
}

#[test]
fn a_huge_payoff_or_a_vast_set_does_not_make_an_equilibrium() {
    let vast = continuous("-(x - 1)^2 - y^2", "bounds = [0, 1e9]");
    for (text, wrong, right) in [
        (population("1, 0, -1e12"), "0,1,0", "1,0,0"),
        (population("'1e10 + 1', '1e10', '1e10'"), "0.5,0.5,0", "1,0,0"),
        (vast, "5,0", "1,0"),
    ] {
        let test = |at| on_file(&text, &format!("analyze --at {at}"))["at"].clone();
        assert!(test(wrong)["gap"].as_f64().unwrap() > 0.01, "{text}");
        assert_eq!(test(right)["standing"], "nash_equilibrium", "{text}");
    }
    let diverging = on_file(&continuous("x^2 + y^2", ""), "simulate --start 1,1");
    assert_eq!(diverging["standing"], "not_at_rest");
}

#[test]
fn nothing_is_claimed_at_a_kink_or_on_a_sphere() {
    let convex = on_file(&continuous("abs(x - 1) - y^2", "bounds = [-3, 3]"), "analyze --at 3,0");
    assert_eq!(
        (&convex["at"]["standing"], &convex["is_complete"]),
        (&"kkt_point".into(), &false.into())
    );
    assert_eq!(convex["classes"]["dissipative"]["finding"], "refuted");
    let peak = on_file(&continuous("-abs(x - 1) - y^2", "bounds = [-3, 3]"), "simulate --time 20");
    assert_within(&numbers(&peak["profile"][0]), &[1.0, 0.0], 1e-3);
    let top = on_file(&continuous("x^2 + 2*y^2", "ball = 1"), "analyze --at 0,1");
    assert_eq!(top["at"]["nearby"], Value::Null);
}

#[test]
fn equilibria_in_a_continuum_and_at_a_triple_root_are_found() {
    // Staying out is an equilibrium if the incumbent fights three times in four.
    let entry = "kind = 'finite'\nplayers = [{ payoffs = [[0, 0], [-1, 3]] }, { payoffs = [[2, 2], [-1, 1]] }]";
    let points = on_file(entry, "analyze")["rest_points"].clone();
    let edge = points.as_array().unwrap().iter().find(|point| point["continuum"] == 1).unwrap();
    assert_eq!(edge["standing"], "nash_equilibrium");
    assert!(edge["profile"][1][0].as_f64().unwrap() > 0.75 - 1e-12);

    let flat = on_file(&population("'-(a - 0.3)^3', 0, -1"), "analyze")["rest_points"].clone();
    let is_root = |point: &Value| (point["profile"][0][0].as_f64().unwrap() - 0.3).abs() < 1e-4;
    assert!(flat.as_array().unwrap().iter().any(is_root));
}

#[test]
fn saddles_and_slow_runs_are_not_attractors() {
    for game in ["bad-rock-paper-scissors", "coordination --rate 1e-5"] {
        let basins = json(&std::env::temp_dir(), &format!("simulate {game} --random-starts 200"));
        assert_eq!(basins["unsettled"], 200, "{game}");
    }
}

#[test]
fn rounded_shares_are_taken() {
    let at = json(&std::env::temp_dir(), "analyze rock-paper-scissors --at 0.333,0.333,0.333");
    assert_eq!(at["at"]["standing"], "nash_equilibrium");
}
