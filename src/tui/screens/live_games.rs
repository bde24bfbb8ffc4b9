//! The list of games being played now.

use super::prelude::*;
use crate::model::listing::LiveGame;
use crate::model::player::WatchTarget;
use crate::service::live_list;
use crate::text::names;
use crate::tui::components::{SelectList, TableColumn};

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyWatch),
    hint::PROFILE,
    hint::BACK,
    hint::QUIT,
];
const COLUMNS: &[TableColumn] = &[
    TableColumn::TEXT.headed(Message::LabelPlayer).at_least(16),
    TableColumn::NUMBER.headed(Message::LabelScore).at_least(7),
    TableColumn::TEXT.headed(Message::LabelGame).minor(),
];

struct LiveGamesScreen {
    games: SelectList<LiveGame>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    live_list::fetch(session.services(), live_list::MAX_SHOWN).await;
    Ok(LiveGamesScreen {
        games: SelectList::new(COLUMNS, Vec::new()).when_empty(Message::WatchEmpty),
    })
}

impl LiveGamesScreen {
    fn read_games(&mut self, cx: &Context) {
        let own = WatchTarget {
            player: cx.player(),
            bot: false,
        };
        let mut games = cx.live_games();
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

    fn choose_row(&mut self, index: usize) {
        self.games.choose_row(index);
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.games.chosen()?.target.player)
    }

    fn update(&mut self, cx: &mut Context) {
        if cx.is_refreshing() {
            self.read_games(cx);
        }
        self.games.place(cx.page_body());
    }

    /// The shared list may be a moment old, and nothing wakes this screen when it is made again.
    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        Some(now + 2 * live_list::MAX_LIVE_LIST_AGE)
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new(Message::TitleWatch, KEYS));
        self.games.view(frame, cells);
    }
}

fn cells(game: &LiveGame) -> Vec<Text> {
    let mode = names::game(game.slot);
    vec![Text::from(&game.name), game.score.into(), mode]
}
