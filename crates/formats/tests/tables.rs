//! Result tables.

use std::fs;

use gamedyn_formats::tables;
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
