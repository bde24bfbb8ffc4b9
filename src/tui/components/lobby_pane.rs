//! A lobby as its runners and its watchers see it: the format, who is in, and a host's keys.

use ratatui::layout::Rect;

use super::league::LeagueReader;
use super::list::SelectList;
use crate::model::accounts::Name;
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::{
    FormatPart, HostAction, LeagueSpan, MAX_RUNNERS, Race, RaceFormat, Runner,
};
use crate::service::races::lobby;
use crate::term::Key;
use crate::text::table::{Medium, Table, Tone};
use crate::text::{Message, Text, names};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, MouseTarget};
use crate::tui::keys::KeyHint;
use crate::tui::layout::{below, split_at};
use crate::tui::screen::{Action, Question};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::width;

pub(crate) const BEGIN: KeyHint = KeyHint::letter("b", Message::KeyBegin).essential();
pub(crate) const REMOVE: KeyHint = KeyHint::letter("r", Message::KeyRemove);
pub(crate) const LOCK: KeyHint = KeyHint::letter("l", Message::KeyLock);
pub(crate) const UNLOCK: KeyHint = KeyHint::letter("l", Message::KeyUnlock);

/// The parts of the format, each with the key by which a host changes it.
const FORMAT_KEYS: [(FormatPart, char); 3] = [
    (FormatPart::Mode, 'f'),
    (FormatPart::Length, 'i'),
    (FormatPart::Goal, 'g'),
];
/// A key and the space after it.
const KEY_WIDTH: u16 = 2;
const FORMAT_GAP: u16 = 3;
/// A shorter pane has no blank row below the format.
const MIN_HEIGHT_FOR_GAP: u16 = 12;

struct EntrantRow {
    player: PlayerId,
    name: Name,
    is_ready: bool,
    is_host: bool,
    /// The entrant's wins in the series so far.
    wins: u32,
    /// The entrant's rank and points in an event's evening so far.
    standing: Option<(usize, u64)>,
}

pub(crate) struct LobbyPane {
    race: RaceId,
    is_round: bool,
    /// Whether the viewer is the host or an admin.
    may_host: bool,
    /// Each part of the format, and where it is.
    format: Vec<(Text, Rect)>,
    heading: (Text, Rect),
    rows: SelectList<EntrantRow>,
    /// The entrant whom the viewer has chosen. The choice stays with them while others come and go.
    picked: Option<PlayerId>,
    evening: LeagueReader,
}

impl LobbyPane {
    pub fn new(race: &Race) -> LobbyPane {
        LobbyPane {
            race: race.id,
            is_round: false,
            may_host: false,
            format: Vec::new(),
            heading: (Text::EMPTY, Rect::ZERO),
            rows: SelectList::new(Vec::new()).opened_only_by_enter(),
            picked: None,
            evening: LeagueReader::new(LeagueSpan::Evening),
        }
    }

    /// Takes the race's entrants, in the order in which they came, or between rounds in that of the
    /// evening's table. The choice starts at the viewer.
    pub fn update(&mut self, race: &Race, runners: &[Runner], area: Rect, cx: &Context) {
        let Some(room) = race.room_state() else {
            return;
        };
        let host = race.host(cx.now());
        self.is_round = room.round.is_some();
        self.may_host = host == Some(cx.player()) || cx.session().is_admin();
        let is_later_round = room.round.is_some_and(|round| round.number > 1);
        if is_later_round {
            self.evening.update(&room.name, cx);
        }
        let standing_of = |player| {
            let rows = &self.evening.league().filter(|_| is_later_round)?.rows;
            let row = rows.iter().find(|row| row.total.player == player)?;
            Some((row.rank, row.total.points))
        };
        let rows = race
            .entrants
            .iter()
            .zip(runners)
            .map(|(entrant, runner)| EntrantRow {
                player: entrant.player,
                name: runner.name.clone(),
                is_ready: entrant.ready,
                is_host: host == Some(entrant.player),
                wins: room.wins_of(entrant.player),
                standing: standing_of(entrant.player),
            });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| (row.standing.is_none(), row.standing));
        let chosen = self.picked.unwrap_or(cx.player());
        self.rows.replace_items(rows);
        self.rows.choose(|row| row.player == chosen);

