//! What goes with the board in a race: the clock, the runner's score and place, and the rivals.

use ratatui::layout::{Alignment, Position, Rect, Size};

use super::board;
use super::board_pane::BoardPane;
use super::headline::view_statistic;
use crate::game::{Game, Mode};
use crate::model::id::PlayerId;
use crate::model::runner::{Runner, place_of};
use crate::model::time::{Millis, SECOND};
use crate::text::format::{countdown, number, ordinal};
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{Grid, InfoArea, below, row, split_at};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{Card, KeyHints, fit};

pub(crate) const KEYS: KeyHints = &[
    ("←↑↓→", "move"),
    ("m", "menu"),
    ("?", "help"),
    ("q", "quit"),
];

/// The room for one rival: a name, a score, a small board, and a gap below.
const RIVAL_SIZE: Size = Size::new(16, 7);
const RIVAL_GAP: u16 = 2;
const STATISTIC_WIDTH: u16 = 9;
/// The clock stands out for this long before the end.
const LAST_SECONDS: Millis = 10 * SECOND;
/// A strip that has this much room beside the clock also shows the best rival's score.
const MIN_WIDTH_FOR_RIVAL: u16 = 30;

/// Draws the header, the footer and an empty board with the countdown on it.
pub(crate) fn view_countdown(
    frame: &mut Frame,
    pane: &BoardPane,
    labels: Labels,
    until_start: Millis,
) {
    pane.view(frame, labels, &Game::empty(Mode::Classic));
    let title = format!("Starting in {}", (until_start + SECOND - 1) / SECOND);
    frame.popup(Card::new(
        title,
        [
            "Three minutes.",
            "The same tiles for all.",
            "Highest score wins.",
        ],
    ));
}

/// `runners` has the leader first. `player` is the one whose board is large.
pub(crate) fn view(
    frame: &mut Frame,
    info: InfoArea,
    runners: &[Runner],
    player: PlayerId,
    time_left: Millis,
) {
    let own = runners.iter().find(|runner| runner.is(player));
    let score = number(own.map_or(0, |own| own.game.score()));
    let place = format!(
        "{} of {}",
        ordinal(place_of(player, runners).unwrap_or(1)),
        runners.len()
    );
    let rivals: Vec<_> = (1..)
        .zip(runners)
        .filter(|(_, runner)| !runner.is(player))
        .collect();
    let clock_role = if time_left <= LAST_SECONDS {
        StyleRole::Accent
    } else {
        StyleRole::Strong
    };
    match info {
        InfoArea::Panel(panel) => {
            let (time_area, rest) = split_at(panel, STATISTIC_WIDTH);
            let (score_area, place_area) = split_at(rest, STATISTIC_WIDTH);
            frame.text(time_area, StyleRole::Faint, "TIME");
            frame.text(row(time_area, 1), clock_role, countdown(time_left));
            view_statistic(frame, score_area, "SCORE", score);
            view_statistic(frame, place_area, "PLACE", place);
            view_rivals(frame, below(panel, 3), &rivals);
        }
        InfoArea::Strip(strip) => {
            let (time_area, rest) = split_at(strip, 5);
            let mut text = format!("{score} · {place}");
            if let Some((_, best)) = rivals.first()
                && rest.width >= MIN_WIDTH_FOR_RIVAL
            {
                text += &format!(" · rival {}", number(best.game.score()));
            }
            frame.text(time_area, clock_role, countdown(time_left));
            frame.aligned_text(rest, Alignment::Right, StyleRole::Strong, text);
        }
    }
}

/// The leaders get a board each. If not all fit, the room of the last board lists the rest.
fn view_rivals(frame: &mut Frame, area: Rect, rivals: &[(usize, &Runner)]) {
    let across = ((area.width + RIVAL_GAP) / (RIVAL_SIZE.width + RIVAL_GAP)).max(1);
    let down = ((area.height + 1) / RIVAL_SIZE.height).max(1);
    let area_of = |index: usize| {
        let x = area.x + index as u16 % across * (RIVAL_SIZE.width + RIVAL_GAP);
        let y = area.y + index as u16 / across * RIVAL_SIZE.height;
        Rect::from((Position::new(x, y), RIVAL_SIZE)).intersection(area)
    };
    let room = usize::from(across * down);
    let boards = if rivals.len() > room {
        room - 1
    } else {
        rivals.len()
    };
    let (leaders, others) = rivals.split_at(boards);
    for (index, &(place, runner)) in leaders.iter().enumerate() {
        view_rival(frame, area_of(index), place, runner);
    }
    for (index, (place, runner)) in (0..).zip(others) {
        let text = format!(
            "{place} {} {:>6}",
            fit(runner.name.as_str(), 7),
            number(runner.game.score())
        );
        frame.text(row(area_of(boards), index), StyleRole::Plain, text);
    }
}

fn view_rival(frame: &mut Frame, area: Rect, place: usize, runner: &Runner) {
    let (name_area, place_area) = split_at(area, area.width.saturating_sub(4));
    frame.text(
        name_area,
        StyleRole::Plain,
        fit(runner.name.as_str(), name_area.width.into()),
    );
    frame.aligned_text(
        place_area,
        Alignment::Right,
        StyleRole::Faint,
        ordinal(place),
    );
    let score = number(runner.game.score());
    if runner.blocked {
        frame.text(row(area, 1), StyleRole::Faint, score + " blocked");
    } else {
        frame.text(row(area, 1), StyleRole::Strong, score);
    }
    board::view(
        frame,
        below(area, 2).as_position(),
        Grid::SMALLEST,
        &runner.game,
        None,
    );
}
