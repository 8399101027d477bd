use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What may end a run before its work is done. By default nothing does.
#[derive(Clone, Debug, Default)]
pub struct Limit {
    /// The real time that the run may take.
    pub time: Option<Duration>,
    /// A flag that another thread or a signal handler sets, to the same effect.
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl Limit {
    /// Whether a run that `began` then must end now.
    pub fn is_reached(&self, began: Instant) -> bool {
        self.time.is_some_and(|limit| began.elapsed() >= limit)
            || self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

impl From<Duration> for Limit {
    fn from(time: Duration) -> Self {
        Self { time: Some(time), interrupt: None }
    }
}
