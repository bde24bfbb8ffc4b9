//! Watches a room: its lobby, the leader of its race, the standings, and then its next race.

use super::prelude::*;
use crate::game::Board;
use crate::model::races::{Race, Room, Runner};
use crate::model::time::{SECOND, next_tick};
use crate::service::Subscription;
use crate::service::play::watch;
use crate::service::races::{self, ghosts, lobby};
use crate::text::{ExitSummary, names};
use crate::tui::components::{
    BoardPane, EntrantList, RaceProgress, Standings, race_command, race_panel,
};
use crate::tui::frame::Priority;
use crate::tui::layout::PanelWidth;

const JOIN: KeyHint = KeyHint::enter(Message::KeyJoin);
const JOIN_NEXT: KeyHint = KeyHint::enter(Message::KeyJoinNext);
const ONLY_WATCH: KeyHint = KeyHint::enter(Message::KeyOnlyWatch);
const KEYS: KeyHints = &[JOIN_NEXT, keys::PROFILE, keys::MENU, keys::BACK, keys::QUIT];
const JOINING_KEYS: KeyHints = &[
    ONLY_WATCH,
    keys::PROFILE,
    keys::MENU,
    keys::BACK,
    keys::QUIT,
];
const OPEN_KEYS: KeyHints = &[JOIN, keys::PROFILE, keys::MENU, keys::BACK, keys::QUIT];

enum RoomView {
    Lobby(EntrantList),
    /// The runners whom the viewer may see, with the leader first.
    Running(Vec<Runner>),
    Over(Box<Standings>),
}

struct WatchRoomScreen {
    room: Room,
    progress: RaceProgress,
    _subscription: Subscription,
    board: BoardPane,
    shown: RoomView,
    waiting_for_rematch: usize,
    /// Whether the viewer enters the lobby as soon as this race is over.
    joins_next: bool,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    room: Room,
    joins_next: bool,
) -> Result<impl Screen, RequestError> {
    let race = lobby::latest_in(session.viewer(), &room)
        .ok_or(RequestError::refused(Message::ErrorUnknownRoom))?;
    let subscription = races::watch(&session, race.id);
    let runners = ghosts::runners_so_far(session.viewer(), &race).await;
    Ok(WatchRoomScreen {
        room,
        progress: RaceProgress::new(race, runners, Vec::new()),
        _subscription: subscription,
        board: BoardPane::default(),
        shown: RoomView::Running(Vec::new()),
        waiting_for_rematch: 0,
        joins_next,
    })
}

impl Screen for WatchRoomScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match &mut self.shown {
            RoomView::Running(_) if key == Key::Enter => {
                self.joins_next = !self.joins_next;
                Some(Action::Stay)
            }
            RoomView::Running(_) => None,
            _ if key == Key::Enter => Some(Action::Open(Route::lobby(self.room.clone()))),
            RoomView::Lobby(entrants) => entrants.input(key),
            RoomView::Over(standings) => standings.input(key, cx),
        }
    }

    fn choose_row(&mut self, index: usize) {
        match &mut self.shown {
            RoomView::Lobby(entrants) => entrants.choose_row(index),
            RoomView::Over(standings) => standings.choose_row(index),
            RoomView::Running(_) => {}
        }
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        match &self.shown {
            RoomView::Lobby(entrants) => Some(entrants.chosen()?.player),
            RoomView::Running(runners) => {
                runners.get(race_panel::leader_to_watch(runners)?)?.player()
            }
            RoomView::Over(standings) => standings.chosen_player(),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.go_on_to_next_race(cx);
        self.progress.catch_up(cx.viewer());
        if self.race().is_over(cx.now()) {
            self.update_standings(cx);
        } else if !self.race().is_gathering() {
            self.update_race(cx);
        } else {
            self.update_lobby(cx);
        }
    }

    fn view(&self, frame: &mut Frame) {
        let labels = Labels::new(self.title(), OPEN_KEYS);
        match &self.shown {
            RoomView::Lobby(entrants) => {
                frame.page(labels);
                entrants.view(frame);
                frame.notice(StyleRole::Plain, Message::WatchLobby);
            }
            RoomView::Running(runners) => self.view_race(frame, runners),
            RoomView::Over(standings) => {
                standings.view(frame, labels, self.race());
                if self.waiting_for_rematch > 0 {
                    let text = Message::WatchRematch.with("count", self.waiting_for_rematch);
                    frame.notice(StyleRole::Good, text);
                }
            }
        }
    }

    /// Once its lobby has been deleted, nothing wakes this screen for the room's next.
    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let tick = self.race().ends_at().and_then(|end| next_tick(end, now));
        Some(tick.unwrap_or(now + SECOND))
    }

    fn redirect(&mut self, cx: &Context) -> Option<Route> {
        if !self.joins_next || !self.race().is_over(cx.now()) {
            return None;
        }
        self.joins_next = false;
        lobby::is_free(cx.session()).then(|| Route::lobby(self.room.clone()))
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let summary = ExitSummary::new(Message::FarewellBeforeStart);
        self.joins_next
            .then(|| summary.returning_by(race_command(self.race())))
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Room
    }

    fn is_showing_game(&self) -> bool {
        matches!(self.shown, RoomView::Running(_))
    }
}

