//! Every form that TNTP files come in gives the clean file's game, or an error that names the cause.

use std::fs;

use gamedyn_formats::FormatError;
use gamedyn_formats::{RoadOptions, tntp};
use gamedyn_games::congestion::{City, CongestionGame, NodeId, Trip};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NET: &str = "<NUMBER OF ZONES> 2
<FIRST THRU NODE> 3
<NUMBER OF LINKS> 4
<END OF METADATA>

~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\tb\tpower\tspeed\ttoll\tlink_type\t;
\t1\t3\t1500000\t2\t1.5\t0.15\t4\t50\t7\t1\t;
\t3\t2\t800\t3\t2.5\t0.15\t4\t50\t0\t1\t;
\t2\t3\t800\t3\t2.5\t0\t0\t50\t0\t1\t;
\t3\t1\t900\t2\t1.5\t0.15\t4.5\t50\t0\t1\t;
";

const TRIPS: &str = "<NUMBER OF ZONES> 2
<TOTAL OD FLOW> 1305.5
<END OF METADATA>

Origin 1
  1 : 5.0;  2 : 1000.5;

Origin 2
  1 : 300.0;  2 : 0.0;
";

fn read_with(
    net: impl AsRef<[u8]>,
    trips: impl AsRef<[u8]>,
    options: &RoadOptions,
) -> Result<CongestionGame, FormatError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("town_net.tntp"), net).unwrap();
    fs::write(folder.path().join("town_trips.tntp"), trips).unwrap();
    tntp::read(folder.path().join("town_net.tntp"), options).map(|roads| roads.game)
}

fn read(net: impl AsRef<[u8]>, trips: impl AsRef<[u8]>) -> Result<CongestionGame, FormatError> {
    read_with(net, trips, &RoadOptions::default())
}

fn contents(game: &CongestionGame) -> String {
    let network = game.network();
    format!(
        "{:?}",
        (network.links(), network.ends(), network.nodes(), network.zones(), game.classes())
    )
}

fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?}");
    text.replace(from, to)
}

#[test]
fn the_clean_files() {
    let game = read(NET, TRIPS).unwrap();
    assert_eq!(game.classes()[0].trips, [Trip::new(1, 2, 1000.5), Trip::new(2, 1, 300.0)]);
    assert_eq!(game.network().zones(), [true, false, true]);
    assert_eq!(game.link_costs(&[0.0, 1600.0, 9.0, 0.0]).unwrap(), [[1.5, 8.5, 2.5, 1.5]]);
}

#[test]
fn other_forms_of_the_same_files() {
    let clean = contents(&read(NET, TRIPS).unwrap());
    let either = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("<NUMBER OF ZONES> 2", "2016 network"),
        (";", ""),
        (
            "<NUMBER OF ZONES> 2",
            "\u{feff}Town, 2020\n<number of  zones>\t1\t\n<ORIGINAL HEADER>~ a b",
        ),
        ("<END OF METADATA>", "<END OF METADATA> ~ and so on\nsome remarks"),
        ("<END OF METADATA>", ""),
        ("\n", "\n~ caf\u{e9} 1 : 2;\n\n"),
    ];
    let networks = [
        ("\t", "  "),
        ("\t", " \t\t"),
        ("\t;", ";"),
        ("1500000", "1.5e+006"),
        ("\t3\t1\t900", "\t3.0\t1e+000\t900"),
        ("\t50\t", "\t\t"),
        ("\t0\t1\t;", "\t\t1\t;"),
        ("1\t;\n", "1\t; ~ checked\n"),
        ("init_node\tterm_node", "Init node \tTerm node"),
        ("init_node\tterm_node", "a\tb"),
        (
            "~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time",
            "From To Capacity Length Free flow time",
        ),
    ];
    let trips = [
        (" : ", ":"),
        ("Origin ", "ORIGIN\t"),
        ("1 : 5.0;  2 : 1000.5;", "2 : 1.0005e+003;\n1 : 5"),
        ("Origin 2", "Origin 7\n\nOrigin 2.0"),
        ("1305.5", "1.30551e+003"),
        ("1305.5", "1306"),
        ("1305.5", "1000"),
        ("2 : 1000.5;", "2 : 1000; 2 : 0.5;"),
    ];
    for (from, to) in either.into_iter().chain(networks) {
        assert_eq!(contents(&read(edit(NET, from, to), TRIPS).unwrap()), clean, "{to:?}");
    }
    for (from, to) in either.into_iter().chain(trips) {
        assert_eq!(contents(&read(NET, edit(TRIPS, from, to)).unwrap()), clean, "{to:?}");
    }
    assert_eq!(contents(&read(NET.trim_end(), TRIPS.trim_end()).unwrap()), clean);
    let utf16: Vec<u8> =
        format!("\u{feff}{NET}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(contents(&read(utf16, [b"~ caf\xe9\n", TRIPS.as_bytes()].concat()).unwrap()), clean);
}

