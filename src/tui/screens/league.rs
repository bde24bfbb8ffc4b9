//! A room's league: its table for the evening, a month or all time.

use ratatui::layout::Rect;

use super::prelude::*;
use crate::game::Direction;
use crate::model::races::{LeagueRow, LeagueSpan, Room};
use crate::service::races::{self, lobby};
use crate::text::table::Medium;
use crate::text::{events, tables};
use crate::tui::components::list::view_tabs;
use crate::tui::components::{LeagueReader, Prompt, PromptText, SelectList, neighbour, open_room};
use crate::tui::layout::{below, row, top};
use crate::tui::widgets::wrap;

const KEYS: KeyHints = &[
    KeyHint::several("←→", Message::KeySpan),
    keys::CHOOSE,
    keys::PROFILE,
    keys::BACK,
    keys::QUIT,
];
/// Above the table are the tabs and its days.
const ROWS_ABOVE_TABLE: u16 = 2;
/// The rule of points is left out if the table would have fewer rows than this.
const MIN_TABLE_ROWS: u16 = 10;

struct LeagueScreen {
    room: Room,
    reader: LeagueReader,
    rows: SelectList<LeagueRow>,
    rule_area: Rect,
}

pub(crate) fn open(room: Room) -> impl Screen {
    LeagueScreen {
        room,
        reader: LeagueReader::new(LeagueSpan::Evening),
        rows: SelectList::headed(Vec::new()).opened_only_by_enter(),
        rule_area: Rect::ZERO,
    }
}

impl Screen for LeagueScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        self.reader = LeagueReader::new(match (key, key.direction()) {
            (Key::ClickTab(index), _) => *LeagueSpan::USUAL.get(index as usize)?,
            (_, Some(side @ (Direction::Left | Direction::Right))) => {
                neighbour(&LeagueSpan::USUAL, self.reader.span(), side)
            }
            _ => return self.rows.input(key),
        });
        Some(Action::Stay)
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.rows.chosen()?.total.player)
    }

    fn update(&mut self, cx: &mut Context) {
        self.reader.update(&self.room, cx);
        let chosen = self.chosen_player().unwrap_or(cx.player());
        let rows = self.reader.league().map(|league| league.rows.clone());
        self.rows.replace_items(rows.unwrap_or_default());
        self.rows.choose(|row| row.total.player == chosen);

        let area = below(cx.page_body(), ROWS_ABOVE_TABLE);
        let rule_rows = wrap(Message::LeagueRule.translate(cx.language()), area.width).len() as u16;
        let table_rows = area
            .height
            .checked_sub(rule_rows + 1)
            .filter(|&rows| rows >= MIN_TABLE_ROWS);
        let table_rows = table_rows.unwrap_or(area.height);
        self.rows.place(top(area, table_rows));
        self.rule_area = below(area, table_rows + 1);
    }

    fn view(&self, frame: &mut Frame) {
        let title = Message::TitleLeague.with("room", self.room.to_string());
        let area = frame.page(Labels::new(title, KEYS));
        let chosen = LeagueSpan::USUAL
            .iter()
            .position(|&it| it == self.reader.span());
        view_tabs(
            frame,
            area,
            &LeagueSpan::USUAL.map(events::span),
            chosen.unwrap_or(0),
        );
        let Some(league) = self.reader.league() else {
            let text = self
                .reader
                .error()
                .map_or(Message::Loading.into(), RequestError::text);
            frame.paragraph(below(area, ROWS_ABOVE_TABLE), StyleRole::Plain, text);
            return;
        };
        if league.days != (None, None) {
            frame.text(row(area, 1), StyleRole::Faint, events::days(league));
        }
        self.rows
            .view(frame, |rows| tables::league(Medium::Screen, rows));
        if !self.rule_area.is_empty() {
            frame.paragraph(self.rule_area, StyleRole::Faint, Message::LeagueRule);
            if league.counts_only_rounds {
                frame.notice(StyleRole::Faint, Message::LeagueOnlyRounds);
            }
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.reader.next_frame(now)
    }
}

const TEXT: PromptText = PromptText {
    title: Message::KeyLeague,
    question: Message::RoomQuestion,
    hint: Message::LeagueHint,
};

/// Asks for a room. It suggests the one that the player has just raced in, or else the next event's.
pub(crate) fn ask_for_room(cx: &Context) -> impl Screen + use<> {
    let next_event = races::events::nearest_first(cx.viewer()).into_iter().next();
    let room = lobby::last_room(cx.session()).or(next_event.map(|event| event.plan.room));
    let open_league = |text: &str, cx: &mut Context| open_room(text, Route::League, cx);
    Prompt::new(&TEXT, open_league).suggesting(room.map_or(String::new(), |it| it.to_string()))
}
