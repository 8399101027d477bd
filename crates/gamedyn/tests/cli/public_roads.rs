//! Published equilibria of public networks, from the folder `$GAMEDYN_DATA/roads`.

use std::path::PathBuf;

use gamedyn::formats::{RoadOptions, tntp};
use tempfile::tempdir;

use crate::{assert_close, assert_within, column, data, json, run};

/// The third column of a published `_flow.tntp`.
fn published_flows(path: PathBuf) -> Vec<f64> {
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text
        .lines()
        .filter(|line| line.trim_start().starts_with(|first: char| first.is_ascii_digit()));
    rows.map(|row| row.split_whitespace().nth(2).unwrap().parse().unwrap()).collect()
}

#[test]
fn published_potentials_at_a_gap_of_1e_13() {
    let Some(roads) = data("roads") else { return };
    let chicago = "ChicagoSketch_net.tntp --toll-factor 0.02 --distance-factor 0.04";
    for (game, potential) in [
        ("SiouxFalls_net.tntp", 4231335.28710744),
        ("Anaheim_net.tntp", 1286032.17109603),
        ("Barcelona_net.tntp", 1265654.92203176),
        ("Winnipeg_net.tntp", 827911.494629963),
        (chicago, 17313018.7387477),
        (&format!("{chicago} --demand-scale 2"), 42113311.518545),
        ("berlin-center_net.tntp", 20817213.19861),
        ("Austin_net.tntp", 12950559.3565),
    ] {
        assert_close(
            &json(&roads, &format!("solve {game} --gap 1e-13"))["potential"],
            potential,
            1e-11,
        );
    }
}

#[test]
fn sioux_falls_by_solver_and_by_learning() {
    let (Some(roads), out) = (data("roads"), tempdir().unwrap()) else { return };
    let (folder, links) = (out.path().display(), out.path().join("links.csv"));
    let published = published_flows(roads.join("SiouxFalls_flow.tntp"));
    let result = json(
        &roads,
        &format!("solve SiouxFalls_net.tntp --gap 1e-13 --price-of-anarchy --out {folder}"),
    );
    assert_close(&result["total_cost"], 7480225.345, 1e-10);
    assert_close(&result["optimum_total_cost"], 7194256.053, 1e-10);
    assert_within(&column(&links, "flow"), &published, 1e-6);
    json(&roads, &format!("simulate SiouxFalls_net.tntp --time 1000 --out {folder}"));
    assert_within(&column(&links, "flow"), &published, 0.01);
}

#[test]
fn two_classes_without_tolls_act_as_one() {
    let Some(roads) = data("roads") else { return };
    let classes = "--trips SiouxFalls_class1.tntp --trips SiouxFalls_class2.tntp";
    assert_close(
        &json(&roads, &format!("solve SiouxFalls_net.tntp {classes}"))["potential"],
        4231335.28710744,
        1e-9,
    );
}

#[test]
fn munich_needs_its_unreachable_trips_dropped() {
    let Some(roads) = data("roads") else { return };
    assert_eq!(run(&roads, "solve munich_net.tntp").0, 2);
    assert_eq!(json(&roads, "solve munich_net.tntp --drop-unreachable")["status"], "converged");
}

#[test]
fn heavy_congestion_converges() {
    let Some(roads) = data("roads") else { return };
    for (network, scale) in [("SiouxFalls", 20), ("Anaheim", 20), ("Barcelona", 5), ("Winnipeg", 5)]
    {
        assert_eq!(
            json(&roads, &format!("solve {network}_net.tntp --demand-scale {scale}"))["status"],
            "converged"
        );
    }
}

#[test]
fn networks_without_trips_are_read() {
    let (Some(roads), out) = (data("roads"), tempdir().unwrap()) else { return };
    let trips = out.path().join("none.tntp");
    std::fs::write(&trips, "Origin 1").unwrap();
    let options = RoadOptions::default().trips(vec![trips]).toll_factor(0.1).distance_factor(0.25);
    let chicago = tntp::read(roads.join("ChicagoRegional_net.tntp"), &options).unwrap().game;
    let potential =
        chicago.potential(&[published_flows(roads.join("ChicagoRegional_flow.tntp"))]).unwrap();
    assert_close(&potential.into(), 30792611.3864393, 1e-11);
    let gold_coast =
        tntp::read(roads.join("Goldcoast_network_2016_01.tntp"), &options).unwrap().game;
    assert!(gold_coast.network().links().iter().all(|link| link.toll == 0.0));
    for (name, nodes) in [
        ("SiouxFalls", 24),
        ("ChicagoSketch", 933),
        ("ChicagoRegional", 12982),
        ("berlin-center", 12981),
    ] {
        let file = tntp::node_file(roads.join(format!("{name}_net.tntp"))).unwrap();
        assert_eq!(tntp::read_positions(file).unwrap().len(), nodes);
    }
}
