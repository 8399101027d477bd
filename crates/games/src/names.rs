/// What a game's players and strategies are called. A name may be empty or repeated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// The game's title.
    pub title: String,
    /// The players' names.
    pub players: Vec<String>,
    /// For each player, the names of its strategies or variables.
    pub strategies: Vec<Vec<String>>,
}

impl Names {
    /// The name of `player`, or `player 1` and so on if it has none.
    pub fn player(&self, player: usize) -> String {
        given(self.players.get(player)).unwrap_or_else(|| format!("player {}", player + 1))
    }

    /// `text`, after the name of `player` if there are several `players`.
    pub fn qualified(&self, player: usize, players: usize, text: &str) -> String {
        if players > 1 { format!("{}: {text}", self.player(player)) } else { text.to_owned() }
    }

    /// The name of a strategy, or its number from 1 if it has none.
    pub fn strategy(&self, player: usize, strategy: usize) -> String {
        let name = self.strategies.get(player).and_then(|names| names.get(strategy));
        given(name).unwrap_or_else(|| (strategy + 1).to_string())
    }
}

fn given(name: Option<&String>) -> Option<String> {
    name.filter(|name| !name.is_empty()).cloned()
}
