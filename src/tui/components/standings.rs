//! The result of a race, as a page.

use ratatui::layout::Rect;

use super::race_progress::RaceProgress;
use super::selection::Selection;
use super::table::{self, TableColumn, TableRow, VisibleRows};
use crate::model::id::PlayerId;
use crate::model::leaderboard::Placing;
use crate::model::runner::{Runner, RunnerRole, place_of};
use crate::text::{Message, Text, names};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{below, row, top};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;

/// A shorter page leaves out the command that runs the race again.
const MIN_HEIGHT_FOR_COMMAND: u16 = 12;
const COMMAND_ROWS: u16 = 3;
const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER,
    TableColumn::TEXT.headed(Message::LabelPlayer),
    TableColumn::NUMBER.headed(Message::LabelScore),
    TableColumn::NUMBER.headed(Message::LabelTile).minor(),
    TableColumn::NUMBER.headed(Message::LabelMoves).minor(),
    TableColumn::TEXT.minor(),
];

pub(crate) struct Standings {
    /// The winner is first.
    runners: Vec<Runner>,
    challenge_command: String,
}

impl Standings {
    pub fn new(progress: &RaceProgress, cx: &Context) -> Standings {
        let challenge_command = cx.connect().public_to(&progress.challenge_command());
        Standings {
            runners: progress.final_results(),
            challenge_command,
        }
    }

    pub fn challenge_command(&self) -> &str {
        &self.challenge_command
    }

    pub fn view(&self, frame: &mut Frame, labels: Labels) {
        let area = frame.page(labels);
        frame.text(area, StyleRole::Accent, self.verdict(frame.info().player));
        if self.has_tie() {
            frame.text(row(area, 1), StyleRole::Faint, Message::StandingsTie);
        }
        let rest = below(area, 2);
        if area.height < MIN_HEIGHT_FOR_COMMAND {
            self.view_table(frame, rest);
            return;
        }
        let rows = self.view_table(frame, top(rest, rest.height - COMMAND_ROWS));
        let rest = below(rest, rows + 1);
        let rest = frame.paragraph(rest, StyleRole::Faint, Message::StandingsInvitation);
        frame.add_target(top(rest, 2), MouseTarget::TextToCopy);
        frame.paragraph(rest, StyleRole::Plain, self.challenge_command.clone());
    }

    fn verdict(&self, player: PlayerId) -> Text {
        let winner = self.runners.first();
        let Some(winner) = winner.filter(|winner| winner.game.score() > 0) else {
            return Message::StandingsNobody.into();
        };
        let total = self.runners.len();
        match place_of(player, &self.runners) {
            Some(1) => Message::StandingsWon.into(),
            Some(rank) => {
                let place = names::with_placing(Message::PlaceOf, Placing { rank, total });
                Message::StandingsPlace.with("place", place)
            }
            None => Message::StandingsWinner.with("name", names::runner(winner)),
        }
    }

    fn has_tie(&self) -> bool {
        let is_tie = |[a, b]: &[Runner; 2]| a.game.score() == b.game.score() && a.game.score() > 0;
        self.runners.array_windows().any(is_tie)
    }

    /// Returns how many rows it took. The viewer's own is always among them.
    fn view_table(&self, frame: &mut Frame, area: Rect) -> u16 {
        let player = frame.info().player;
        let own = self.runners.iter().position(|runner| runner.is(player));
        let mut selection = Selection::default();
        selection.choose(own.unwrap_or(0));
        selection.scroll(self.runners.len(), area.height - 1);
        let range = selection.visible(self.runners.len());
        let to_row = |index: usize| table_row(index + 1, &self.runners[index]);
        let visible = VisibleRows {
            rows: range.clone().map(to_row).collect(),
            chosen: own.map(|own| own - range.start),
            has_more_above: range.start > 0,
            has_more_below: range.end < self.runners.len(),
        };
        table::view(frame, area, COLUMNS, visible);
        range.len() as u16 + 1
    }
}

fn table_row(place: usize, runner: &Runner) -> TableRow {
    let note = match runner.role {
        RunnerRole::Challenger(_) => Message::StandingsChallenger.into(),
        _ => Text::EMPTY,
    };
    TableRow::Cells(vec![
        place.into(),
        names::runner(runner),
        runner.game.score().into(),
        runner.game.board().max_tile().to_string().into(),
        runner.game.moves().into(),
        note,
    ])
}
