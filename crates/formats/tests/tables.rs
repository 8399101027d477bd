//! Tables of results and of starts.

use std::fs;

use gamedyn_core::Layout;
use gamedyn_formats::tables;
use gamedyn_games::Names;
use gamedyn_games::congestion::{NodeId, Route, pigou};

#[test]
fn routes_read_back_exactly() {
    let route = Route {
        class: 1,
        flow: 0.1 + 0.2,
        cost: 1e-300,
        nodes: vec![NodeId(u64::MAX), NodeId(2)],
        links: vec![0],
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/paths.csv");
    tables::write_routes(&path, [route.clone()]).unwrap();
    assert_eq!(tables::read_routes(&path).unwrap(), [route]);

    fs::write(&path, "class,flow,cost,nodes,links\n1,2,3,1 2,1\n1,two,3,1 2,1\n").unwrap();
    assert_eq!(tables::read_routes(&path).unwrap_err().line, Some(3));
}

#[test]
fn a_failed_write_leaves_the_old_table_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("links.csv");
    tables::write_links(&path, pigou().network(), &[("flow", &[0.25, f64::INFINITY])]).unwrap();
    assert!(tables::write_links(&path, pigou().network(), &[("flow", &[1.0])]).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "from,to,flow\n1,2,0.25\n1,2,inf\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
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
