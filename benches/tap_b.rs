//! Prints the table of whole-process times beside TAP-B's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use gamedyn_benches::{Result, build_command, data, root, time};

/// Times `gamedyn solve` and TAP-B on the same files. Both write their link flows.
#[derive(Parser)]
struct Options {
    /// TAP-B's serial binary
    tap_b: Option<PathBuf>,
    /// The relative gap for both
    #[arg(long, default_value = "1e-10")]
    gap: f64,
    /// A further factor on all demand
    #[arg(long, default_value_t = 1.0)]
    demand_scale: f64,
    /// Run only the cases whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const CHICAGO_FACTORS: &str = "<TOLL FACTOR> 0.02\n<DISTANCE FACTOR> 0.04\n";

/// Each case's name, files, extra metadata and demand.
const CASES: [(&str, &str, &str, f64); 6] = [
    ("Barcelona", "Barcelona", "", 1.0),
    ("Winnipeg", "Winnipeg", "", 1.0),
    ("Chicago Sketch", "ChicagoSketch", CHICAGO_FACTORS, 1.0),
    ("Chicago Sketch, doubled", "ChicagoSketch", CHICAGO_FACTORS, 2.0),
    ("Berlin Center", "berlin-center", "", 1.0),
    ("Austin", "Austin", "", 1.0),
];

fn main() -> Result {
    let options = Options::parse();
    let Some(tap_b) = &options.tap_b else {
        println!(
            "skipped: run `cargo bench --bench tap_b -- PATH` with the path of TAP-B's binary"
        );
        return Ok(());
    };
    let Some(roads) = data("roads") else { return Ok(()) };
    let (tap_b, gamedyn) = (root().join(tap_b), build_command()?);
    println!("| Network | TAP-B (s) | gamedyn (s) | Ratio | Two threads (s) | Gain |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for (name, files, metadata, demand) in CASES {
        if !options.only.is_empty() && !options.only.iter().any(|part| name.contains(part)) {
            continue;
        }
        let folder = tempfile::tempdir()?;
        for kind in ["net", "trips"] {
            let text = fs::read_to_string(roads.join(format!("{files}_{kind}.tntp")))?;
            fs::write(
                folder.path().join(format!("case_{kind}.tntp")),
                format!("{metadata}{text}"),
            )?;
        }
        let case =
            Case { folder: folder.path(), gap: options.gap, demand: demand * options.demand_scale };
        let (peer, peer_potential) = case.tap_b(&tap_b)?;
        let (one, potential) = case.gamedyn(&gamedyn, 1)?;
        let (two, again) = case.gamedyn(&gamedyn, 2)?;
        assert_eq!(potential, again, "threads changed the result");
        assert!(
            (potential / peer_potential - 1.0).abs() < 10.0 * options.gap,
            "the solvers disagree"
        );
        println!(
            "| {name} | {peer:.3} | {one:.4} | {:.0} | {two:.4} | {:.2} |",
            peer / one,
            one / two
        );
        ratios.push(peer / one);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| Geometric mean | | | {mean:.0} | | |");
    Ok(())
}

struct Case<'a> {
    folder: &'a Path,
    gap: f64,
    demand: f64,
}

impl Case<'_> {
    /// The time taken and the potential reached.
    fn tap_b(&self, binary: &Path) -> Result<(f64, f64)> {
        let Self { folder, gap, demand } = self;
        let files = "<NETWORK FILE> case_net.tntp\n<TRIPS FILE> case_trips.tntp\n<FILE PATH> ./";
        let parameters =
            format!("{files}\n<CONVERGENCE GAP> {gap:e}\n<DEMAND MULTIPLIER> {demand}\n");
        fs::write(folder.join("parameters.txt"), parameters)?;
        let (seconds, log) = time(Command::new(binary).arg("parameters.txt").current_dir(folder))?;
        let last = log.rsplit_once("obj ").and_then(|(_, rest)| rest.split(',').next());
        Ok((seconds, last.ok_or("TAP-B reported no objective")?.parse()?))
    }

    fn gamedyn(&self, binary: &Path, threads: usize) -> Result<(f64, f64)> {
        let Self { folder, gap, demand } = self;
        let arguments = format!(
            "solve case_net.tntp --gap {gap:e} --demand-scale {demand} --threads {threads} --out . --json"
        );
        let (seconds, output) =
            time(Command::new(binary).args(arguments.split(' ')).current_dir(folder))?;
        let result: serde_json::Value = serde_json::from_str(&output)?;
        Ok((seconds, result["potential"].as_f64().ok_or("no potential")?))
    }
}
