//! Gambit's `.nfg` files.

use gamedyn_formats::nfg;
use gamedyn_games::{AnyGame, FiniteGame, Names};

use crate::{assert_faults, read, tables_of};

#[test]
fn nfg_in_both_forms() {
    let expected = (vec![2, 1], vec![vec![-1.0 / 3.0, 1.0], vec![0.5, 0.015]]);
    for text in [
        "NFG 1 R \"t\" { \"a\" \"b\" } { 2 1 }\n-1/3 .5 1. 1.5E-2",
        "\u{feff}NFG 1 D \"t\"{\"a\"\"b\"}{{\"\" \"\"}{\"x\"}} \"a comment\r\nover \\\"lines\\\" {\"\r\n-1/3 0.5 1 3/200\r\n",
        "NFG 1 R \"\" { \"\" \"\" } { 2 1 } { { \"unused\" 9, 9 } { \"\" 1 0.015 } { \"x\" -1/3,.5 } } 3 2",
    ] {
        assert_eq!(tables_of(&read("g.nfg", text).unwrap().game), expected);
    }
    let lone =
        read("g.nfg", "NFG 1 R \"say \\\"hi\\\"\" { \"é\" } { 3 } \"\" { { \"\" 7 } } 1 0 1")
            .unwrap();
    assert_eq!(
        (tables_of(&lone.game).1, &lone.names.title[..]),
        (vec![vec![7.0, 0.0, 7.0]], "say \"hi\"")
    );
    assert_eq!(
        tables_of(&read("g.nfg", "NFG 1 R \"\" { \"\" } { 2 } { } 0 0").unwrap().game).1,
        [[0.0; 2]]
    );
}

#[test]
fn nfg_faults() {
    let head = |body: &str| format!("NFG 1 R \"t\" {{ \"a\" \"b\" }}\n{body}");
    assert_faults(
        "g.nfg",
        &[
            (&head("{ 2 1 } 1 2 3"), "declares 4 payoffs but holds 3"),
            (&head("{ 2 1 } 1 2 3 4\n5"), "g.nfg:3: expected the end of the file"),
            (&head("{ 1 1 } 1/0 2"), "g.nfg:2: expected a finite payoff, found `1/0`"),
            (
                &head("{ 1 1 } { { \"\" 1 2 } }\n2"),
                "g.nfg:3: expected an outcome from 0 to 1, found `2`",
            ),
            (&head("{ 1 1 } { { \"\" 1 2 3 } } 1"), "expected `}` after 2 payoffs"),
            (&head("{ 2 }"), "2 players, but strategies for 1"),
            (&head("{ 0 2 }"), "each player a strategy"),
            (&head("{ 9999999999 9999999999 }"), "more than 500000000 payoffs"),
            (&head("{ { \"x }"), "g.nfg:2: this quote is never closed"),
            ("EFG 2 R", "g.nfg:1: expected `NFG`, found `EFG`"),
        ],
    );
}

#[test]
fn nfg_reads_back_what_it_wrote() {
    let game = FiniteGame::from_fn(&[2, 3, 1], |player, outcome| {
        1e-9 / (1 + player + outcome[0] + 7 * outcome[1]) as f64
    })
    .unwrap();
    let list = |names: &str| names.split(',').map(str::to_owned).collect::<Vec<_>>();
    let names = Names {
        title: "a \"b\" \\\"".into(),
        players: list("x,,é"),
        strategies: vec![list("a,a"), list("{,},\n"), list("")],
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    nfg::write(file.path(), &game, &names).unwrap();
    let (again, names_again) = nfg::read(file.path()).unwrap();
    assert_eq!(
        (tables_of(&AnyGame::Finite(again)), names_again),
        (tables_of(&AnyGame::Finite(game)), names)
    );
}