#[test]
fn faults_name_their_file_line_and_cause() {
    let networks = [
        (
            "\t2.5\t0.15",
            "\t\t0.15",
            "town_net.tntp:8: expected a number for the free-flow time, found nothing",
        ),
        ("\t2.5\t0.15", " 0.15", "town_net.tntp:8: this row has 9 fields, and the first has 10"),
        ("4.5", "4,5", "town_net.tntp:10: expected a number with a decimal point and no commas"),
        ("900", "nan", "town_net.tntp:10: expected a number for the capacity, found `nan`"),
        ("900", "-900", "town_net.tntp:10: the link from 3 to 1 cannot have a capacity of -900"),
        ("\t3\t1\t", "\t3.5\t1\t", "town_net.tntp:10: expected a node's number, found `3.5`"),
        ("<END", "<TOLL FACTOR> -1\n<END", "town_net.tntp:8: the link from 1 to 3 costs -5.5"),
        ("\t1\t3\t", "\tl\t3\t", "town_net.tntp:7: expected a node's number, found `l`"),
        ("length\tfree_flow_time", "time\tkm", "town_net.tntp:7: the header moves some columns"),
        (
            "LINKS> 4",
            "LINKS> 5",
            "town_net.tntp: the file is cut short: it declares 5 links but holds 4",
        ),
        ("LINKS> 4", "LINKS> many", "town_net.tntp:3: expected a number for <NUMBER OF LINKS>"),
        ("NODE> 3", "NODE> 4", "no route for 2 pairs with 1300.5 trips in total: 1 → 2, 2 → 1"),
        (NET, "", "town_net.tntp: the file has no links"),
        (NET, TRIPS, "town_net.tntp: this is a trips file"),
    ];
    let trips = [
        (
            "1 : 300.0;",
            "",
            "town_trips.tntp: the file is cut short: it declares 1305.5 trips but holds 1005.5",
        ),
        (
            "1000.5",
            "1,000.5",
            "town_trips.tntp:6: expected a number with a decimal point and no commas",
        ),
        (
            "300.0",
            "-300",
            "town_trips.tntp:9: expected a finite number of trips, 0 or more, found `-300`",
        ),
        ("1 : 300", "1 300", "town_trips.tntp:9: expected `:` after destination 1, found `300.0`"),
        ("2 : 0.0", "1 : 40", "town_trips.tntp:9: the trips from 2 to 1 are given twice"),
        ("Origin 1", "", "town_trips.tntp:6: expected `Origin`, found `1`"),
        (TRIPS, "", "town_trips.tntp: the file has no `Origin` lines"),
        (TRIPS, NET, "town_trips.tntp: this is a network file"),
    ];
    let networks = networks.map(|(from, to, message)| (read(edit(NET, from, to), TRIPS), message));
    let trips = trips.map(|(from, to, message)| (read(NET, edit(TRIPS, from, to)), message));
    for (result, message) in networks.into_iter().chain(trips) {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_header_says_which_column_is_which() {
    let first_link =
        |from, to| read(edit(NET, from, to), TRIPS).unwrap().network().links()[0].clone();
    assert_eq!(first_link("toll", "toll").toll, 7.0);
    assert_eq!(first_link("toll\tlink_type", "critical_speed\tlanes").toll, 0.0);
    assert_eq!(first_link("\tspeed\ttoll\tlink_type", " ff speed critical speed lanes").toll, 0.0);
    assert_eq!(first_link("length\tfree_flow_time", "fftt (min)\tlength (km)").length, 1.5);
    assert_eq!(first_link("capacity\tlength\tfree_flow_time", "cap\ttime\tlength").length, 1.5);
    assert_eq!(
        read(edit(NET, "init_node\tterm_node", "to\tfrom"), TRIPS).unwrap().network().end_ids(0),
        [NodeId(3), NodeId(1)]
    );

    let toll = |net: &str| read(net, "Origin 1").unwrap().network().links()[0].toll;
    assert_eq!(
        toll("<ORIGINAL HEADER>~ speed critical speed lanes\n1 2 1 1 1 0.15 4 55 42.9 2"),
        0.0
    );
    assert_eq!(
        toll(
            "~a\tz\tcapacity\tlength\ttime\tb\tpower\tspeed\ttoll\ttype\tid\n1\t2\t1\t1\t1\t0\t4\t55\t\t2\t9"
        ),
        0.0
    );
}

#[test]
fn closed_links_keep_their_rows() {
    let closed = "\t1\t2\t0\t0.0\t\t0.15\t4\t0\t0\t0\t;\n\t1\t2\t9\t1\tinf\t0.15\t4\t0\t0\t0\t;\n";
    let game = read(format!("{NET}{closed}"), TRIPS).unwrap();
    assert_eq!(game.link_costs(&[0.0; 6]).unwrap()[0][4..], [f64::INFINITY; 2]);
}

#[test]
fn ids_may_be_huge() {
    let net = edit(&edit(NET, "\t3\t1\t", "\t5414342274.0\t1\t"), "\t2\t3\t", "\t2\t5414342274\t");
    assert_eq!(read(net, TRIPS).unwrap().network().end_ids(3), [NodeId(5_414_342_274), NodeId(1)]);
}

#[test]
fn options_override_the_trips_file_which_overrides_the_network_file() {
    let net = format!("<TOLL FACTOR> 1\n<DISTANCE FACTOR> 2\n<DEMAND MULTIPLIER> 3\n{NET}");
    let trips = format!("<DISTANCE FACTOR> 4\n<DEMAND MULTIPLIER> 5\n{TRIPS}");
    let factors = |options| {
        let class = read_with(&net, &trips, &options).unwrap().classes().remove(0);
        [class.toll_factor, class.distance_factor, class.trips[1].rate / 300.0]
    };
    assert_eq!(factors(RoadOptions::default()), [1.0, 4.0, 5.0]);
    let options = RoadOptions::default().toll_factor(0.0).demand_scale(6.0);
    assert_eq!(factors(options), [0.0, 4.0, 6.0]);
}

#[test]
fn companions_are_found_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let network = folder.path().join("Town_NET.tntp");
    fs::write(&network, NET).unwrap();
    assert!(
        tntp::read(&network, &RoadOptions::default())
            .unwrap_err()
            .to_string()
            .contains("no trips file")
    );
    fs::write(folder.path().join("town_Trips.TXT"), TRIPS).unwrap();
    assert!(tntp::read(&network, &RoadOptions::default()).is_ok());
    assert_eq!(tntp::node_file(&network), None);
}

#[test]
fn nodes_come_with_or_without_a_header_and_semicolons() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in
        ["Node\tX\tY\t;\n1\t-2.5\t3\t;\n7 \t0 \t \t1e3 \t \t;\n", "1 -2.5 3\r\n\r\n7.0 0 1000"]
    {
        fs::write(&file, text).unwrap();
        assert_eq!(
            tntp::read_positions(&file).unwrap(),
            [(NodeId(1), [-2.5, 3.0]), (NodeId(7), [0.0, 1e3])]
        );
    }
    fs::write(&file, "1 2 3\n2 4").unwrap();
    assert_eq!(tntp::read_positions(&file).unwrap_err().line, Some(2));
}

