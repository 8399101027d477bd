//! Finite games and game files, in the forms that people save.

use std::fs;

use gamedyn_core::{ConvexGame, Domain, Game, Layout};
use gamedyn_formats::{GameOptions, Loaded, Reading, nfg, tables};
use gamedyn_games::{AnyGame, FiniteGame, NamedGame, Names};

fn read_with(
    name: &str,
    contents: impl AsRef<[u8]>,
    options: &GameOptions,
) -> Result<Loaded, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.npy"),
        npy("<i8", false, "(2, 3)", [1i64, 2, 3, 4, 5, 6].map(i64::to_le_bytes).concat()),
    )
    .unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    gamedyn_formats::read_game(folder.path().join(name), options).map_err(|error| error.to_string())
}

fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<NamedGame, String> {
    let reading = (name.ends_with("csv") || name.ends_with("npy")).then_some(Reading::ZeroSum);
    match read_with(name, contents, &GameOptions::default().reading(reading))? {
        Loaded::Game(game) => Ok(game),
        _ => panic!("roads"),
    }
}

/// Each player's numbers of actions, and payoffs with the first player's action fastest.
fn tables_of(game: &AnyGame) -> (Vec<usize>, Vec<Vec<f64>>) {
    let AnyGame::Finite(game) = game else { panic!("not finite") };
    let table =
        |player| (0..game.outcome_count()).map(|outcome| game.payoff(player, outcome)).collect();
    (game.actions(), (0..game.actions().len()).map(table).collect())
}

fn npy(kind: &str, is_fortran: bool, shape: &str, data: Vec<u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}")
    );
    [&b"\x93NUMPY\x01\x00\x76\x00"[..], header.as_bytes(), &data].concat()
}

