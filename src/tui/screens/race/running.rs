//! A race while it runs: the player's board, or once that is blocked, the leader's.

use super::GOOD_GAME;
use crate::game::Direction;
use crate::model::leaderboard::Placing;
use crate::model::race::{RACE_LENGTH, Race};
use crate::model::record::GameSummary;
use crate::model::runner::{Runner, index_of};
use crate::model::time::{Millis, earliest, next_tick};
use crate::service::play::{GameLease, LeaseStatus};
use crate::text::format::rating;
use crate::text::names;
use crate::tui::components::{BoardPane, RaceProgress, leased_game, race_panel};
use crate::tui::layout::PanelWidth;
use crate::tui::screens::prelude::*;

const BLOCKED_KEYS: KeyHints = &[GOOD_GAME.essential(), hint::MENU, hint::QUIT];
/// A runner sees their own blocked board for this long.
const PAUSE_WHEN_BLOCKED: Millis = 1500;

pub(super) struct RunningRace {
    board: BoardPane,
    /// The leader is first.
    runners: Vec<Runner>,
    lease_status: LeaseStatus,
    /// When the leader's board takes the place of the player's. `None` unless that is blocked.
    watches_from: Option<Timestamp>,
    /// The index of the runner who is watched.
    watched: Option<usize>,
}

impl RunningRace {
    pub fn new() -> RunningRace {
        RunningRace {
            board: BoardPane::default(),
            runners: Vec::new(),
            lease_status: LeaseStatus::Taken,
            watches_from: None,
            watched: None,
        }
    }

    pub fn make_move(&mut self, lease: &mut GameLease, direction: Direction, cx: &mut Context) {
        leased_game::make_move(lease, direction, &mut self.board, cx);
    }

    pub fn update(&mut self, lease: &GameLease, runners: Vec<Runner>, cx: &Context) {
        let mut game = &lease.summary().game;
        if game.is_over() {
            self.watches_from
                .get_or_insert(cx.now() + PAUSE_WHEN_BLOCKED);
        }
        let is_watching = self.watches_from.is_some_and(|from| from <= cx.now());
        self.watched = race_panel::leader_to_watch(&runners).filter(|_| is_watching);
        if let Some(index) = self.watched {
            game = &runners[index].game;
            self.board.forget_move();
        }
        self.board
            .fit(cx.surface(), game.board(), PanelWidth::ForRivals);
        self.runners = runners;
        self.lease_status = lease.status();
    }

    pub fn next_frame(&self, start: Timestamp, now: Timestamp) -> Option<Timestamp> {
        earliest([
            self.board.next_frame(now),
            next_tick(start + RACE_LENGTH, now),
            self.watches_from.filter(|&from| now < from),
        ])
    }

    pub fn view(&self, frame: &mut Frame, title: Text, own: &GameSummary, progress: &RaceProgress) {
        let is_blocked = own.game.is_over();
        let keys = if is_blocked {
            BLOCKED_KEYS
        } else {
            race_panel::KEYS
        };
        let leader = self.watched.map(|index| &self.runners[index]);
        let title = match leader {
            Some(leader) => {
                Message::TitleWatching.with("name", names::runner(leader.role, &leader.name))
            }
            None => title,
        };
        let labels = Labels::new(title, keys).with_watchers(self.lease_status.watchers());
        let elapsed = frame.now() - own.started_at;
        if elapsed < 0 {
            race_panel::view_countdown(frame, &self.board, labels, -elapsed);
            self.view_rival(frame, progress.race());
        } else {
            let game = leader.map_or(&own.game, |leader| &leader.game);
            self.board.view(frame, labels, game);
        }
        let own_index = index_of(own.player, &self.runners).unwrap_or(0);
        let focus = self.watched.unwrap_or(own_index);
        race_panel::view(
            frame,
            &self.board,
            &self.runners,
            focus,
            RACE_LENGTH - elapsed.max(0),
        );

        let good_games = progress.good_games();
        if is_blocked {
            self.view_blocked(frame, own, own_index, good_games);
        } else if let Some(text) = good_games {
            let text = frame.first_that_fits(frame.layout().notice.width, [text, Text::EMPTY]);
            frame.notice(StyleRole::Faint, text);
        }
        leased_game::view_status(frame, self.lease_status);
    }

    /// Says who a rated race is against.
    fn view_rival(&self, frame: &mut Frame, race: &Race) {
        let player = frame.info().player;
        let strength = race.entrant(player).and_then(|own| own.rival);
        let rival = self.runners.iter().find(|runner| !runner.is(player));
        if let (Some(strength), Some(rival)) = (strength, rival) {
            let name = names::runner(rival.role, &rival.name);
            let text = Message::RaceRatedAgainst.with("name", name.clone());
            let texts = [text.with("rating", rating(strength)), name];
            frame.notice(
                StyleRole::Plain,
                frame.first_that_fits(frame.layout().notice.width, texts),
            );
        }
    }

    fn view_blocked(
        &self,
        frame: &mut Frame,
        own: &GameSummary,
        index: usize,
        good_games: Option<Text>,
    ) {
        let placing = Placing {
            rank: index + 1,
            total: self.runners.len(),
        };
        let place = names::with_placing(Message::PlaceOf, placing);
        let long = Message::RaceBlocked.with("score", own.game.score());
        let long = frame.translate(long.with("place", place));
        let longest = match good_games {
            Some(text) => format!("{long} {}", frame.translate(text)).into(),
            None => long.clone(),
        };
        let texts = [
            longest.into(),
            long.into(),
            Message::RaceBlockedShort.into(),
        ];
        let text = frame.first_that_fits(frame.layout().notice.width, texts);
        frame.notice(StyleRole::Accent, text);
    }
}
