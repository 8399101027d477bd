//! `gamedyn list`.

use gamedyn::games::classics;
use serde_json::json;

use crate::built_in::NETWORKS;
use crate::report::Report;

pub fn run(mut report: Report) -> Report {
    let classics = classics::ALL.iter().map(|classic| {
        (
            classic.name,
            classic.about,
            Vec::from_iter(classic.parameters.iter().map(|&(name, _)| name)),
        )
    });
    let networks = NETWORKS.map(|(name, about, parameters)| (name, about, parameters.to_vec()));
    let mut games = Vec::new();
    for (name, about, parameters) in classics.chain(networks) {
        let settings = if parameters.is_empty() {
            String::new()
        } else {
            format!(" [{}]", parameters.join(", "))
        };
        report.row(name, format!("{about}{settings}"));
        games.push(json!({ "name": name, "about": about, "parameters": parameters }));
    }
    report.field("games", games);
    report
}
