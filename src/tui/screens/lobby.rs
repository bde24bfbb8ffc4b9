//! Waits for a race to start: first the list of entrants, and then the countdown.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::{Board, Mode};
use crate::model::leaderboard::Category;
use crate::model::race::{COUNTDOWN, Entrant, MAX_RUNNERS, RACE_LENGTH, Race, Rematch, Room};
use crate::model::runner::Runner;
use crate::model::time::{Millis, SECOND, earliest, next_tick};
use crate::service::Subscription;
use crate::service::race::{self, lobby};
use crate::text::ExitSummary;
use crate::tui::components::table::{self, TableColumn, TableRow, VisibleRows};
use crate::tui::components::{BoardPane, race_command, race_panel, race_title};
use crate::tui::layout::{PanelWidth, below};
use crate::tui::target::MouseTarget;

const KEYS: KeyHints = &[
    KeyHint::enter(Message::KeyReady),
    hint::COPY_COMMAND,
    hint::MENU,
    hint::QUIT,
];
const CLOSED_KEYS: KeyHints = &[hint::MENU, hint::QUIT];
const COLUMNS: &[TableColumn] = &[
    TableColumn::TEXT.at_least(16),
    TableColumn::TEXT.styled(StyleRole::Good),
];
/// The race's own screen opens this long before the start, so that the first key waits for nothing.
const OPEN_RACE_EARLY: Millis = SECOND / 2;
const RETRY_INTERVAL: Millis = SECOND;

struct LobbyScreen {
    race: Race,
    /// Dropping it gives up the player's place.
    _subscription: Subscription,
    runners: Vec<Runner>,
    /// The command that brings a friend here.
    invitation: String,
    /// Whether this is a room whose countdown has not begun.
    is_waiting_in_room: bool,
    /// Whether the player has lost their place because the server is about to restart.
    is_closed: bool,
    board: BoardPane,
    /// When the next screen may be opened again, if the last try failed.
    retry_at: Timestamp,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    room: Option<Room>,
    rematch: Option<Rematch>,
) -> Result<impl Screen, RequestError> {
    let (race, subscription) = lobby::enter(&session, room, rematch).await?;
    Ok(LobbyScreen {
        race,
        _subscription: subscription,
        runners: Vec::new(),
        invitation: String::new(),
        is_waiting_in_room: false,
        is_closed: false,
        board: BoardPane::default(),
        retry_at: Timestamp::default(),
    })
}

impl Screen for LobbyScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if key != Key::Enter || self.race.starts_at.is_some() || self.is_closed {
            return None;
        }
        let session = cx.session().clone();
        let id = self.race.id;
        Some(Action::run(async move {
            lobby::toggle_ready(&session, id).await?;
            Ok(Action::Stay)
        }))
    }

    fn update(&mut self, cx: &mut Context) {
        race::catch_up(cx.viewer(), &mut self.race, &mut self.runners);
        let is_counting_down = self
            .race
            .starts_at
            .is_some_and(|at| at - cx.now() <= COUNTDOWN);
        let has_place = self.race.entrant(cx.player()).is_some();
        self.is_closed = !has_place && cx.session().services().is_draining();
        self.is_waiting_in_room = self.race.room.is_some() && !is_counting_down;
        self.board.fit(
            cx.surface(),
            &Board::empty(Mode::Classic),
            PanelWidth::ForRivals,
        );
    }

    fn view(&self, frame: &mut Frame) {
        let until_start = self.race.starts_at.map(|start| start - frame.now());
        if self.is_closed {
            let area = frame.page(Labels::new(race_title(&self.race), CLOSED_KEYS));
            frame.paragraph(area, StyleRole::Plain, Message::ErrorDraining);
        } else if self.is_waiting_in_room {
            self.view_room(frame, until_start);
        } else {
            self.view_countdown(frame, until_start.unwrap_or(0).max(1));
        }
    }

    fn text_to_copy(&self) -> Option<&str> {
        self.is_waiting_in_room.then_some(&self.invitation)
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let clock = self.race.starts_at.and_then(|start| next_tick(start, now));
        let still_to_come = |at: &Timestamp| now < *at;
        earliest([
            clock,
            self.race_opens_at().filter(still_to_come),
            Some(self.retry_at).filter(still_to_come),
        ])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(Category::Race);
        self.invitation = cx.connect().public_to(&race_command(&self.race));
    }

    fn redirect(&mut self, cx: &Context) -> Option<Route> {
        if self.is_closed || cx.now() < self.retry_at {
            return None;
        }
        let route = if self.race.entrant(cx.player()).is_none() {
            // A server that was cut off for a while finds its players' places given up.
            Route::lobby(self.race.room.clone())
        } else if self.race_opens_at()? <= cx.now() {
            Route::Race(Box::new(self.race.clone()))
        } else {
            return None;
        };
        self.retry_at = cx.now() + RETRY_INTERVAL;
        Some(route)
    }

    fn is_game(&self) -> bool {
        true
    }

    fn needs_attention(&mut self, cx: &Context) -> bool {
        race::catch_up(cx.viewer(), &mut self.race, &mut self.runners);
        self.is_racing(cx.now())
    }

    fn is_racing(&self, _: Timestamp) -> bool {
        self.race.starts_at.is_some() && !self.is_closed
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let summary = ExitSummary::new(Message::FarewellBeforeStart);
        Some(summary.returning_by(race_command(&self.race)))
    }
}

