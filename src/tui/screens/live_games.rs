//! The list of games being played now.

use super::prelude::*;
use crate::model::listing::LiveGame;
use crate::model::player::WatchTarget;
use crate::service::live_list;
use crate::text::format::number;
use crate::tui::components::{ListFormat, ListRow, SelectList};

const KEYS: KeyHints = &[
    ("↑↓", "choose"),
    ("Enter", "watch"),
    ("Esc", "back"),
    ("q", "quit"),
];
const LIST: ListFormat = ListFormat {
    label_width: 17,
    headings: Some(["PLAYER", "    SCORE   GAME"]),
    when_empty: "Nobody else is playing in public just now. Games appear here as they start. \
        Meanwhile, press t: every game on the leaderboard can be replayed.",
};
const MAX_LISTED: usize = 100;

struct LiveGamesScreen {
    games: SelectList<LiveGame>,
}

pub(crate) fn open() -> impl Screen {
    LiveGamesScreen {
        games: SelectList::new(&LIST, Vec::new()),
    }
}

impl LiveGamesScreen {
    fn read_games(&mut self, cx: &Context) {
        let own = WatchTarget {
            player: cx.player(),
            bot: false,
        };
        let mut games = live_list::live_games(cx.viewer(), MAX_LISTED);
        games.retain(|game| game.target != own);

        // The order changes with the scores, and the selection stays with its player.
        let chosen = self.games.chosen().map(|game| game.target);
        self.games.replace_items(games);
        self.games.choose(|game| Some(game.target) == chosen);
    }
}

impl Screen for LiveGamesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key {
            Key::Enter => Some(Action::Open(Route::Watch(self.games.chosen()?.target))),
            _ => self.games.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.is_refreshing() {
            self.read_games(cx);
        }
        self.games.place(cx.page_body());
    }

    /// The shared list may be a moment old, and nothing wakes this screen when it is made again.
    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        Some(now + 2 * live_list::MAX_AGE)
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new("watch", KEYS));
        self.games.view(frame, list_row);
    }
}

fn list_row(game: &LiveGame) -> ListRow {
    let bot = if game.target.bot { " (bot)" } else { "" };
    ListRow::new(
        game.name.as_str(),
        format!("{:>9}   {}{bot}", number(game.score), game.slot.title()),
    )
}
