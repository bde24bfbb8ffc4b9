//! Asks which room to race friends in, and waits there for the race to start.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::model::accounts::Name;
use crate::model::races::{EntryWish, Race, Room, Runner};
use crate::model::rankings::Category;
use crate::model::time::{Millis, SECOND, countdown_seconds, earliest, next_tick};
use crate::service::Subscription;
use crate::service::races::{self, lobby};
use crate::text::{ExitSummary, events, names};
use crate::tui::components::lobby_pane::{BEGIN, LOCK, REMOVE, UNLOCK};
use crate::tui::components::{LobbyPane, Prompt, PromptText, open_room, race_command, race_title};
use crate::tui::frame::{MouseTarget, Priority};
use crate::tui::layout::{below, top};
use crate::tui::widgets::wrap;

const READY: KeyHint = KeyHint::enter(Message::KeyReady);
const LEAVE: KeyHint = KeyHint::new("Esc", Key::Escape, Message::KeyLeave);
/// A round has no readiness, and so has these keys without the first.
const KEYS: KeyHints = &[
    READY,
    LEAVE,
    keys::COPY_COMMAND,
    keys::LEAGUE,
    keys::PROFILE,
    keys::MENU,
    keys::QUIT,
];
const HOST_KEYS: KeyHints = &[
    READY,
    BEGIN,
    REMOVE,
    LOCK,
    LEAVE,
    keys::COPY,
    keys::LEAGUE,
    keys::MENU,
    keys::QUIT,
];
const LOCKED_HOST_KEYS: KeyHints = &[
    READY,
    BEGIN,
    REMOVE,
    UNLOCK,
    LEAVE,
    keys::COPY,
    keys::LEAGUE,
    keys::MENU,
    keys::QUIT,
];
const LEFT_OUT_KEYS: KeyHints = &[
    KeyHint::enter(Message::KeyWatch),
    LEAVE,
    keys::MENU,
    keys::QUIT,
];
const DISPLACED_KEYS: KeyHints = &[
    KeyHint::enter(Message::KeyJoin),
    LEAVE,
    keys::MENU,
    keys::QUIT,
];
const CLOSED_KEYS: KeyHints = &[LEAVE, keys::MENU, keys::QUIT];
const SHORT_PAGE: u16 = 12;
const RETRY_INTERVAL: Millis = SECOND;

/// How the player stands with the room.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Admittance {
    Entered,
    /// The host began while the player was not ready.
    LeftOut,
    Removed,
    /// An admin has hidden the room.
    Hidden,
    /// The player's server is about to restart.
    Draining,
    /// The player has gone to another race in another terminal, or their server lost their place.
    Displaced,
    /// The race that left the player out has ended.
    EntersAgain,
}

struct LobbyScreen {
    room: Room,
    race: Race,
    /// Dropping this gives up the player's place.
    _subscription: Subscription,
    runners: Vec<Runner>,
    pane: LobbyPane,
    /// Whether the player asked for another format than the lobby's.
    is_format_refused: bool,
    /// When the room's next event is, if this race is not one of its rounds.
    next_event: Option<Text>,
    /// The command that brings a friend here.
    invitation: String,
    admittance: Admittance,
    /// The runners of the last race whom a rematch waits for.
    missing: Text,
    /// When the next screen may be opened again, if the last try failed.
    retry_at: Timestamp,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    room: Room,
    wish: EntryWish,
) -> Result<impl Screen, RequestError> {
    let (race, subscription) = lobby::enter(&session, room.clone(), wish).await?;
    Ok(LobbyScreen {
        pane: LobbyPane::new(&race),
        is_format_refused: matches!(wish, EntryWish::Format(it) if it != race.format),
        next_event: None,
        room,
        race,
        _subscription: subscription,
        runners: Vec::new(),
        invitation: String::new(),
        admittance: Admittance::Entered,
        missing: Text::EMPTY,
        retry_at: Timestamp::default(),
    })
}

