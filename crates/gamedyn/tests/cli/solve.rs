//! `solve` on finite, population and continuous games.

use crate::{assert_refused, assert_within, column, data, folder_with, json, numbers};

#[test]
fn every_public_game_by_every_concept() {
    let Some(folder) = data("nfg") else { return };
    let names = Vec::from_iter(
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()),
    );
    assert!(names.len() >= 30);
    for name in names {
        for options in ["", "--method logit", "--all", "--concept correlated", "--concept coarse"] {
            assert!(
                json(&folder, &format!("solve {name} {options}"))["gap"].as_f64().unwrap() <= 1e-10
            );
        }
    }
    let all = json(&folder, "solve vonstengel1999-6x6_game_with_75_eq_small_payoffs.nfg --all");
    assert!(all["is_complete"] == true && all["equilibria"].as_array().unwrap().len() == 75);
}

#[test]
fn one_matrix_in_each_reading() {
    let folder = folder_with(&[("chicken.csv", ",swerve,drive\nswerve,6,2\ndrive,7,0\n")]);
    let solve =
        |options: &str| json(folder.path(), &format!("solve chicken.csv --out out {options}"));
    let population = solve("--as symmetric --method logit");
    assert_within(&numbers(&population["profile"]), &[2.0 / 3.0, 1.0 / 3.0], 1e-14);
    assert_within(&numbers(&population["payoffs"]), &[14.0 / 3.0], 1e-14);
    assert_eq!(column(&folder.path().join("out/logit_path.csv"), "swerve")[0], 0.5);
    assert_within(&numbers(&solve("--as zero-sum")["payoffs"]), &[2.0, -2.0], 0.0);
    assert_within(
        &numbers(&solve("--as symmetric --concept correlated")["distribution"]),
        &[0.5, 0.25, 0.25, 0.0],
        1e-14,
    );
    assert_within(
        &column(&folder.path().join("out/distribution.csv"), "probability"),
        &[0.5, 0.25, 0.25],
        1e-14,
    );
    assert_within(&numbers(&json(folder.path(), "solve cournot")["profile"]), &[3.0, 3.0], 1e-9);
    assert_refused(
        folder.path(),
        &[
            ("solve chicken.csv", "--as"),
            ("solve jordan --method lemke-howson", "two players"),
            ("solve jordan --method frank-wolfe", "lemke-howson and logit"),
            ("solve cournot --all", "finite game"),
            ("solve shapley --optimum", "no road network"),
            ("solve braess --concept coarse", "road network"),
        ],
    );
}
