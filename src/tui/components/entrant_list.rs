//! Who is in a room's lobby, for its runners and for those who watch.

use ratatui::layout::Rect;

use super::list::SelectList;
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::race::Race;
use crate::model::race::lobby::MAX_RUNNERS;
use crate::model::runner::Runner;
use crate::term::Key;
use crate::text::table::{Cell, Medium, Table, Tone};
use crate::text::{Message, Text};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::frame::Frame;
use crate::tui::layout::below;
use crate::tui::theme::StyleRole;

pub(crate) struct EntrantRow {
    pub player: PlayerId,
    pub name: Name,
    is_ready: bool,
    is_host: bool,
    /// In the series so far.
    wins: u32,
}

pub(crate) struct EntrantList {
    rows: SelectList<EntrantRow>,
    heading: Text,
    area: Rect,
}

impl EntrantList {
    pub fn new() -> EntrantList {
        EntrantList {
            rows: SelectList::new(Vec::new()).opened_only_by_enter(),
            heading: Text::EMPTY,
            area: Rect::ZERO,
        }
    }

    /// `runners` are the race's entrants, in order. The choice starts at the viewer, and then stays
    /// with its player while others come and go.
    pub fn update(&mut self, race: &Race, runners: &[Runner], area: Rect, cx: &Context) {
        let host = race.host(cx.now());
        let room = race.room_state();
        let rows = race
            .entrants
            .iter()
            .zip(runners)
            .map(|(entrant, runner)| EntrantRow {
                player: entrant.player,
                name: runner.name.clone(),
                is_ready: entrant.ready,
                is_host: host == Some(entrant.player),
                wins: room.map_or(0, |room| room.wins_of(entrant.player)),
            });
        let chosen = self.chosen().map_or(cx.player(), |row| row.player);
        self.rows.replace_items(rows.collect());
        self.rows.choose(|row| row.player == chosen);
        self.rows.place(below(area, 1));
        self.area = area;

        let heading = match room {
            Some(room) if room.is_locked() => Message::LobbyRunnersLocked.into(),
            _ => Message::LobbyRunners.with("limit", MAX_RUNNERS),
        };
        self.heading = heading.with("count", race.entrants.len());
    }

    pub fn input(&mut self, key: Key) -> Option<Action> {
        self.rows.input(key)
    }

    pub fn choose_row(&mut self, index: usize) {
        self.rows.choose_row(index);
    }

    pub fn chosen(&self) -> Option<&EntrantRow> {
        self.rows.chosen()
    }

    pub fn view(&self, frame: &mut Frame) {
        frame.text(self.area, StyleRole::Faint, self.heading.clone());
        let wins = |row: &EntrantRow| (row.wins > 0).then(|| Message::Wins.with("count", row.wins));
        self.rows.view(frame, |rows| {
            Table::of(Medium::Screen, rows)
                .text("", |row| &row.name)
                .at_least(16)
                .text("", |row| {
                    Cell::optional(row.is_ready.then_some(Message::LobbyReady))
                })
                .tone(Tone::Good)
                .at_least(7)
                .text("", |row| {
                    Cell::optional(row.is_host.then_some(Message::LobbyHost))
                })
                .minor()
                .text("", |row| Cell::optional(wins(row)))
                .minor()
                .build()
        });
    }
}