impl WatchRoomScreen {
    fn race(&self) -> &Race {
        self.progress.race()
    }

    fn title(&self) -> Text {
        Message::TitleWatchingRoom.with("room", self.room.to_string())
    }

    /// Switches to the room's next race. The standings stay until that has a start.
    fn go_on_to_next_race(&mut self, cx: &Context) {
        let is_deleted = self.race().entrants.is_empty();
        if !is_deleted && !self.race().is_over(cx.now()) {
            return;
        }
        let next = lobby::next_after(cx.viewer(), self.race());
        if let Some(next) = next.filter(|next| is_deleted || next.starts_at.is_some()) {
            self._subscription = races::watch(cx.session(), next.id);
            self.progress = RaceProgress::new(next, Vec::new(), Vec::new());
        }
    }

    fn update_lobby(&mut self, cx: &Context) {
        if !matches!(self.shown, RoomView::Lobby(_)) {
            self.shown = RoomView::Lobby(EntrantList::new());
        }
        if let RoomView::Lobby(entrants) = &mut self.shown {
            let runners = self.progress.entrants();
            entrants.update(self.progress.race(), runners, cx.page_body(), cx);
        }
    }

    fn update_race(&mut self, cx: &Context) {
        let runners = self
            .progress
            .runners_after(0, |runner| watch::may_see(cx.viewer(), runner));
        let leader = runners.get(race_panel::leader_to_watch(&runners).unwrap_or(0));
        let board = leader.map_or(Board::empty(self.race().format().mode), |leader| {
            *leader.game.board()
        });
        self.board.fit(cx.surface(), &board, PanelWidth::ForRivals);
        self.shown = RoomView::Running(runners);
    }

    fn update_standings(&mut self, cx: &Context) {
        if !matches!(self.shown, RoomView::Over(_)) {
            self.shown = RoomView::Over(Box::new(Standings::new()));
        }
        if let RoomView::Over(standings) = &mut self.shown {
            standings.update(&self.progress, cx);
        }
        let next = lobby::next_after(cx.viewer(), self.race());
        self.waiting_for_rematch = next.map_or(0, |next| next.entrants.len());
    }

    fn view_race(&self, frame: &mut Frame, runners: &[Runner]) {
        let keys = if self.joins_next { JOINING_KEYS } else { KEYS };
        let labels = Labels::new(self.title(), keys);
        let elapsed = frame.now() - self.race().starts_at.unwrap_or_default();
        let focus = race_panel::leader_to_watch(runners).unwrap_or(0);
        let Some(leader) = runners.get(focus) else {
            let area = frame.page(labels);
            frame.paragraph(area, StyleRole::Plain, Message::WatchAllPrivate);
            return;
        };
        if elapsed < 0 {
            race_panel::view_countdown(frame, &self.board, labels, self.race().format(), -elapsed);
        } else {
            self.board.view(frame, labels, &leader.game);
        }
        let name = names::runner(leader.role, &leader.name);
        let texts = match self.joins_next {
            false if self.race().was_cut => {
                [Message::ReasonOutage, Message::ReasonShort].map(Text::from)
            }
            true => [Message::WatchJoinsNext, Message::WatchJoinsNextShort].map(Text::from),
            false => [Message::WatchLeader.with("name", name.clone()), name],
        };
        frame.announce_fitting(Priority::Screen, StyleRole::Plain, texts);
        race_panel::view(
            frame,
            &self.board,
            runners,
            focus,
            self.race().format().length - elapsed.max(0),
        );
    }
}
