//! Payoff matrices in CSV and `.npy` files.

use gamedyn_formats::GameOptions;

use crate::{assert_faults, npy, read, read_with, tables_of};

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