impl Screen for LobbyScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        match (self.admittance, key.lowercase()) {
            (_, Key::Escape) => Some(Action::Open(cx.own_game())),
            (Admittance::LeftOut, Key::Enter) => {
                Some(Action::Open(Route::WatchUntilLobby(self.room.clone())))
            }
            (Admittance::Displaced, Key::Enter) => {
                Some(Action::Open(Route::lobby(self.room.clone())))
            }
            (Admittance::Entered, Key::Enter) if self.race.round().is_none() => {
                Some(self.toggle_ready(cx))
            }
            (_, Key::Char('e')) => Some(Action::Open(Route::League(self.room.clone()))),
            (Admittance::Entered, _) => self.pane.input(key, cx),
            _ => None,
        }
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        self.pane.chosen_player()
    }

    fn update(&mut self, cx: &mut Context) {
        let (format, round) = (self.race.format, self.race.round());
        self.catch_up(cx);
        if round.is_some() && self.race.round().is_none() {
            cx.warn(Message::LobbyEventGone);
        }
        if format != self.race.format && !self.pane.may_host() {
            cx.inform(Message::LobbyFormatChanged.with("format", names::format(self.race.format)));
        }
        let event =
            races::events::in_room(cx.viewer(), &self.room).filter(|_| self.race.round().is_none());
        let settings = cx.session().services().settings();
        self.next_event = event.map(|event| events::when(&event, settings.zone(), cx.now()));
        self.missing = missing_runners(&self.race, cx);
        let page = cx.page_body();
        let mut list = page;
        if self.shows_invitation(page) {
            let instruction = self.instruction().translate(cx.language());
            let lines =
                wrap(instruction, page.width).len() + wrap(&self.invitation, page.width).len();
            list = below(page, lines as u16 + u16::from(page.height > SHORT_PAGE));
        }
        if let Some(note) = self.event_note(page) {
            list = below(
                list,
                wrap(&note.translate(cx.language()), page.width).len() as u16 + 1,
            );
        }
        self.pane.update(&self.race, &self.runners, list, cx);
    }

    fn view(&self, frame: &mut Frame) {
        let (keys, text) = match self.admittance {
            Admittance::Entered | Admittance::EntersAgain => return self.view_room(frame),
            Admittance::LeftOut => (LEFT_OUT_KEYS, Message::LobbyLeftOut),
            Admittance::Displaced => (DISPLACED_KEYS, Message::LobbyDisplaced),
            Admittance::Removed => (CLOSED_KEYS, Message::ErrorRemovedFromRoom),
            Admittance::Hidden => (CLOSED_KEYS, Message::ErrorRoomHidden),
            Admittance::Draining => (CLOSED_KEYS, Message::ErrorDraining),
        };
        let area = frame.page(Labels::new(race_title(&self.race), keys));
        frame.paragraph(area, StyleRole::Plain, text);
    }

    fn text_to_copy(&self) -> Option<&str> {
        (self.admittance == Admittance::Entered).then_some(&self.invitation)
    }

    /// Once others are there, the keys matter more than the invitation.
    fn is_for_copying(&self) -> bool {
        self.race.entrants.len() < 2
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let room = self.race.room_state()?;
        let if_to_come = |at: Option<Timestamp>| at.filter(|&at| now < at);
        earliest([
            room.rematch_at.and_then(|at| next_tick(at, now)),
            room.round.and_then(|round| next_tick(round.starts_at, now)),
            if_to_come(Some(room.host_due_by)),
            if_to_come(self.race.ends_at()),
            if_to_come(Some(self.retry_at)),
        ])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(Category::Race);
        self.invitation = cx.connect().public_to(&race_command(&self.race));
        if self.is_format_refused {
            cx.warn(Message::LobbyFormatKept);
        }
    }

    fn redirect(&mut self, cx: &Context) -> Option<Route> {
        let route = match self.admittance {
            _ if cx.now() < self.retry_at => return None,
            Admittance::EntersAgain => Route::lobby(self.room.clone()),
            Admittance::Entered if !self.race.is_gathering() => Route::Race(self.race.id),
            _ => return None,
        };
        self.retry_at = cx.now() + RETRY_INTERVAL;
        Some(route)
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Race
    }

    /// A runner who waits for a round has nothing to press.
    fn is_showing_game(&self) -> bool {
        self.race.round().is_some() && self.admittance == Admittance::Entered
    }

    fn needs_attention(&mut self, cx: &Context) -> bool {
        self.catch_up(cx);
        self.is_racing(cx.now()) || self.admittance == Admittance::EntersAgain
    }

    fn is_racing(&self, _: Timestamp) -> bool {
        !self.race.is_gathering() && self.admittance == Admittance::Entered
    }

    fn exit_summary(&self, _: &Context) -> Option<ExitSummary> {
        let summary = ExitSummary::new(Message::FarewellBeforeStart);
        Some(summary.returning_by(race_command(&self.race)))
    }
}

impl LobbyScreen {
    fn catch_up(&mut self, cx: &Context) {
        races::catch_up(cx.viewer(), &mut self.race, &mut self.runners);
        let room = self.race.room_state();
        self.admittance = if self.race.entrant(cx.player()).is_some() {
            Admittance::Entered
        } else if lobby::is_hidden(cx.viewer(), &self.room) {
            Admittance::Hidden
        } else if room.is_some_and(|room| room.removed.contains(&cx.player())) {
            Admittance::Removed
        } else if cx.session().services().is_draining() {
            Admittance::Draining
        } else if self.race.is_gathering()
            || self.admittance == Admittance::Displaced
            || !lobby::is_free(cx.session())
        {
            Admittance::Displaced
        } else if !self.race.is_over(cx.now()) {
            Admittance::LeftOut
        } else {
            Admittance::EntersAgain
        };
    }

    fn toggle_ready(&self, cx: &Context) -> Action {
        let id = self.race.id;
        Action::call(cx, |session| async move {
            lobby::toggle_ready(&session, id).await
        })
    }

