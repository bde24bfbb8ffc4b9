//! The list of games being played now.

use super::chooser::Choices;
use super::{Action, Context, Screen};
use crate::model::listing::LiveGame;
use crate::session::destination::Route;
use crate::ui::format::number;
use crate::ui::list::{Item, Selection};
use crate::ui::{Key, Keys};

const MAX_LISTED: usize = 100;

struct Live;

pub(in crate::session) fn open() -> Box<dyn Screen> {
    Live.screen(Vec::new(), 0)
}

impl Choices for Live {
    type Choice = LiveGame;
    const TITLE: &'static str = "watch";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "watch"), ("Esc", "back"), ("q", "quit")];
    const LABEL_WIDTH: u16 = 17;
    const HEADINGS: Option<(&'static str, &'static str)> = Some(("PLAYER", "    SCORE   GAME"));
    const EMPTY: &'static str = "Nobody else is playing in public just now. Games appear here as they start. \
        Meanwhile, press t: every game on the leaderboard can be replayed.";

    fn refresh(&self, games: &mut Vec<LiveGame>, cursor: &mut Selection, cx: &Context) {
        // The order changes under the cursor, which stays with its player.
        let chosen = games.get(cursor.chosen).map(|game| game.target);
        *games = crate::service::watch::live_games(cx.visit.viewer(), MAX_LISTED);
        games.retain(|game| game.target.player != cx.visit.player() || game.target.bot);
        cursor.chosen = games.iter().position(|game| Some(game.target) == chosen).unwrap_or(cursor.chosen);
    }

    fn item(&self, game: &LiveGame, _: &Context) -> Item {
        let bot = if game.target.bot { " (bot)" } else { "" };
        Item {
            label: game.name.to_string(),
            detail: format!("{:>9}   {}{bot}", number(game.score), game.slot.title()),
        }
    }

    fn key(&self, game: &LiveGame, key: Key, _: &mut Context) -> Option<Action> {
        (key == Key::Enter).then_some(Action::Open(Route::Watch(game.target)))
    }
}