        let list = self.place_format(race.format, area, cx);
        let heading = match room.is_locked() {
            true => Message::LobbyRunnersLocked.into(),
            false => Message::LobbyRunners.with("limit", MAX_RUNNERS),
        };
        self.heading = (heading.with("count", race.entrants.len()), list);
        self.rows.place(below(list, 1));
    }

    /// Lays the format out on as few rows as hold it, and returns what is left of the area.
    fn place_format(&mut self, format: RaceFormat, area: Rect, cx: &Context) -> Rect {
        let mut rest = area;
        self.format.clear();
        for text in [
            names::mode(format.mode()).into(),
            names::length(format),
            names::goal(format),
        ] {
            let key_width = if self.may_host { KEY_WIDTH } else { 0 };
            let needed = width(&Text::translate(text.clone(), cx.language())) as u16 + key_width;
            if needed > rest.width {
                rest = below(area, rest.y - area.y + 1);
            }
            self.format.push((
                text,
                Rect {
                    height: 1,
                    width: needed,
                    ..rest
                },
            ));
            rest = split_at(rest, needed + FORMAT_GAP).1;
        }
        below(
            area,
            rest.y - area.y + 1 + u16::from(area.height >= MIN_HEIGHT_FOR_GAP),
        )
    }

    pub fn may_host(&self) -> bool {
        self.may_host
    }

    /// Handles the list's keys and a host's. Anyone else who presses those is told whose they are.
    pub fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let is_pressed = |(_, letter): &(_, char)| key.lowercase() == Key::Char(*letter);
        if let Some((part, _)) = FORMAT_KEYS.into_iter().find(is_pressed) {
            let change = self.act(HostAction::Change(part), cx);
            // An event's format has been announced, so a stray key must not change it.
            return Some(match self.is_round && self.may_host {
                true => {
                    change.if_confirmed(Question::new(Message::AskFormat, Message::AskFormatText))
                }
                false => change,
            });
        }
        match key.lowercase() {
            Key::Char('b') if self.is_round && self.may_host => {
                let question = Question::new(Message::AskBegin, Message::AskBeginEarly);
                Some(self.act(HostAction::Begin, cx).if_confirmed(question))
            }
            Key::Char('b') => Some(
                self.act(HostAction::Begin, cx)
                    .unless_brushed(cx, Message::AskBegin),
            ),
            Key::Char('l') => Some(self.act(HostAction::ToggleLock, cx)),
            Key::Char('r') if self.may_host => self.ask_to_remove(cx),
            _ => {
                let action = self.rows.input(key)?;
                self.picked = self.chosen_player();
                Some(action)
            }
        }
    }

    fn act(&self, action: HostAction, cx: &Context) -> Action {
        let id = self.race;
        Action::call(cx, |session| async move {
            lobby::act_as_host(&session, id, action).await
        })
    }

    fn ask_to_remove(&self, cx: &mut Context) -> Option<Action> {
        let chosen = self.rows.chosen()?;
        if chosen.player == cx.player() {
            cx.warn(Message::LobbyChooseFirst);
            return Some(Action::Stay);
        }
        let removing = self.act(HostAction::Remove(chosen.player), cx);
        let text = Message::AskRemoveText.with("name", &chosen.name);
        Some(removing.if_confirmed(Question::new(Message::AskRemove, text)))
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.rows.chosen()?.player)
    }

    pub fn view(&self, frame: &mut Frame) {
        for ((text, area), (_, key)) in self.format.iter().zip(FORMAT_KEYS) {
            let (key_area, rest) = split_at(*area, if self.may_host { KEY_WIDTH } else { 0 });
            if self.may_host {
                frame.text(key_area, StyleRole::Faint, key.to_string());
                frame.add_target(*area, MouseTarget::Key(Key::Char(key)));
            }
            frame.text(rest, StyleRole::Strong, text.clone());
        }
        frame.text(self.heading.1, StyleRole::Faint, self.heading.0.clone());
        self.rows.view(frame, |rows| self.table(rows));
    }

    fn table(&self, rows: &[EntrantRow]) -> Table {
        let points = |row: &EntrantRow| row.standing.map(|it| Message::Points.with("count", it.1));
        let wins = |row: &EntrantRow| (row.wins > 0).then(|| Message::Wins.with("count", row.wins));
        Table::of(Medium::Screen, rows)
            .rank(|row| row.standing.map(|it| it.0))
            .text("", |row| &row.name)
            .at_least(16)
            .number("", points)
            .text("", |row| row.is_ready.then_some(Message::LobbyReady))
            .tone(Tone::Good)
            .at_least(7)
            .only_if(!self.is_round)
            .text("", |row| row.is_host.then_some(Message::LobbyHost))
            .minor()
            .text("", wins)
            .minor()
            .build()
    }
}
