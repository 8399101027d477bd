//! The commands on games on manifolds.

use serde_json::json;

use crate::{assert_refused, assert_within, column, folder_with, json, numbers, run};

/// A game file in which one player minimises `cost` in x1, x2 and so on.
fn problem(start: &[f64], cost: &str, constraints: &[&str]) -> String {
    let variables = Vec::from_iter((1..=start.len()).map(|index| format!("x{index}")));
    json!({"kind": "nonlinear", "players": [{"variables": variables, "minimize": cost, "subject_to": constraints, "start": start}]}).to_string()
}

#[test]
fn known_minima_from_their_usual_starts() {
    let lines = include_str!("problems.txt").lines().chain(include_str!("awkward.txt").lines());
    for line in lines.filter(|line| !line.starts_with('#')) {
        let parts = Vec::from_iter(line.split("; "));
        let (least, start): (f64, Vec<f64>) =
            (parts[1].parse().unwrap(), parts[2].split(' ').map(|x| x.parse().unwrap()).collect());
        let folder = folder_with(&[("p.json", &problem(&start, parts[3], &parts[4..]))]);
        let result = json(folder.path(), "solve p.json");
        let found = result["objectives"][0].as_f64().unwrap();
        assert!(
            result["gap"].as_f64().unwrap() <= 1e-10
                && (found - least).abs() <= 1e-8 * least.abs().max(1.0),
            "{}: {result}",
            parts[0]
        );
    }
}

#[test]
fn what_has_no_answer_gets_its_cause() {
    let shared = r#"{"kind": "nonlinear", "players": [{"variables": ["a"], "minimize": "a", "subject_to": ["a >= b"]}, {"variables": ["b"], "minimize": "b^2"}]}"#;
    let folder = folder_with(&[
        ("ray.json", &problem(&[1.0], "-ln(x1)", &["x1 >= 0"])),
        ("pole.json", &problem(&[1.0], "ln(x1)", &["x1 >= 0"])),
        ("empty.json", &problem(&[1.0], "x1", &["x1^2 <= -1"])),
        ("undefined.json", &problem(&[1.0], "ln(-x1)", &["x1 >= 0"])),
        ("strict.json", &problem(&[1.0], "x1", &["x1 > 0"])),
        ("kink.json", &problem(&[1.0], "abs(x1 - 0.3)", &[])),
        ("far.json", &problem(&[1.0], "exp(-x1)", &[])),
        ("shared.json", shared),
    ]);
    assert_refused(
        folder.path(),
        &[
            ("solve ray.json", "without bound"),
            ("solve pole.json", "without bound"),
            ("solve empty.json", "no strictly feasible"),
            ("solve undefined.json", "not finite"),
            ("solve strict.json", "<=, >= or ="),
            ("solve shared.json", "its own player's"),
            ("simulate far.json --dynamics smith", "one dynamic"),
        ],
    );
    let (status, summary, _) = run(folder.path(), "solve far.json");
    assert!(status == 1 && summary.contains("infinity"), "{summary}");
    let (status, summary, _) = run(folder.path(), "solve kink.json");
    assert!(summary.contains("kink") || (status == 0 && summary.contains("x1: 0.3)")), "{summary}");
}

#[test]
fn both_minima_of_a_disc_and_what_is_shown_of_other_points() {
    let folder =
        folder_with(&[("disc.json", &problem(&[0.6, 0.0], "x2 - x1^2", &["x1^2 + x2^2 <= 1"]))]);
    let all = json(folder.path(), "solve disc.json --all --out out");
    assert_eq!(all["equilibria"].as_array().unwrap().len(), 2);
    assert_within(&column(&folder.path().join("out/equilibria.csv"), "x2"), &[-0.5; 2], 1e-14);
    let end = json(folder.path(), "simulate disc.json");
    assert_within(&numbers(&end["profile"]), &[0.75f64.sqrt(), -0.5], 1e-8);
    assert!(
        end["standing"] == "strict_local_equilibrium"
            && end["stability"] == "stable"
            && end["active"] == json!([[true]])
    );
    for (point, standing, stability) in
        [("0,-1", "kkt_point", "saddle"), ("0,1", "rest_point", "unstable")]
    {
        let found = json(folder.path(), &format!("analyze disc.json --at {point}"));
        assert_eq!(
            (&found["standing"], &found["stability"]),
            (&json!(standing), &json!(stability))
        );
    }
    assert_eq!(
        json(folder.path(), "simulate disc.json --random-starts 40")["attractors"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_continuous_game_gets_down_a_long_valley() {
    let valley = "kind = 'continuous'\n[[players]]\nvariables = ['x', 'y']\nbounds = [0, 1e6]\nminimize = '100*(y - x^2)^2 + (1 - x)^2'";
    assert_within(
        &numbers(&json(folder_with(&[("v.toml", valley)]).path(), "solve v.toml")["profile"]),
        &[1.0, 1.0],
        1e-9,
    );
}

#[test]
fn the_flow_settles_at_a_vertex_with_a_redundant_constraint() {
    let folder = folder_with(&[(
        "v.json",
        &problem(&[0.1, 0.5], "x1 + 3*x2", &["x2 >= 0", "x2 >= x1", "x2 >= -x1", "x2 <= 1"]),
    )]);
    let end = json(folder.path(), "simulate v.json --max-seconds 20");
    assert!(
        end["steps"].as_u64().unwrap() < 5000 && end["standing"] == "strict_local_equilibrium",
        "{end}"
    );
}
