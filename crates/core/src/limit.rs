use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// What may end a run before its work is done. By default nothing does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limit {
    /// The real time that the run may take.
    pub time: Option<Duration>,
    /// A flag that another thread or a signal handler sets, to the same effect.
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl Limit {
    /// Also ends the run once `flag` is set.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Whether a run that `began` then must end now.
    pub fn is_reached(&self, began: Instant) -> bool {
        self.time.is_some_and(|limit| began.elapsed() >= limit)
            || self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// What is left of it for a later part of a run that `began` then.
    pub fn left(&self, began: Instant) -> Self {
        Self { time: self.time.map(|time| time.saturating_sub(began.elapsed())), ..self.clone() }
    }
}

impl From<Duration> for Limit {
    fn from(time: Duration) -> Self {
        Self { time: Some(time), interrupt: None }
    }
}
