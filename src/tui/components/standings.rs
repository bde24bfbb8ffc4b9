//! A race's final standings.

use ratatui::layout::Rect;

use super::list::SelectList;
use super::race_panel::RaceProgress;
use crate::model::id::PlayerId;
use crate::model::races::schedule::ROUND_BREAK;
use crate::model::races::{
    Race, RaceKind, RaceVerdict, RatingChange, Round, Standing, points, standings,
};
use crate::model::site::WebPath;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::term::Key;
use crate::text::format::{rating, signed};
use crate::text::table::{ColumnKind, Medium, Table};
use crate::text::tables::{self, new_rating};
use crate::text::{Message, Text, race, site};
use crate::tui::context::Context;
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row, top};
use crate::tui::route::Route;
use crate::tui::screen::Action;
use crate::tui::theme::StyleRole;

/// A shorter page has one line of notes, and no link.
const MIN_HEIGHT_FOR_LINK: u16 = 12;
/// The link takes a row, and a gap above it.
const LINK_ROWS: u16 = 2;

const MIN_WIDTH_FOR_NOTES: u16 = 70;
/// After a round, its standings are shown for this long.
pub(crate) const STANDINGS_BETWEEN_ROUNDS: Millis = 10 * SECOND;

pub(crate) struct Standings {
    rows: SelectList<Standing>,
    verdict: RaceVerdict,
    /// The change of the viewer's rating.
    rating_change: Option<RatingChange>,
    has_tie: bool,
    /// The command that runs the race as a challenge, or `None` while there is nobody to run
    /// against.
    challenge_command: Option<String>,
    /// The race's web page.
    link: Option<String>,
    area: Rect,
    link_area: Rect,
}

/// The default is empty. Call [`Standings::update`] before the first view.
impl Default for Standings {
    fn default() -> Standings {
        Standings {
            rows: SelectList::headed(Vec::new()).opened_only_by_enter(),
            verdict: RaceVerdict::Pending,
            rating_change: None,
            has_tie: false,
            challenge_command: None,
            link: None,
            area: Rect::ZERO,
            link_area: Rect::ZERO,
        }
    }
}

impl Standings {
    /// Reads the standings again. The choice stays on the viewer's own row until the race is
    /// settled.
    pub fn update(&mut self, progress: &RaceProgress, area: Rect, cx: &Context) {
        let race = progress.race();
        let mut rows = progress.standings();
        // A room's standings can stay on a projector for long, so a ban must take its name off them.
        let is_banned = |player| race.room().is_some() && cx.viewer().check_player(player).is_err();
        rows.retain(|row| race.outcome.is_none() || !row.runner.player().is_some_and(is_banned));
        let was_pending = matches!(self.verdict, RaceVerdict::Pending);
        self.verdict = standings::verdict(race, &rows, Some(cx.player()));
        self.rating_change = race
            .result_of(cx.player())
            .and_then(|own| own.rating_change);
        self.has_tie = has_tie(&rows);
        let has_ghosts = race.outcome.is_some() && rows.iter().any(|row| row.score > 0);
        self.challenge_command =
            has_ghosts.then(|| cx.connect().public_to(&progress.challenge_command()));
        self.link = race
            .outcome
            .and_then(|_| cx.link_to(WebPath::Race(race.id)));
        let (table_area, link_area) = lay_out(area, race, rows.len());
        self.area = area;
        self.link_area = link_area;
        self.rows.replace_items(rows);
        if was_pending {
            self.rows.choose(|row| row.runner.is(cx.player()));
        }
        self.rows.place(table_area);
    }

    pub fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if key.lowercase() != Key::Char('c') {
            return self.rows.input(key);
        }
        let Some(command) = &self.challenge_command else {
            cx.inform(Message::StandingsNothingToShare);
            return Some(Action::Stay);
        };
        let text = match &self.link {
            Some(link) => format!("{command}\n{link}"),
            None => command.clone(),
        };
        cx.copy(&text);
        Some(Action::Open(Route::ShareRace(text)))
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        self.rows.chosen()?.runner.player()
    }

    pub fn view(&self, frame: &mut Frame, race: &Race) {
        let area = self.area;
        frame.text(area, StyleRole::Accent, race::headline(&self.verdict));
        let mut notes = Vec::new();
        if let Some(change) = self.rating_change {
            let texts = [describe_change(change), new_rating(change)];
            notes.push((StyleRole::Strong, frame.first_that_fits(area.width, texts)));
        }
        if let Some(reason) = race::reason(&self.verdict) {
            let texts = [reason, Message::ReasonShort.into()];
            notes.push((StyleRole::Plain, frame.first_that_fits(area.width, texts)));
        } else if self.has_tie && (notes.is_empty() || area.height >= MIN_HEIGHT_FOR_LINK) {
            notes.push((StyleRole::Faint, Message::StandingsTie.into()));
        }
        for (line, (role, text)) in (1..).zip(notes) {
            frame.text(row(area, line), role, text);
        }
        self.rows.view(frame, |rows| {
            table_of(race, rows, area.width < MIN_WIDTH_FOR_NOTES)
        });
        if let Some(link) = self.link.as_ref().filter(|_| !self.link_area.is_empty()) {
            let text = frame.whole_link(self.link_area.width, site::results_link, link);
            frame.text(self.link_area, StyleRole::Faint, text);
        }
    }
}

/// Returns the areas of the table and of the link. They leave room for the notes that may come.
fn lay_out(page: Rect, race: &Race, runners: usize) -> (Rect, Rect) {
    if page.height < MIN_HEIGHT_FOR_LINK {
        return (below(page, 2), Rect::ZERO);
    }
    let rest = below(page, 2 + u16::from(race.kind == RaceKind::Rated));
    let table_rows = (runners as u16 + 1).min(rest.height - LINK_ROWS);
    (top(rest, table_rows), below(rest, table_rows + 1))
}

fn has_tie(rows: &[Standing]) -> bool {
    let is_tie = |[a, b]: &[Standing; 2]| {
        let is_by_score = a.goal_ms.is_none() && a.score > 0;
        is_by_score && a.score == b.score && a.runner.has_resigned() == b.runner.has_resigned()
    };
    rows.array_windows().any(is_tie)
}

fn describe_change(change: RatingChange) -> Text {
    let text = Message::StandingsRating.with("before", points(change.before).to_string());
    text.with("after", rating(change.after))
        .with("change", signed(change.points()))
}

/// Describes the table. Where a note may not fit, a resignation takes the place of its time or its score,
/// which would look out of order.
fn table_of(race: &Race, rows: &[Standing], is_narrow: bool) -> Table {
    let mut table = tables::standings(Medium::Screen, race, rows);
    let resigned = Text::from(Message::StandingsResigned);
    let first_figure = table
        .columns
        .iter()
        .position(|it| it.kind == ColumnKind::Number);
    for (index, column) in table.columns.iter_mut().enumerate().filter(|_| is_narrow) {
        for (cell, row) in column.cells.iter_mut().zip(rows) {
            if Some(index) == first_figure && row.runner.has_resigned() {
                *cell = resigned.clone().into();
            } else if column.heading == Text::EMPTY && cell.text() == resigned {
                *cell = Text::EMPTY.into();
            }
        }
    }
    table
}

/// Whether the standings of the round before this one have had their time, so that its lobby is shown.
pub(crate) fn is_past_standings(next: Round, now: Timestamp) -> bool {
    next.starts_at - ROUND_BREAK + STANDINGS_BETWEEN_ROUNDS <= now
}
