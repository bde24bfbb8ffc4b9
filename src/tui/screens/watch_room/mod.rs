//! Watches a room for as long as anyone likes: before its first runner comes, and from each race to the
//! next. A wide terminal shows more at once, so that it can stand on a projector.

mod between;
mod clock;
mod running;

use ratatui::layout::Size;

use self::between::BetweenRaces;
use self::running::RunningView;
use super::prelude::*;
use crate::model::races::{Race, Room};
use crate::model::time::{SECOND, earliest, next_tick};
use crate::service::races::{self, ghosts, lobby};
use crate::text::ExitSummary;
use crate::tui::components::RaceProgress;
use crate::tui::layout::{PageLayout, Surface};

/// From this size on, a terminal shows several boards or lists side by side.
const MIN_WIDE_SIZE: Size = Size::new(140, 36);
const MAX_WIDE_PAGE: Size = Size::new(240, 70);

/// Returns the layout for a terminal that is wide enough to show more at once.
fn wide_page(surface: Surface) -> Option<PageLayout> {
    let is_wide =
        surface.size.width >= MIN_WIDE_SIZE.width && surface.size.height >= MIN_WIDE_SIZE.height;
    is_wide.then(|| PageLayout::no_larger_than(MAX_WIDE_PAGE, surface))
}

struct WatchRoomScreen {
    room: Room,
    /// The room's latest race that has started.
    race: Option<RaceProgress>,
    lobby: Option<RaceProgress>,
    /// This is `None` unless a race is on.
    running: Option<RunningView>,
    between: BetweenRaces,
    /// Whether the viewer enters the lobby as soon as this race is over.
    joins_next: bool,
    /// Whether there is something to wait for, or the viewer is an admin.
    is_expecting: bool,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    room: Room,
    joins_next: bool,
) -> Result<impl Screen, RequestError> {
    lobby::check_room(session.viewer(), &room)?;
    let mut race = None;
    if let (Some(latest), _) = lobby::races_in(session.viewer(), &room) {
        let subscription = races::watch(&session, latest.id);
        let runners = ghosts::runners_so_far(session.viewer(), &latest).await;
        race = Some(RaceProgress::live(latest, runners, subscription));
    }
    Ok(WatchRoomScreen {
        between: BetweenRaces::new(room.clone()),
        room,
        race,
        lobby: None,
        running: None,
        joins_next,
        is_expecting: false,
    })
}

impl Screen for WatchRoomScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match key.lowercase() {
            Key::Char('e') => Some(Action::Open(Route::League(self.room.clone()))),
            Key::Enter if self.running.is_some() => {
                self.joins_next = !self.joins_next;
                Some(Action::Stay)
            }
            Key::Enter => Some(Action::Open(Route::lobby(self.room.clone()))),
            _ if self.running.is_some() => None,
            _ => self.between.input(key, cx),
        }
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        match &self.running {
            Some(running) => running.leader()?.player(),
            None => self.between.chosen_player(),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.follow_room(cx);
        self.is_expecting = self.lobby.is_some()
            || cx.session().is_admin()
            || races::events::in_room(cx.viewer(), &self.room).is_some();
        let wide = wide_page(cx.surface());
        match self.race.as_mut().filter(|it| !it.race().is_over(cx.now())) {
            Some(on) => {
                let running = self.running.get_or_insert_default();
                running.update(on, wide, cx);
            }
            None => {
                self.running = None;
                self.between
                    .update(self.race.as_ref(), self.lobby.as_ref(), wide, cx);
            }
        }
    }

    fn view(&self, frame: &mut Frame) {
        let title = Message::TitleWatchingRoom.with("room", self.room.to_string());
        let race = self.race.as_ref().map(RaceProgress::race);
        match (&self.running, race) {
            (Some(running), Some(race)) => running.view(frame, title, race, self.joins_next),
            _ => self.between.view(frame, title, race),
        }
    }

    /// Nothing wakes this screen for a lobby that is new, so it looks each second.
    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let race_ends = self.race.as_ref().and_then(|it| it.race().ends_at());
        let counts_to = match self.running {
            Some(_) => race_ends,
            None => self.between.round_starts_at(),
        };
        earliest([
            counts_to.and_then(|end| next_tick(end, now)),
            Some(now + SECOND),
        ])
    }

    fn redirect(&mut self, cx: &Context) -> Option<Route> {
        let is_free = self
            .race
            .as_ref()
            .is_none_or(|it| !lobby::is_holding_room(cx.viewer(), it.race()));
        if !self.joins_next || !is_free {
            return None;
        }
        self.joins_next = false;
        lobby::is_free(cx.session()).then(|| Route::lobby(self.room.clone()))
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let summary = ExitSummary::new(Message::FarewellBeforeStart);
        self.joins_next
            .then(|| summary.returning_by(self.room.command()))
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Room
    }

    /// Nobody presses a projector's keys, however long it waits for an event.
    fn is_showing_game(&self) -> bool {
        self.is_expecting || self.running.is_some()
    }
}

impl WatchRoomScreen {
    /// Brings the race and the lobby up to date, and moves on to the room's next.
    fn follow_room(&mut self, cx: &Context) {
        let (last, lobby) = lobby::races_in(cx.viewer(), &self.room);
        // An event's lobby puts an end to whatever the room was used for before.
        let series_of = |race: &Race| race.room_state().map(|room| room.series);
        let event = lobby.as_ref().filter(|lobby| lobby.round().is_some());
        let last = last.filter(|last| event.is_none_or(|it| series_of(it) == series_of(last)));
        for (place, race) in [(&mut self.race, last), (&mut self.lobby, lobby)] {
            *place = race.map(|race| {
                let known = place.take().filter(|it| it.race().id == race.id);
                let mut followed =
                    known.unwrap_or_else(|| RaceProgress::watched(race, cx.session()));
                followed.catch_up(cx.viewer());
                followed
            });
        }
    }
}
