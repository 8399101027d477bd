//! `solve` and `simulate` on built-in networks.

use std::fs;

use tempfile::tempdir;

use crate::{assert_close, assert_within, column, json, run};

const TOWN: &str = "city --set side=12 --set zones=20 --set trips_per_crossing=300";

#[test]
fn solve_writes_links_pairs_and_paths() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let result = json(here, "solve braess --out a --paths --price-of-anarchy");
    assert_eq!(result["status"], "converged");
    assert_close(&result["potential"], 386.0, 1e-9);
    assert_close(&result["price_of_anarchy"], 552.0 / 498.0, 1e-9);
    assert!(
        fs::read_to_string(here.join("a/links.csv"))
            .unwrap()
            .starts_with("from,to,flow,cost\n1,2,")
    );
    assert_within(&column(&here.join("a/links.csv"), "flow"), &[4.0, 2.0, 2.0, 4.0, 2.0], 1e-8);
    assert_within(&column(&here.join("a/pairs.csv"), "cost"), &[92.0], 1e-7);
    assert_within(&column(&here.join("a/paths.csv"), "flow"), &[2.0; 3], 1e-8);
}

#[test]
fn the_optimum_reports_true_costs_and_tolls() {
    let folder = tempdir().unwrap();
    assert_close(&json(folder.path(), "solve pigou --optimum --out .")["total_cost"], 0.75, 1e-12);
    assert_eq!(column(&folder.path().join("links.csv"), "cost"), [0.5, 1.0]);
    assert_eq!(column(&folder.path().join("links.csv"), "marginal_toll"), [0.5, 0.0]);
}

#[test]
fn a_warm_start_reads_what_paths_wrote() {
    let folder = tempdir().unwrap();
    json(folder.path(), &format!("solve {TOWN} --gap 1e-12 --out a --paths"));
    assert_eq!(json(folder.path(), &format!("solve {TOWN} --warm-start a"))["iterations"], 0);
    let cold = json(folder.path(), &format!("solve {TOWN} --demand-scale 1.1"));
    let warm = json(folder.path(), &format!("solve {TOWN} --demand-scale 1.1 --warm-start a"));
    assert_close(&warm["potential"], cold["potential"].as_f64().unwrap(), 1e-9);
}

#[test]
fn a_missed_gap_exits_with_1_and_still_writes() {
    let folder = tempdir().unwrap();
    let (status, output, _) = run(
        folder.path(),
        &format!("solve {TOWN} --method frank-wolfe --max-seconds 0 --out . --json"),
    );
    assert_eq!(status, 1);
    assert!(output.contains(r#""status":"limit""#));
    assert!(folder.path().join("links.csv").exists());
}

#[test]
fn bad_input_exits_with_2_and_says_why() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a_net.tntp"), "1 2 1 1 1 0.15 4\n").unwrap();
    fs::write(folder.path().join("a_trips.tntp"), "Origin 2\n1 : 3;\n").unwrap();
    for (arguments, cause) in [
        ("solve a_net.tntp", "--drop-unreachable"),
        ("solve a_trips.tntp --trips a_net.tntp", "wrong way round"),
        ("solve missing.tntp", "missing.tntp"),
        ("solve town", "gamedyn list"),
        ("solve city --set side=1", "side"),
        ("solve city --set size=9", "size"),
        ("solve pigou --gap nan", "--gap"),
        ("solve pigou --warm-start .", "--paths"),
        ("solve pigou --car-equivalents 0", "car equivalents"),
        ("simulate pigou --start 0.9,0.9", "start"),
        ("simulate pigou --tolerance 0", "tolerance"),
    ] {
        let (status, output, errors) = run(folder.path(), arguments);
        assert_eq!((status, &output[..]), (2, ""), "{arguments}");
        assert!(errors.contains(cause), "{errors}");
    }
    assert_eq!(json(folder.path(), "solve a_net.tntp --drop-unreachable")["dropped"]["trips"], 3.0);
}

#[test]
fn learning_approaches_the_solvers_loads() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    for (game, options, distance) in [
        ("pigou", "--time 1000", 1.1e-3),
        ("braess", "--start 0.8,0.1,0.1", 1e-7),
        ("braess", "--integrator euler --time 10", 1e-7),
    ] {
        json(here, &format!("solve {game} --out solved"));
        json(here, &format!("simulate {game} {options} --samples 5 --out learned"));
        let flows = |folder: &str| column(&here.join(folder).join("links.csv"), "flow");
        assert_within(&flows("learned"), &flows("solved"), distance);
        assert_eq!(column(&here.join("learned/trajectory.csv"), "time").len(), 5);
    }
}

/// A random network with powers up to 16.83, on which sweeps hide an imbalance just above the gap.
#[test]
fn steep_links_do_not_cause_a_false_stall() {
    let here = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli");
    assert_eq!(json(&here, "solve steep_net.tntp --optimum")["status"], "converged");
}

/// The roads cost 1 + x and 3, so the first takes two of the five trips.
#[test]
fn links_and_demand_in_two_tables() {
    let folder = crate::folder_with(&[
        ("links.csv", "from,to,time,capacity,b,power\n1,2,1,1,1,1\n1,2,3,1,0,1\n"),
        (
            "excel.csv",
            "\u{feff}Our roads\r\n\r\nName;Beta;Alpha;Cap;To;From;Free flow time (min)\r\nPré;1;0,5;0,5;2;1;1\r\nB;1;0;1;2;1;3\r\n",
        ),
        ("demand.csv", ",origin,destination,trips\n0,1,2,4.5\n1,1,2,0.5\n"),
        ("bad.csv", "from,to,time,capacity\n1,2,1,1\n1,2,-3,1\n"),
    ]);
    for links in ["links.csv", "excel.csv"] {
        json(folder.path(), &format!("solve {links} --trips demand.csv --out out"));
        assert_within(&column(&folder.path().join("out/links.csv"), "flow"), &[2.0, 3.0], 1e-9);
    }
    crate::assert_refused(
        folder.path(),
        &[
            ("solve links.csv", "--trips"),
            ("solve demand.csv --trips links.csv", "no column for `time`"),
            ("solve bad.csv --trips demand.csv", "bad.csv:3"),
        ],
    );
}
