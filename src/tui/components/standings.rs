//! The result of a race, as a page.

use ratatui::layout::Rect;

use super::list::{ListColumns, ListRow};
use super::race_progress::RaceProgress;
use super::selection::Selection;
use crate::model::id::PlayerId;
use crate::model::name::MAX_WIDTH;
use crate::model::runner::{Runner, RunnerRole, place_of};
use crate::text::format::{count, number, ordinal};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{below, row, top};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::fit;

/// A shorter page leaves out the command that runs the race again.
const MIN_HEIGHT_FOR_COMMAND: u16 = 12;
const COMMAND_ROWS: u16 = 3;
/// The place and the score, on either side of a name.
const COLUMNS_BESIDE_NAME: u16 = 12;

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

    pub fn view(&self, frame: &mut Frame, labels: Labels) {
        let area = frame.page(labels);
        frame.text(area, StyleRole::Accent, self.verdict(frame.info().player));
        if self.has_tie() {
            frame.text(
                row(area, 1),
                StyleRole::Faint,
                "A tie goes to whoever got there first.",
            );
        }
        let rest = below(area, 2);
        if area.height < MIN_HEIGHT_FOR_COMMAND {
            self.view_table(frame, rest);
            return;
        }
        let rows = self.view_table(frame, top(rest, rest.height - COMMAND_ROWS));
        let invitation = "Anyone can run the same tiles against these ghosts:";
        let rest = frame.paragraph(below(rest, rows + 1), StyleRole::Faint, invitation);
        frame.paragraph(rest, StyleRole::Plain, &self.challenge_command);
    }

    fn verdict(&self, player: PlayerId) -> String {
        let Some(winner) = self
            .runners
            .first()
            .filter(|winner| winner.game.score() > 0)
        else {
            return "Nobody scored.".to_owned();
        };
        match place_of(player, &self.runners) {
            Some(1) => "You win!".to_owned(),
            Some(place) => format!("You came {} of {}.", ordinal(place), self.runners.len()),
            None => format!("{} wins.", winner.name),
        }
    }

    fn has_tie(&self) -> bool {
        let is_tie = |[a, b]: &[Runner; 2]| a.game.score() == b.game.score() && a.game.score() > 0;
        self.runners.array_windows().any(is_tie)
    }

    /// Returns how many rows it took. The viewer's own is always among them.
    fn view_table(&self, frame: &mut Frame, area: Rect) -> u16 {
        let area = top(area, self.runners.len() as u16);
        let player = frame.info().player;
        let mut selection = Selection::default();
        selection.choose(
            self.runners
                .iter()
                .position(|runner| runner.is(player))
                .unwrap_or(0),
        );
        selection.scroll(self.runners.len(), area.height);

        let name_width = area
            .width
            .saturating_sub(COLUMNS_BESIDE_NAME + 2)
            .min(MAX_WIDTH as u16);
        let columns = ListColumns::new(area, name_width + COLUMNS_BESIDE_NAME);
        let placed: Vec<_> = (1..).zip(&self.runners).collect();
        let describe = |&(place, runner): &(usize, &Runner)| list_row(place, runner, name_width);
        frame.render_widget(
            columns.table(&placed, &selection, describe, frame.theme()),
            area,
        );
        area.height
    }
}

fn list_row(place: usize, runner: &Runner, name_width: u16) -> ListRow {
    let name = fit(runner.name.as_str(), name_width.into());
    let score = number(runner.game.score());
    let tile = runner.game.board().max_tile();
    let moves = count(runner.game.moves().into(), "move");
    let note = if matches!(runner.role, RunnerRole::Challenger(_)) {
        " · challenger"
    } else {
        ""
    };
    ListRow::new(
        format!("{place:>2} {name} {score:>7}"),
        format!(" tile {tile:<5}{moves}{note}"),
    )
}
