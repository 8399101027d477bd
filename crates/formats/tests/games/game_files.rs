//! Game files in TOML and JSON.

use gamedyn_core::{ConvexGame, Domain, Game};
use gamedyn_formats::{GameOptions, Loaded};
use gamedyn_games::AnyGame;

use crate::{assert_faults, read, read_with, tables_of};

const HAWKS: &str = r#"kind = "population"
[parameters]
prize = "cost - 2"
cost = 4
[[populations]]
strategies = ["hawk", "dove"]
payoffs = ["(prize - cost)/2*hawk + prize*dove", "dove"]
"#;

#[test]
fn population_files_with_parameters() {
    let payoffs = |loaded: Loaded| {
        let (Loaded::Game(mut named), mut payoffs) = (loaded, [0.0; 2]) else { panic!() };
        named.game.evaluate(&[0.25, 0.75], &mut payoffs);
        payoffs
    };
    let json = r#"{"kind": "population", "version": 1, "populations": [{"strategies": ["h", "d"], "payoffs": ["2*d - h", 0.75]}]}"#;
    assert_eq!(payoffs(read_with("g.toml", HAWKS, &GameOptions::default()).unwrap()), [1.25, 0.75]);
    assert_eq!(payoffs(read_with("g.JSON", json, &GameOptions::default()).unwrap()), [1.25, 0.75]);
    let set = |name: &str| GameOptions::default().parameters(vec![(name.to_owned(), 6.0)]);
    assert_eq!(payoffs(read_with("g.toml", HAWKS, &set("cost")).unwrap()), [2.75, 0.75]);
    assert!(read_with("g.toml", HAWKS, &set("cots")).unwrap_err().contains("did you mean `cost`?"));
}

#[test]
fn game_file_faults() {
    let edited = |from, to| HAWKS.replace(from, to);
    assert_faults(
        "g.toml",
        &[
            (
                &edited("payoffs", "payofs"),
                "g.toml:7: unknown key `payofs`; did you mean `payoffs`?",
            ),
            (
                &edited("[parameters]", "[params]"),
                "g.toml:2: unknown key `params`; did you mean `parameters`?",
            ),
            (
                &edited("\"population\"", "\"populaton\""),
                "g.toml:1: unknown value `populaton`; did you mean `population`?",
            ),
            (&edited("*hawk", "*hwak"), "unknown name `hwak`; did you mean `hawk`?"),
            (
                &edited("2*hawk", "2 hawk"),
                "g.toml:7: in \"(prize - cost)/2 hawk + prize*dove\": expected an operator",
            ),
            (&edited("[\"hawk\", ", "[\"dove\", \"hawk\", "), "expected 3 payoffs"),
            (&edited("cost = 4", "cost = 4\ndove = 1"), "`dove` is also the name of a parameter"),
            (&edited("cost = 4", "cost = \"prize\""), "depends on itself"),
            (&edited("kind", "version = 2\nkind"), "version 2"),
            (
                &format!("{HAWKS}[[populations]]\nstrategies = [\"hawk\"]\npayoffs = [1]"),
                "several have it",
            ),
            ("kind = 'finite'\nas = 'symmetric'\npayoffs = [[1, 2], [3]]", "ragged"),
            (
                "kind = 'congestion'\nlinks = [{ from = 1, to = 2, latency = '1/(1 + x)' }]\ntrips = [{ from = 1, to = 2, rate = 1 }]",
                "g.toml:2: \"1/(1 + x)\" falls",
            ),
        ],
    );
    assert_faults(
        "g.json",
        &[(
            "{\"kind\": \"finite\",\n\"player\": []}",
            "g.json:2: unknown key `player`; did you mean `players`?",
        )],
    );
}

#[test]
fn finite_continuous_and_congestion_files() {
    let finite = "kind = 'finite'\nparameters.b = 2\n[[players]]\npayoffs = 'a.npy'\n[[players]]\npayoffs = [[0, '-b', 0], [1, 0, 'b^3']]";
    assert_eq!(
        tables_of(&read("g.toml", finite).unwrap().game).1,
        [[1.0, 4.0, 2.0, 5.0, 3.0, 6.0], [0.0, 1.0, -2.0, 0.0, 0.0, 8.0]]
    );

    let players = "{ name = 'a', variables = ['x'], minimize = '(a.x - b.x)^2', bounds = [0, inf] }, { name = 'b', variables = ['x', 'y'], maximize = 'y*a.x', budget = 3 }";
    let (mut game, mut payoffs) = (
        read("g.toml", format!("kind = 'continuous'\nplayers = [{players}]")).unwrap().game,
        [0.0; 3],
    );
    game.evaluate(&[5.0, 1.0, 2.0], &mut payoffs);
    assert_eq!(
        (payoffs, game.sets()[0].radius(), game.sets()[1].radius()),
        ([-8.0, 0.0, 5.0], f64::INFINITY, 3.0)
    );

    let roads = "kind = 'congestion'\nlinks = [{ from = 1, to = 2, latency = '1 + x^3', toll = 4 }]\ntrips = [{ from = 1, to = 2, rate = 2 }]";
    let Ok(Loaded::Roads(roads)) = read_with("g.toml", roads, &GameOptions::default()) else {
        panic!()
    };
    assert_eq!(roads.game.total_cost(&[vec![2.0]]), Ok(26.0));
}

#[test]
fn a_fault_in_a_parameter_is_laid_at_its_own_door() {
    let file = |parameters| {
        format!(
            "kind = 'finite'\nas = 'symmetric'\npayoffs = [['a']]\nparameters = {{ {parameters} }}"
        )
    };
    let (typo, circle) =
        (file("a = '2*cots', b = 'a + 1', cost = 1"), file("a = 'b', b = 'c', c = 'b'"));
    assert_faults(
        "g.toml",
        &[
            (&typo, "unknown name `cots`"),
            (&circle, "depends on itself"),
            (&file("a = '1/0'"), "`a` comes to inf"),
        ],
    );
    let AnyGame::Symmetric(game) =
        read("g.toml", file("a = 'b*c', b = 'c + 1', c = 2")).unwrap().game
    else {
        panic!()
    };
    assert_eq!(game.fitness()[(0, 0)], 6.0);
}