fn assert_faults(name: &str, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = read_with(
            name,
            text,
            &GameOptions::default().reading(name.ends_with("csv").then_some(Reading::Symmetric)),
        )
        .unwrap_err();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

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

#[test]
fn a_matrix_as_spreadsheets_save_it() {
    for (text, is_labelled) in [
        ("1,-2.5,3\n4,5,6\n", false),
        ("\u{feff}1, -2.5, 3,,\r\n\r\n,,\r\n4,5,6,,", false),
        ("sep=;\n1;-2,5;3\n4;5;6\n", false),
        ("My game\n\n1\t−2.5\t3\n4\t5\t6\n", false),
        ("  1.0e+00  -2.5   3\n 4 5 6\n", false),
        (",a,b,c\nx,1,-2.5,3\ny,4,5,6\n", true),
        ("\"Payoffs, 2020\",,\n,,,\nrow\\column,a,b,c\nx,1,-2.5,3\ny,4,5,6\n", true),
        ("\"a\",\"b\",\"c\"\n\"x\",1,-2.5,3\n\"y\",4,5,6\n", true),
        (",0,1,2\n0,1,-2.5,3\n1,4,5,6\n", true),
        ("Title;;;\n;10;20;30\n7;1;-2,5;3\n8;4;5;6\n", true),
        ("Unnamed: 0,a,b,c\n0,1,-2.5,3\n1,4,5,6\n", true),
    ] {
        let game = read("m.csv", text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(tables_of(&game.game).1[0], [1.0, 4.0, -2.5, 5.0, 3.0, 6.0], "{text:?}");
        assert_eq!(
            game.names.strategies.iter().map(Vec::len).collect::<Vec<_>>(),
            if is_labelled { [2, 3] } else { [0, 0] },
            "{text:?}"
        );
    }
}

#[test]
fn matrix_faults() {
    assert_faults(
        "m.csv",
        &[
            ("1,2\n\n3,\n", "m.csv:3: expected a finite number in column 2, found nothing"),
            ("1,2\n,4\n", "m.csv:2: expected a finite number in column 1"),
            ("1,2\n3,4,5\n", "m.csv:2: this row has 3 numbers, and the first has 2"),
            ("1,inf\n3,4\n", "m.csv:1: expected a finite number in column 2, found `inf`"),
            ("NA,2\n3,4\n", "m.csv:1: expected a finite number in column 1, found `NA`"),
            ("1,two\n3,4\n", "m.csv:1: expected a finite number in column 2, found `two`"),
            (",a,b\nx,1,about 2\ny,3,4\n", "m.csv:2: expected a finite number in column 3"),
            ("one,2\n3,4\n", "m.csv:2: expected a label in column 1"),
            ("1.000;2,5\n3;4\n", "not both"),
            ("0,1\n1,2\n3,4\n", "m.csv:1: this row could be payoffs"),
            (",a,b\nb,1,2\na,3,4\n", "different orders"),
            ("1,2,3\n4,5,6\n", "expected 2 columns"),
            ("", "no rows of numbers"),
        ],
    );
    assert!(
        read_with("m.csv", "1", &GameOptions::default())
            .unwrap_err()
            .contains("symmetric game or a zero-sum one")
    );
}

#[test]
fn npy_in_any_order_and_type() {
    for bytes in [
        npy("<f8", false, "(2, 3)", [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f64::to_le_bytes).concat()),
        npy(">f4", true, "(2, 3)", [1.0, 4.0, 2.0, 5.0, 3.0, 6.0].map(f32::to_be_bytes).concat()),
        npy("|u1", false, "(2, 3)", vec![1, 2, 3, 4, 5, 6]),
    ] {
        assert_eq!(
            tables_of(&read("m.npy", bytes).unwrap().game).1[0],
            [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]
        );
    }
    assert!(
        read("m.npy", npy("<f8", false, "(99999, 99999)", vec![0; 8]))
            .unwrap_err()
            .contains("cut short")
    );
    assert!(
        read("m.npy", npy("<c16", false, "(1, 1)", vec![0; 16]))
            .unwrap_err()
            .contains("real numbers")
    );
    assert!(
        read("m.npy", npy("|u1", false, "(2,)", vec![0; 2])).unwrap_err().contains("shape [2]")
    );
}

#[test]
fn starts_with_or_without_a_header_and_an_index() {
    let (file, layout) = (tempfile::NamedTempFile::new().unwrap(), Layout::new([2, 1]));
    let profiles = ["0.25,0.75/1", "1,0/1"].map(|text| text.parse().unwrap());
    let names = Names { strategies: vec![vec!["=cmd()".into(), "2".into()]], ..Names::default() };
    tables::write_profiles(file.path(), &Layout::new([2]), &names, &[]).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "'=cmd(),x2\n");
    tables::write_profiles(file.path(), &layout, &names, &profiles).unwrap();
    for text in [
        &fs::read_to_string(&file).unwrap(),
        "0.25,0.75,1\n1,0,1",
        ",0,1,2\n0,0.25,0.75,1\n1,1,0,1",
        "0,1,2\n0.25,0.75,1\n1,0,1",
        "a;b;c\n0,25;0,75;1\n1;0;1",
        "player 2: 1,player 1: 2,player 1: =cmd()\n1,0.75,0.25\n1,0,1",
    ] {
        fs::write(&file, text).unwrap();
        let found = tables::read_profiles(file.path(), &layout, &names).unwrap();
        assert_eq!(
            found.into_iter().map(|(_, profile)| profile).collect::<Vec<_>>(),
            profiles,
            "{text}"
        );
    }
}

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
fn labels_that_look_like_numbers_stay_labels() {
    let plain = tables_of(&read("a.csv", "1,2\n3,0").unwrap().game);
    for text in [
        "\"V1\",\"V2\"\n\"1\",1,2\n\"2\",3,0\n",
        "A\\B,1,2\nx,1,2\ny,3,0\n",
        "\"7\",\"8\"\n1,2\n3,0\n",
        ",,\n,1,2\n,3,0\n",
        "# a b c\n1 2\n3 0\n",
    ] {
        assert_eq!(tables_of(&read("a.csv", text).unwrap().game), plain, "{text}");
    }
    assert!(read("a.csv", "1,500\t-500\n-300\t2,500").unwrap_err().contains("thousands"));
    assert!(read("a.csv", "1,2;\n4,0;").is_err());
}

#[test]
fn a_header_of_starts_is_matched_by_name_or_refused() {
    let names = Names {
        strategies: vec![["rock", "paper", "scissors"].map(String::from).into()],
        ..Names::default()
    };
    let starts = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        tables::read_profiles(&file, &Layout::new([3]), &names).map_err(|error| error.to_string())
    };
    assert_eq!(starts("Scissors,Paper,Rock\n0.7,0.2,0.1").unwrap()[0].1[0], [0.1, 0.2, 0.7]);
    assert!(starts("scissors,paper,rok\n0.7,0.2,0.1").unwrap_err().contains("no `rock`"));
    assert!(starts("0.5,O.3,O.2\n0.7,0.2,0.1").unwrap_err().contains("O.3"));
}

#[test]
fn a_named_index_is_not_taken_for_payoffs() {
    assert_faults(
        "a.csv",
        &[
            ("k,a,b\n0,5,6\n1,7,8\n", "`k` counts the rows"),
            ("a,b\nabout 1,5\n2,6\n", "a label in column 1, as line 2 has"),
            ("0,1,2\n3.0,-1.0,2.0\n1.5,0.0,4.0\n", "column numbers"),
            (",index,l\n0,0,5\n", "second index"),
            ("y,a\n2001,5\n2002,6\n2003,7\n", "`y` counts"),
            ("n,a\n1,5\n2,6\n3,7\n", "`n` counts"),
        ],
    );
    assert_eq!(
        tables_of(&read("a.csv", "a,b\n1,5\n2,6\n").unwrap().game).1[0],
        [1.0, 2.0, 5.0, 6.0]
    );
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

#[test]
fn saved_routes_of_a_later_version_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let read = |version: u32| {
        let path = folder.path().join("paths.csv");
        fs::write(&path, format!("class,flow,cost,nodes,links,version\n1,2,3,1 2,1,{version}\n"))
            .unwrap();
        tables::read_routes(path).map(|routes| routes.len()).map_err(|error| error.to_string())
    };
    assert!(read(1) == Ok(1) && read(2).unwrap_err().contains("version 2"));
}
