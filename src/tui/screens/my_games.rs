//! The player's games, to replay and review.

use super::prelude::*;
use crate::model::leaderboard::Category;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::service::history;
use crate::text::names;
use crate::tui::components::{SelectList, TableColumn};

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyReplay),
    hint::REVIEW,
    hint::PROFILE,
    hint::BACK,
];
const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER.headed(Message::LabelScore).at_least(7),
    TableColumn::TEXT.headed(Message::LabelGame).at_least(7),
    TableColumn::NUMBER.headed(Message::LabelTile).minor(),
    TableColumn::TEXT.headed(Message::LabelStarted).minor(),
    TableColumn::TEXT.headed(Message::LabelId).minor(),
];
const MAX_LISTED: usize = 200;

struct MyGamesScreen {
    games: SelectList<GameRecord>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let mut games = history::games_of(session.viewer(), session.player(), MAX_LISTED).await?;
    games.retain(|record| record.game.moves() > 0);
    Ok(MyGamesScreen {
        games: SelectList::new(COLUMNS, games).when_empty(Message::MyGamesEmpty),
    })
}

impl Screen for MyGamesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Enter => Some(Action::Open(Route::Replay(self.games.chosen()?.id))),
            Key::Char('v') => Some(Action::Open(Route::Review(self.games.chosen()?.id))),
            _ => self.games.input(key),
        }
    }

    fn choose_row(&mut self, index: usize) {
        self.games.choose_row(index);
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.games.chosen()?.player)
    }

    fn update(&mut self, cx: &mut Context) {
        self.games.place(cx.page_body());
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new(Message::TitleMyGames, KEYS));
        let now = frame.now();
        self.games.view(frame, |record| cells(record, now));
    }
}

fn cells(record: &GameRecord, now: Timestamp) -> Vec<Text> {
    let mode = match record.kind {
        GameKind::Bot => Message::ModeBot,
        _ => names::category(Category::of(record.slot())),
    };
    let id = match record.rank_status {
        RankStatus::Removed => Message::MyGamesRemoved.with("id", record.id.to_string()),
        _ if record.is_over(now) => record.id.to_string().into(),
        _ => Message::InProgress.into(),
    };
    vec![
        record.game.score().into(),
        mode.into(),
        record.game.board().max_tile().to_string().into(),
        record.started_at.to_string().into(),
        id,
    ]
}
