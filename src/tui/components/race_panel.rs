//! What goes with the board in a race: the clock, the runner's score and place, and the rivals.

use ratatui::layout::Alignment;

use super::board_pane::BoardPane;
use super::figures::view_figure;
use super::rivals;
use crate::game::Game;
use crate::model::leaderboard::Placing;
use crate::model::race::format::RaceFormat;
use crate::model::runner::Runner;
use crate::model::time::{Millis, SECOND, countdown_seconds};
use crate::text::format::countdown;
use crate::text::{Message, names};
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{InfoArea, below, row, split_at};
use crate::tui::popup;
use crate::tui::theme::StyleRole;

const FIGURE_WIDTH: u16 = 9;
/// The figures, and the gap below them.
const ROWS_ABOVE_RIVALS: u16 = 3;
/// The clock stands out for this long before the end.
const LAST_SECONDS: Millis = 10 * SECOND;

/// Draws the header, the footer and an empty board with the countdown on it.
pub(crate) fn view_countdown(
    frame: &mut Frame,
    pane: &BoardPane,
    labels: Labels,
    format: RaceFormat,
    until_start: Millis,
) {
    pane.view(frame, labels, &Game::empty(format.mode));
    let title = Message::CountdownTitle.with("seconds", countdown_seconds(until_start));
    let rules = Message::CountdownText.with("minutes", format.minutes());
    popup::view(frame, title, rules, &[]);
}

/// The best runner who is still running, and so the one to watch.
pub(crate) fn leader_to_watch(runners: &[Runner]) -> Option<usize> {
    runners.iter().position(Runner::is_running)
}

/// `runners` has the leader first. `focus` is the index of the one whose board is in `pane`.
pub(crate) fn view(
    frame: &mut Frame,
    pane: &BoardPane,
    runners: &[Runner],
    focus: usize,
    time_left: Millis,
) {
    let score = runners.get(focus).map_or(0, |runner| runner.game.score());
    let placing = Placing {
        rank: focus + 1,
        total: runners.len(),
    };
    let place = names::with_placing(Message::PlaceOf, placing);
    let clock_role = if time_left <= LAST_SECONDS {
        StyleRole::Accent
    } else {
        StyleRole::Strong
    };
    match pane.info_area() {
        InfoArea::Panel(panel) => {
            let (time_area, rest) = split_at(panel, FIGURE_WIDTH);
            let (score_area, place_area) = split_at(rest, FIGURE_WIDTH);
            frame.text(time_area, StyleRole::Faint, Message::LabelTime);
            frame.text(row(time_area, 1), clock_role, countdown(time_left));
            view_figure(frame, score_area, Message::LabelScore, score);
            view_figure(frame, place_area, Message::LabelPlace, place);
            rivals::view(
                frame,
                below(panel, ROWS_ABOVE_RIVALS),
                pane.grid(),
                runners,
                focus,
            );
        }
        InfoArea::Strip(strip) => {
            let (time_area, rest) = split_at(strip, 5);
            let own = format!("{} · {}", frame.translate(score), frame.translate(place));
            let with_best_rival = match runners.get(usize::from(focus == 0)) {
                Some(best) => {
                    let rival = Message::StripRival.with("score", best.game.score());
                    format!("{own} · {}", frame.translate(rival))
                }
                None => own.clone(),
            };
            let text = frame.first_that_fits(rest.width, [with_best_rival.into(), own.into()]);
            frame.text(time_area, clock_role, countdown(time_left));
            frame.aligned_text(rest, Alignment::Right, StyleRole::Strong, text);
        }
    }
}
