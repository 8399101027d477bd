//! What the benchmarks share: the public data, the built command, and a stopwatch for processes.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Once;
use std::time::Instant;

use clap::Parser;
use serde_json::Value;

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
///
/// There are 41 turns, or at least 3 if they take five seconds.
pub fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (began, mut times) = (Instant::now(), [(); N].map(|()| Vec::new()));
    for _ in (0..41).take_while(|&turn| turn < 3 || turn % 2 == 0 || began.elapsed().as_secs() < 5)
    {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(|mut times| {
        let middle = times.len() / 2;
        *times.select_nth_unstable_by(middle, f64::total_cmp).1
    })
}

/// Prints a row of a table of times beside a peer's, after the header if it is the first.
pub fn row(job: &str, peer: &str, [theirs, ours]: [f64; 2]) {
    static HEADER: Once = Once::new();
    HEADER.call_once(|| {
        println!("| Job | Peer | Peer (ms) | gamedyn (ms) | Ratio |\n|---|---|--:|--:|--:|")
    });
    println!("| {job} | {peer} | {:.3} | {:.3} | {:.2} |", 1e3 * theirs, 1e3 * ours, theirs / ours);
}

/// The interpreter for the scripts in `peers/`.
#[derive(Parser)]
pub struct Python {
    /// A Python that has the peers; without it, their times are left out
    python: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Python {
    /// Reads the benchmark's arguments, and limits it to one thread, like the peers.
    pub fn from_arguments() -> Result<Self> {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        Ok(Self::parse())
    }

    /// What `script` prints, given its `arguments` and then a file with `input`. Null without a Python.
    pub fn run(&self, script: &str, arguments: &[&str], input: &Value) -> Result<Value> {
        let Some(python) = &self.python else { return Ok(Value::Null) };
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, input.to_string())?;
        let mut command = Command::new(root().join(python));
        let output = command
            .arg(root().join("benches/peers").join(script))
            .args(arguments)
            .arg(file.path())
            .output()?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
    }
}
