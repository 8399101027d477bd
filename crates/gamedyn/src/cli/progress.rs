//! A line on standard error that shows a long run is alive. It is drawn only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

/// A spinner with a message, which vanishes when it is dropped.
pub fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    spinner
}
