//! What a long run needs: a sign of life on a terminal, and a way to stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gamedyn::Limit;
use indicatif::{ProgressBar, ProgressFinish};

use crate::error::Error;

/// A spinner with a message, which vanishes when it is dropped.
pub fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    spinner
}

/// Ends a run after `seconds` or at Ctrl-C, with the result so far. A second Ctrl-C gives up on it.
pub fn limit(seconds: Option<f64>) -> Result<Limit, Error> {
    let flag = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&flag);
    ctrlc::set_handler(move || {
        if seen.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    })?;
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(time.map(Limit::from).unwrap_or_default().interrupt(flag))
}
