//! `learn`, on games and on files of payoffs.

use crate::{assert_refused, assert_within, column, folder_with, json, numbers};

#[test]
fn cases_that_peers_get_wrong() {
    let folder = folder_with(&[
        ("large.csv", "113,65,112\n141,93,-56\n120,73,-76\n"),
        ("dilemma.csv", "3,0\n5,1\n"),
        ("wide.csv", "3,0,1\n5,1,2\n"),
    ]);
    let average = |options: &str| {
        numbers(&json(folder.path(), &format!("learn {options}"))["average_profile"])
    };
    let equilibrium = [149.0 / 196.0, 47.0 / 196.0, 0.0, 0.0, 6.0 / 7.0, 1.0 / 7.0];
    assert_within(
        &average(
            "large.csv --as zero-sum --learner smooth-fictitious-play --noise 1e-4 --rounds 1e6",
        ),
        &equilibrium,
        5e-3,
    );
    assert_within(
        &average("dilemma.csv --as symmetric --learner regret-matching"),
        &[0.0, 1.0],
        1e-3,
    );
    assert_within(
        &average("wide.csv --as zero-sum --learner regret-matching"),
        &[0.0, 1.0, 0.0, 1.0, 0.0],
        1e-3,
    );
}

#[test]
fn every_learner_reports_its_regret_beside_its_bound() {
    let folder = folder_with(&[("game.csv", "3,-1,0\n-2,2,1\n")]);
    let bounded = "exponential-weights optimistic gradient-projection perturbed-leader regret-matching regret-matching-plus \
        predictive-regret-matching exp3 blum-mansour stoltz-lugosi";
    for (learner, sampled) in
        bounded.split_whitespace().flat_map(|learner| [(learner, ""), (learner, "--sampled")])
    {
        let result = json(
            folder.path(),
            &format!("learn game.csv --as zero-sum --learner {learner} {sampled}"),
        );
        let regrets = numbers(
            &result[if learner == "stoltz-lugosi" { "internal_regret" } else { "external_regret" }],
        );
        let bounds = numbers(&result["regret_bound"]);
        assert!(
            regrets.len() == 2
                && (0..2).all(|player| regrets[player] <= bounds[player] && bounds[player] < 0.3),
            "{result}"
        );
    }
    let mixed =
        json(folder.path(), "learn rock-paper-scissors --learner fictitious-play,exp3 --seed 3");
    assert!(mixed["regret_bound"][0].is_null() && numbers(&mixed["distribution"]).len() == 9);
    assert_within(
        &numbers(&json(folder.path(), "learn cournot --learner optimistic")["profile"]),
        &[3.0, 3.0],
        1e-6,
    );
}

#[test]
fn a_file_of_payoffs() {
    let folder = folder_with(&[
        ("days.csv", "date;bus;bike\n2020-01-01;1;0\n2020-01-02;0;0,5\n"),
        ("hole.csv", "1,2\n3,\n"),
    ]);
    let result = json(folder.path(), "learn --payoffs days.csv --rate 2 --out out");
    let bike = 1.0 / (1.0 + 2f64.exp());
    assert_within(&numbers(&result["external_regret"]), &[(1.0 - 0.5 - 0.5 * bike) / 2.0], 1e-15);
    assert_within(
        &column(&folder.path().join("out/average.csv"), "bike"),
        &[(0.5 + bike) / 2.0],
        1e-15,
    );
    assert_eq!(column(&folder.path().join("out/regret.csv"), "round"), [1.0, 2.0]);
    assert_refused(
        folder.path(),
        &[
            ("learn --payoffs hole.csv", "hole.csv:2"),
            ("learn", "GAME"),
            ("learn shapley --payoffs days.csv", "cannot be used with"),
            ("learn shapley --learner regret-matching --rate 1", "--rate does not apply"),
            ("learn cournot --learner fictitious-play", "probabilities"),
        ],
    );
}

#[test]
fn totals_and_empty_tables_are_not_taken_for_data() {
    let folder = folder_with(&[
        ("row.csv", "day,a,b\nMon,1,2\nTue,3,4\nTotal,4,6\n"),
        ("column.csv", "a,b,Sum\n1,2,3\n"),
        ("links.csv", "from,to,time,capacity\n1,2,1,1\n"),
        ("demand.csv", "from,to,demand\n"),
    ]);
    assert_refused(
        folder.path(),
        &[
            ("learn --payoffs row.csv", "row.csv:4: `Total`"),
            ("learn --payoffs column.csv", "column.csv:1: `Sum`"),
            ("solve links.csv --trips demand.csv", "no rows"),
        ],
    );
}
