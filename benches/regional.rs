//! Time and peak memory of `gamedyn solve` on Chicago Regional, with trips between all its zones.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gamedyn::formats::{RoadOptions, tntp};
use gamedyn::games::congestion::{Class, NodeId, gravity_trips};
use gamedyn_benches::{Result, build_command, data};

const ZONES: u64 = 1790;
const TOTAL_TRIPS: f64 = 1_360_000.0;
/// The minutes over which demand falls by a factor of e.
const REACH: f64 = 10.0;

fn main() -> Result {
    let Some(roads) = data("roads") else { return Ok(()) };
    let (network, folder) = (roads.join("ChicagoRegional_net.tntp"), tempfile::tempdir()?);
    let trips = folder.path().join("trips.tntp");
    tntp::write_trips(&trips, &Class::new([]))?;
    let empty = tntp::read(&network, &RoadOptions::default().trips(vec![trips.clone()]))?.game;
    let zones = Vec::from_iter((1..=ZONES).map(|zone| (NodeId(zone), 1.0)));
    let class = Class::new(gravity_trips(empty.network(), &zones, TOTAL_TRIPS, REACH)?);
    tntp::write_trips(&trips, &Class { toll_factor: 0.1, distance_factor: 0.25, ..class })?;

    let gamedyn = build_command()?;
    for threads in ["1", "2"] {
        let start = Instant::now();
        let mut command = Command::new(&gamedyn);
        command.arg("solve").arg(&network).arg("--trips").arg(&trips).args([
            "--gap",
            "1e-8",
            "--threads",
            threads,
        ]);
        let mut child = command.stdout(Stdio::inherit()).spawn()?;
        let mut peak = None;
        while child.try_wait()?.is_none() {
            peak = peak_memory(child.id()).or(peak);
            std::thread::sleep(Duration::from_millis(20));
        }
        let peak =
            peak.map_or("unknown".to_owned(), |kib| format!("{:.2} GiB", kib / 1024.0 / 1024.0));
        println!(
            "{threads} thread(s): {:.1} s, peak memory {peak}\n",
            start.elapsed().as_secs_f64()
        );
    }
    Ok(())
}

/// The most resident memory that a process has had so far, in KiB, where Linux reports it.
fn peak_memory(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
