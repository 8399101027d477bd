//! The commands on wireless games.

use std::path::Path;

use crate::{assert_close, assert_refused, assert_within, column, folder_with, json, numbers};

/// Writes complex numbers, each `[re, im]`, as NumPy does.
fn write_npy(path: &Path, shape: &str, is_fortran: bool, parts: &[f64]) {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '<c16', 'fortran_order': {order}, 'shape': {shape}, }}")
    );
    let numbers = Vec::from_iter(parts.iter().flat_map(|part| part.to_le_bytes()));
    std::fs::write(path, [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &numbers].concat())
        .unwrap();
}

#[test]
fn one_channel_in_every_form() {
    let file = |rest: &str| format!("kind = \"mimo\"\nbudgets = [2]\n{rest}");
    let forms = [
        "channels = [[[[0, 0], [0, 2]], [[1, 0], [0, 0]]]]",
        "channels = \"all.npy\"",
        "channels = [\"one.npy\"]",
        "channels = \"one.npy\"",
        "channels = [[[[0, 0], [0, 4]], [[3, 0], [0, 0]]]]\nnoise = [4, 9]",
        "channels = [[[[0, 0], [0, 4]], [[2, 0], [0, 0]]]]\nnoise = [[4, 0], [0, 4]]",
    ];
    for form in forms {
        let folder = folder_with(&[
            ("game.toml", &file(form)),
            ("flat.toml", &file("channels = [[[2, 0], [0, 0]]]")),
        ]);
        write_npy(
            &folder.path().join("all.npy"),
            "(1, 2, 2)",
            false,
            &[0.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0, 0.0],
        );
        write_npy(
            &folder.path().join("one.npy"),
            "(2, 2)",
            true,
            &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0, 0.0, 0.0],
        );
        let result = json(folder.path(), "solve game.toml --out out");
        assert_close(&result["sum_capacity"], (6.5f64 * 1.625).ln(), 1e-14);
        assert_within(
            &numbers(&result["covariances"]),
            &[0.625, 0.0, 0.0, 0.0, 0.0, 0.0, 1.375, 0.0],
            1e-9,
        );
        assert_within(
            &column(&folder.path().join("out/rates.csv"), "rate_bits"),
            &[(6.5f64 * 1.625).log2()],
            1e-13,
        );
        assert_refused(
            folder.path(),
            &[("solve flat.toml", "[re, im]"), ("solve one.npy --as symmetric", "complex")],
        );
    }
}

#[test]
fn every_command_reaches_the_same_capacity() {
    let power =
        "kind = \"power\"\nbudgets = [1, 2]\nnoise = [1, 0.5]\ngains = [[1.0, 0.2], [0.3, 0.9]]";
    let folder =
        folder_with(&[("power.toml", power), ("decibels.toml", &power.replace("0.2", "-7"))]);
    assert_close(
        &json(folder.path(), "solve power.toml")["sum_capacity"],
        (2.0f64 * 4.6).ln(),
        1e-15,
    );
    for game in ["power.toml", "mimo"] {
        let capacity = |command: &str| {
            json(folder.path(), &command.replace("GAME", game))["sum_capacity"].clone()
        };
        let best = capacity("solve GAME").as_f64().unwrap();
        assert_close(&capacity("solve GAME --method sequential"), best, 1e-10);
        assert_close(&capacity("simulate GAME --time 1e4"), best, 1e-8);
        assert_close(
            &capacity("simulate GAME --time 1e4 --dynamics exponential-learning"),
            best,
            1e-4,
        );
        assert_close(&capacity("learn GAME --gradient-noise 0.5"), best, 1e-2);
        assert_eq!(
            json(folder.path(), &format!("analyze {game}"))["classes"]["potential"],
            json(folder.path(), "analyze pigou")["classes"]["potential"]
        );
    }
    let [one, two] = [1, 2]
        .map(|threads| json(folder.path(), &format!("solve mimo --draws 300 --threads {threads}")));
    assert!(
        one["sum_capacity"] == two["sum_capacity"] && one["standard_error"].as_f64().unwrap() > 0.0
    );
    assert_eq!(json(folder.path(), "learn mimo --fading 0.99 --rounds 50")["rounds"], 50);
    assert_refused(
        folder.path(),
        &[("solve decibels.toml", "not in dB"), ("solve power.toml --draws 5", "generated")],
    );
}
