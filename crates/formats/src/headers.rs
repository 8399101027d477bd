//! The users' names as the headers and labels of tables.

use gamedyn_core::Layout;
use gamedyn_games::Names;

/// A strategy's name or `x1`, after its player's if there are several. None reads as a number.
pub(crate) fn column_names(layout: &Layout, names: &Names) -> Vec<String> {
    let columns = layout.ranges().enumerate().flat_map(|(player, own)| {
        (0..own.len()).map(move |strategy| {
            names.qualified(player, layout.players(), &names.strategy(player, strategy))
        })
    });
    columns
        .map(|name| if name.parse::<f64>().is_ok() { format!("x{name}") } else { as_text(&name) })
        .collect()
}

/// Keeps a spreadsheet from running the user's text as a formula.
pub(crate) fn as_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
