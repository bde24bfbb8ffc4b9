//! Turning one player's games into events for the browsers that watch them. This runs on the game's
//! threads.

use std::sync::Arc;

use serde::Serialize;
use strum::IntoStaticStr;

use crate::game::playback::Playback;
use crate::game::{Direction, Game, Mode, value_of};
use crate::model::accounts::{Name, WatchTarget};
use crate::model::play::GameSummary;
use crate::model::rankings::TableSubject;
use crate::model::site::WebPath;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::play::{history, watch};
use crate::service::{RequestError, Services, Subscription, Viewer, Waker, WatchedGame};
use crate::text::{Text, names};

/// The count of browsers is reported at most this often, since a new count makes every screen look
/// at its header.
const COUNT_EVERY: Millis = SECOND;
/// A game is read this many more times after its player has left, since another server may save it
/// a moment later.
const READS_AFTER_LEAVING: u8 = 4;

/// One server-sent event. `web/assets/live.js` has a type of the same name.
#[derive(Serialize)]
pub(in crate::web) struct LiveEvent {
    #[serde(flatten)]
    head: EventHead,
    /// The positions since the last event, or else the latest one. There are none if the game is
    /// hidden.
    positions: Vec<PositionJson>,
}

impl LiveEvent {
    pub fn state(&self) -> WatchState {
        self.head.state
    }
}

/// The part of an event that is compared. An event is sent only when this has changed.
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

pub(in crate::web) struct EventSource {
    services: Arc<Services>,
    target: WatchTarget,
    subscription: Subscription,
    playback: Playback,
    last_sent: Option<EventHead>,
    /// The last game shown, and how many more times it is to be read once its player has left.
    last_game: Option<(GameSummary, u8)>,
    counted_browsers: usize,
    /// This time is the clock's uptime.
    next_count_at: Millis,
}

impl EventSource {
    pub async fn start(services: Arc<Services>, target: WatchTarget, waker: Arc<Waker>) -> Self {
        EventSource {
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

    /// Returns the next event, or `None` if nothing has changed.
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

    /// Returns the game that the player has left, with the moves that they made after the last
    /// event.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(into = "&str")]
#[strum(serialize_all = "lowercase", const_into_str)]
pub(in crate::web) enum WatchState {
    Playing,
    Over,
    Away,
    Private,
    /// The player is in today's daily.
    Sealed,
    /// The player is banned or erased, or the site has closed. No event follows.
    Closed,
}

impl WatchState {
    pub fn of(game: &Result<GameSummary, RequestError>, now: Timestamp) -> WatchState {
        match game {
            Ok(game) if game.is_over(now) => WatchState::Over,
            Ok(_) => WatchState::Playing,
            Err(RequestError::Private(_)) => WatchState::Private,
            Err(RequestError::DailyHidden) => WatchState::Sealed,
            Err(RequestError::UnknownPlayer | RequestError::MembersOnly) => WatchState::Closed,
            Err(_) => WatchState::Away,
        }
    }
}

pub(in crate::web) struct WatchedPlayer {
    pub name: Name,
    pub is_bot: bool,
    pub state: WatchState,
    /// This is `None` if there is no game to see.
    pub game: Option<GameSummary>,
}

impl WatchedPlayer {
    pub async fn read(viewer: Viewer<'_>, target: WatchTarget) -> WatchedPlayer {
        let game = watch::current(viewer, target).await;
        WatchedPlayer {
            name: viewer.name_of(target.player),
            is_bot: target.bot,
            state: WatchState::of(&game, viewer.services().now()),
            game: game.ok(),
        }
    }

    pub fn path(&self) -> WebPath {
        WebPath::Watch {
            name: self.name.clone(),
            bot: self.is_bot,
        }
    }

    pub fn title(&self) -> Text {
        names::player_or_bot(&self.name, self.is_bot)
    }
}

/// A position, which `web/assets/board.js` calls a `Position`. Cells count from 0, in reading
/// order.
#[derive(Serialize)]
pub(in crate::web) struct PositionJson {
    moves: u32,
    score: u64,
    /// The play time.
    ms: u64,
    /// The value of each cell, in which 0 is empty.
    tiles: Vec<u64>,
    /// The move that led here, if it is known.
    dir: Option<Direction>,
    /// For each tile of the position before, the cell that it left and the one that it reached.
    /// It is empty if that position is unknown.
    slides: Vec<[usize; 2]>,
}

impl PositionJson {
    pub fn at_cursor(playback: &Playback) -> PositionJson {
        let game = playback.game();
        let exponents = game.board().exponents().iter();
        PositionJson {
            moves: game.moves(),
            score: game.score(),
            ms: playback.ms(),
            tiles: exponents.copied().map(value_of).collect(),
            dir: None,
            slides: Vec::new(),
        }
    }

    /// Plays on, and yields the position after each move.
    pub fn after_cursor(playback: &mut Playback) -> impl Iterator<Item = PositionJson> {
        std::iter::from_fn(|| {
            let turn = playback.advance()?;
            let mut position = PositionJson::at_cursor(playback);
            position.dir = Some(turn.dir);
            let add_slide = |from, to| position.slides.push([from, to]);
            turn.before
                .trace(playback.game().mode(), turn.dir, add_slide);
            Some(position)
        })
    }
}