    fn view_room(&self, frame: &mut Frame) {
        let is_locked = self.race.room_state().is_some_and(|room| room.is_locked());
        let keys = match (self.pane.may_host(), is_locked) {
            (true, true) => LOCKED_HOST_KEYS,
            (true, false) => HOST_KEYS,
            (false, _) => KEYS,
        };
        let round = self.race.round();
        let keys = &keys[usize::from(round.is_some())..];
        let area = frame.page(Labels::new(race_title(&self.race), keys));
        let mut rest = area;
        if self.shows_invitation(area) {
            rest = self.view_invitation(frame, area);
        }
        if let Some(note) = self.event_note(area) {
            frame.paragraph(below(rest, 1), StyleRole::Faint, note);
        }
        self.pane.view(frame);
        match round.filter(|_| self.race.is_gathering()) {
            Some(round) => {
                let texts = events::round_starts(Message::RoundStarts, round, frame.now());
                frame.announce_fitting(Priority::Screen, StyleRole::Strong, texts);
            }
            None => frame.notice(
                StyleRole::Strong,
                self.next_step(frame.info().player, frame.now()),
            ),
        }
    }

    /// Says when the room's next event is, if the page has room for that.
    fn event_note(&self, page: Rect) -> Option<Text> {
        let when = self
            .next_event
            .clone()
            .filter(|_| page.height > SHORT_PAGE)?;
        Some(Message::EventNext.with("when", when))
    }

    /// Whether the invitation is shown. On a short page, the list takes its room once someone has
    /// come. Between rounds the list is the evening's table, and always does.
    fn shows_invitation(&self, page: Rect) -> bool {
        let is_first = self.race.round().is_none_or(|round| round.number == 1);
        is_first && (page.height > SHORT_PAGE || self.race.entrants.len() < 2)
    }

    fn instruction(&self) -> Message {
        match self.race.room_state().is_some_and(|room| room.is_locked()) {
            true => Message::LobbyInvitationLocked,
            false => Message::LobbyInvitation,
        }
    }

    /// Draws the invitation, and returns what is left of the area.
    fn view_invitation(&self, frame: &mut Frame, area: Rect) -> Rect {
        let rest = frame.paragraph(area, StyleRole::Faint, self.instruction());
        let rest = frame.paragraph(rest, StyleRole::Accent, self.invitation.clone());
        frame.add_target(top(area, rest.y - area.y), MouseTarget::TextToCopy);
        rest
    }

    fn next_step(&self, player: PlayerId, now: Timestamp) -> Text {
        let entrants = &self.race.entrants;
        let ready = entrants.iter().filter(|entrant| entrant.ready).count();
        let is_ready = self.race.entrant(player).is_some_and(|own| own.ready);
        let of_all = |message: Message| message.with("count", ready).with("total", entrants.len());
        let is_host = self.pane.may_host();
        let waiting = |message: Message| message.with("names", self.missing.clone());
        match self.race.room_state().and_then(|room| room.rematch_at) {
            _ if !self.race.is_gathering() => Message::LobbyOpening.into(),
            Some(at) => {
                waiting(Message::LobbyStarting).with("seconds", countdown_seconds(at - now))
            }
            None if !is_ready => Message::LobbyPressEnter.into(),
            None if ready < entrants.len() && is_host && ready > 1 => {
                of_all(Message::LobbyHostMayBegin)
            }
            None if ready < entrants.len() => of_all(Message::LobbyWaitingForAll),
            None if self.missing == Text::EMPTY => Message::LobbyWaitingForFriend.into(),
            None if is_host && ready > 1 => waiting(Message::LobbyHostMayBeginWithout),
            None => waiting(Message::LobbyWaitingFor),
        }
    }
}

/// Names the first missing runner, and counts the rest.
fn missing_runners(race: &Race, cx: &Context) -> Text {
    let missing = race.missing_runners();
    let name = |player| cx.viewer().name_of(player);
    match missing[..] {
        [] => Text::EMPTY,
        [only] => Text::from(&name(only)),
        [first, ..] => Message::NameAndMore
            .with("name", &name(first))
            .with("count", missing.len() - 1),
    }
}

const TEXT: PromptText = PromptText {
    title: Message::TitleRaceFriends,
    question: Message::RoomQuestion,
    hint: Message::RoomHint,
};

/// Asks for a room. It suggests the one that the player has just raced in, or else a new one.
pub(crate) fn ask_for_room(cx: &Context) -> impl Screen + use<> {
    let suggestion = match lobby::last_room(cx.session()) {
        Some(room) => room.to_string(),
        // The digits make it unlikely that strangers are offered the same room.
        None => Name::generated(rand::random(), 1).to_string(),
    };
    let enter = |text: &str, cx: &mut Context| open_room(text, Route::lobby, cx);
    Prompt::new(&TEXT, enter).suggesting(suggestion)
}
