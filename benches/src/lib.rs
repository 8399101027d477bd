//! What the benchmarks share: the public data, the built command, and a stopwatch for processes.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

/// A benchmark's result. Any failure ends it.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The folder `$GAMEDYN_DATA/<kind>`. If the variable is not set, says so.
///
/// A relative path counts from the workspace's root, where `cargo bench` is typed.
pub fn data(kind: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("GAMEDYN_DATA").map(|data| root().join(data).join(kind));
    folder.or_else(|| {
        println!("skipped: GAMEDYN_DATA is not set");
        None
    })
}

/// The workspace's root.
pub fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Builds the `gamedyn` command for release, and gives its path.
pub fn build_command() -> Result<PathBuf> {
    let arguments = ["build", "--release", "--package", "gamedyn", "--message-format=json"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root()).output()?;
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let path =
        messages.flatten().find_map(|message| message["executable"].as_str().map(PathBuf::from));
    path.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into())
}

/// The median wall time of `command` in seconds, and its output.
///
/// It runs nine times, or until the runs have taken fifteen seconds.
pub fn time(command: &mut Command) -> Result<(f64, String)> {
    let mut times = Vec::new();
    loop {
        let start = Instant::now();
        let output = command.output()?;
        times.push(start.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(format!("{command:?} failed: {output:?}").into());
        }
        if times.len() == 9 || times.iter().sum::<f64>() > 15.0 {
            times.sort_by(f64::total_cmp);
            return Ok((times[(times.len() - 1) / 2], String::from_utf8(output.stdout)?));
        }
    }
}

/// The median time of each job in seconds. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [[0.0; 41]; N];
    for turn in 0..41 {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times[turn] = start.elapsed().as_secs_f64();
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(20, f64::total_cmp).1)
}
