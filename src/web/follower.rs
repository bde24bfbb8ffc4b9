//! Following one player's games for the browsers that watch them. It runs on the game's threads.

use std::sync::Arc;

use serde::Serialize;

use super::board_json::PositionJson;
use super::watch_state::WatchState;
use crate::game::playback::Playback;
use crate::game::{Game, Mode};
use crate::model::player::WatchTarget;
use crate::model::record::GameSummary;
use crate::model::table_choice::TableSubject;
use crate::model::time::{Millis, SECOND};
use crate::service::{
    RequestError, Services, Subscription, Viewer, Waker, WatchedGame, history, watch,
};

/// A new count of watchers has every screen on the server look at its header.
const COUNT_EVERY: Millis = SECOND;
/// Another server may save a game a moment after it has said that its player left.
const READS_AFTER_LEAVING: u8 = 4;

/// `web/assets/live.js` calls it a `LiveEvent`.
#[derive(Serialize)]
pub(super) struct LiveEvent {
    #[serde(flatten)]
    head: EventHead,
    /// The positions since the last event, or else the latest. None if the game is hidden.
    positions: Vec<PositionJson>,
}

impl LiveEvent {
    pub fn state(&self) -> WatchState {
        self.head.state
    }
}

/// An event is sent only when this has changed.
#[derive(Clone, PartialEq, Serialize)]
struct EventHead {
    state: WatchState,
    game: Option<ShownGame>,
}

#[derive(Clone, PartialEq, Serialize)]
struct ShownGame {
    id: String,
    mode: String,
    moves: u32,
    watchers: usize,
}

impl ShownGame {
    fn of(summary: &GameSummary, watchers: usize) -> ShownGame {
        ShownGame {
            id: summary.id.to_string(),
            mode: TableSubject::of(summary.slot).to_string(),
            moves: summary.game.moves(),
            watchers,
        }
    }
}

pub(super) struct GameFollower {
    services: Arc<Services>,
    target: WatchTarget,
    subscription: Subscription,
    playback: Playback,
    last_sent: Option<EventHead>,
    /// With how many more times it is to be read, once its player has left.
    last_game: Option<(GameSummary, u8)>,
    counted_browsers: usize,
    /// By the clock's uptime.
    next_count_at: Millis,
}

impl GameFollower {
    pub async fn start(services: Arc<Services>, target: WatchTarget, waker: Arc<Waker>) -> Self {
        GameFollower {
            subscription: watch::start_for_browsers(services.clone(), target, waker).await,
            services,
            target,
            playback: Playback::at(Game::empty(Mode::Classic)),
            last_sent: None,
            last_game: None,
            counted_browsers: 0,
            next_count_at: 0,
        }
    }

    /// `None` if nothing has changed.
    pub async fn next_event(&mut self, browsers: usize) -> Option<LiveEvent> {
        self.count(browsers);
        let watched = self.catch_up();
        let game = match &watched {
            Ok(watched) => {
                self.last_game = Some((watched.summary, READS_AFTER_LEAVING));
                Some(ShownGame::of(&watched.summary, watched.watchers))
            }
            Err(RequestError::NotPlaying(_)) => self.game_as_left().await,
            Err(_) => {
                self.last_game = None;
                None
            }
        };
        let state = WatchState::of(&watched.map(|it| it.summary), self.services.now());
        let head = EventHead { state, game };
        if self.last_sent.as_ref() == Some(&head) {
            return None;
        }
        self.last_sent = Some(head.clone());
        let positions = head.game.as_ref().map(|_| self.new_positions());
        Some(LiveEvent {
            head,
            positions: positions.unwrap_or_default(),
        })
    }

    /// The game that the player has left, with the moves that they made after the last event.
    async fn game_as_left(&mut self) -> Option<ShownGame> {
        let (summary, reads_left) = self.last_game.as_mut()?;
        if *reads_left > 0 {
            *reads_left -= 1;
            let viewer = Viewer::public(&self.services).ok()?;
            if let Ok(record) = history::visible_game(viewer, summary.id).await
                && record.game.moves() > summary.game.moves()
            {
                self.playback.follow(&record.game, &record.tail);
                *summary = record.summary();
            }
        }
        // A game with no move is not kept, and so has no replay.
        (summary.game.moves() > 0).then(|| ShownGame::of(summary, 0))
    }

    fn count(&mut self, browsers: usize) {
        let uptime = self.services.clock().uptime();
        if browsers != self.counted_browsers && uptime >= self.next_count_at {
            self.subscription.set_browser_count(browsers);
            self.counted_browsers = browsers;
            self.next_count_at = uptime + COUNT_EVERY;
        }
    }

    fn catch_up(&mut self) -> Result<WatchedGame, RequestError> {
        let viewer = Viewer::public(&self.services)?;
        viewer.check_player(self.target.player)?;
        watch::catch_up(viewer, self.target, &mut self.playback, self.services.now())
    }

    fn new_positions(&mut self) -> Vec<PositionJson> {
        let mut positions: Vec<_> = PositionJson::after_cursor(&mut self.playback).collect();
        if positions.is_empty() {
            positions.push(PositionJson::at_cursor(&self.playback));
        }
        positions
    }
}
