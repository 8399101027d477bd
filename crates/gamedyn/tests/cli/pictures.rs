//! `figures`, `portrait` and `--plot`.

use crate::{assert_refused, folder_with, json};

#[test]
fn every_claim_of_every_figure_holds() {
    let folder = folder_with(&[]);
    let figures = json(folder.path(), "figures")["figures"].as_array().unwrap().clone();
    assert_eq!(figures.len(), 16);
    for figure in figures {
        let claims = figure["claims"].as_array().unwrap();
        assert!(
            !claims.is_empty() && claims.iter().all(|claim| claim["holds"] == true),
            "{figure}"
        );
        for (ending, start) in
            [("svg", &b"<svg"[..]), ("png", b"\x89PNG"), ("csv", b"panel,series,")]
        {
            let bytes = std::fs::read(
                folder
                    .path()
                    .join(format!("figures/{}.{ending}", figure["name"].as_str().unwrap())),
            )
            .unwrap();
            assert!(bytes.starts_with(start) && bytes.len() > 1000);
        }
    }
}

#[test]
fn every_command_draws_and_names_stay_text() {
    let disc = "kind = 'nonlinear'\n[[players]]\nvariables = ['x', 'y']\nminimize = 'y'\nsubject_to = ['x^2 + y^2 <= 1']";
    let folder = folder_with(&[
        ("odd.csv", ",<b>,a&b,é\n<b>,0,-1,2\na&b,2,0,-1\né,-1,2,0\n"),
        ("disc.toml", disc),
    ]);
    let dynamics = "replicator projection best-response logit bnn smith mutation".split(' ');
    let portraits =
        dynamics.map(|name| format!("portrait odd.csv --as symmetric --dynamics {name}"));
    let others = "portrait hawk-dove; portrait jordan; portrait cournot; portrait braess; portrait disc.toml; \
        portrait coordination --basins; simulate shapley; simulate mimo; simulate disc.toml; simulate jordan --random-starts 3; \
        solve braess; solve shapley --concept coarse; solve power; solve mimo --draws 9; solve disc.toml; solve cournot; \
        learn matching-pennies --sampled; learn cournot --rounds 1";
    for command in portraits.chain(others.split("; ").map(str::to_owned)) {
        // The PNG's renderer refuses an SVG that is not well formed.
        ["png", "svg"]
            .iter()
            .for_each(|ending| drop(json(folder.path(), &format!("{command} --plot p.{ending}"))));
        let svg = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
        assert!(!svg.contains("NaN") && !svg.contains("inf") && svg.contains("<path"), "{command}");
        assert!(
            !command.contains("odd")
                || [">&lt;b&gt;</text>", ">a&amp;b</text>", ">é</text>"]
                    .iter()
                    .all(|text| svg.contains(text))
        );
    }
    assert_refused(
        folder.path(),
        &[("portrait shapley", "a portrait needs"), ("solve city --plot p.pdf", ".svg or .png")],
    );
}