#[test]
fn written_files_read_back_exactly() {
    let game = City { side: 30, zones: 9, ..City::default() }.generate().unwrap();
    let folder = tempfile::tempdir().unwrap();
    tntp::write_network(folder.path().join("a_net.tntp"), game.network()).unwrap();
    tntp::write_trips(folder.path().join("a_trips.tntp"), &game.classes()[0]).unwrap();
    let again = tntp::read(folder.path().join("a_net.tntp"), &RoadOptions::default()).unwrap();
    assert_eq!(contents(&again.game), contents(&game));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..Default::default() })]

    #[test]
    fn damaged_files_give_a_usable_game_or_a_line_of_the_file(
        at in 0..TRIPS.len(), cut in 0..6usize, junk in "[-0-9e.:;~<>\t\n\r \u{e9}]{0,5}", in_net: bool,
    ) {
        let (mut net, mut trips) = (NET.to_owned(), TRIPS.to_owned());
        let (text, at) = if in_net { (&mut net, NET.len() - 1 - at) } else { (&mut trips, at) };
        text.replace_range(at..(at + cut).min(text.len()), &junk);
        let lines = text.split('\n').count();
        match read(&net, &trips) {
            Ok(game) => prop_assert!(game.link_costs(&vec![0.0; game.network().links().len()]).is_ok()),
            Err(error) => prop_assert!(error.line.is_none_or(|line| (1..=lines).contains(&line))),
        }
    }
}