impl LobbyScreen {
    fn race_opens_at(&self) -> Option<Timestamp> {
        Some(self.race.starts_at? - OPEN_RACE_EARLY)
    }

    fn view_countdown(&self, frame: &mut Frame, until_start: Millis) {
        let is_settled = until_start <= COUNTDOWN;
        let mut runners = self.runners.clone();
        if is_settled && self.race.has_house_bot() {
            runners.push(Runner::house_bot(&self.race));
        }
        runners.sort_by_key(Runner::sort_key);

        let labels = Labels::new(race_title(&self.race), race_panel::KEYS);
        race_panel::view_countdown(frame, &self.board, labels, until_start);
        race_panel::view(
            frame,
            &self.board,
            &runners,
            frame.info().player,
            RACE_LENGTH,
        );
        if !is_settled && runners.len() == 1 {
            frame.notice(StyleRole::Plain, Message::LobbyLooking);
        }
    }

    fn view_room(&self, frame: &mut Frame, until_start: Option<Millis>) {
        let area = frame.page(Labels::new(race_title(&self.race), KEYS));
        frame.add_target(area, MouseTarget::TextToCopy);
        let rest = frame.paragraph(area, StyleRole::Faint, Message::LobbyInvitation);
        let rest = frame.paragraph(rest, StyleRole::Accent, self.invitation.clone());
        let list = below(rest, (area.height > 12).into());
        let entrants = &self.race.entrants;
        frame.text(
            list,
            StyleRole::Faint,
            Message::LobbyRunners
                .with("count", entrants.len())
                .with("limit", MAX_RUNNERS),
        );
        self.view_entrants(frame, below(list, 1));

        let is_ready = self
            .race
            .entrant(frame.info().player)
            .is_some_and(|own| own.ready);
        let next_step = match until_start {
            Some(wait) => Message::LobbyStarting.with("seconds", (wait / SECOND + 1) as u64),
            None if !is_ready => Message::LobbyPressEnter.into(),
            None if entrants.len() < 2 => Message::LobbyWaitingForFriend.into(),
            None => Message::LobbyWaitingForAll.into(),
        };
        frame.notice(StyleRole::Strong, next_step);
    }

    fn view_entrants(&self, frame: &mut Frame, area: Rect) {
        let entrants = &self.race.entrants;
        let player = frame.info().player;
        let visible = VisibleRows {
            rows: entrants
                .iter()
                .map(|entrant| self.entrant_row(entrant))
                .collect(),
            chosen: entrants.iter().position(|entrant| entrant.player == player),
            has_more_above: false,
            has_more_below: false,
        };
        table::view(frame, area, COLUMNS, visible);
    }

    fn entrant_row(&self, entrant: &Entrant) -> TableRow {
        let Some(runner) = self.runners.iter().find(|runner| runner.is(entrant.player)) else {
            return TableRow::Gap;
        };
        let readiness = match entrant.ready {
            true => Message::LobbyReady.into(),
            false => Text::EMPTY,
        };
        TableRow::Cells(vec![Text::from(&runner.name), readiness])
    }
}
