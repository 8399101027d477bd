//! `gamedyn list`.

use serde_json::json;

use crate::report::Report;
use crate::roads::BUILT_IN;

pub fn report() -> Report {
    let mut report = Report::default();
    BUILT_IN.iter().for_each(|(name, about)| report.row(name, about));
    report.field(
        "games",
        Vec::from_iter(BUILT_IN.map(|(name, about)| json!({ "name": name, "about": about }))),
    );
    report
}
