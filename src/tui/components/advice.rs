//! The coach's view of each move in a position, for hints and puzzles.

use ratatui::layout::{Alignment, Rect};

use crate::game::Direction;
use crate::model::coaching::{Advice, Grade, GradedMove};
use crate::text::{Message, advice, names};
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row, split_at};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::{width, wrap};

/// The advice needs a heading, and a row for each of the four moves.
const MIN_HEIGHT: u16 = 5;
const MOVE_WIDTH: u16 = 9;
const GRADE_WIDTH: u16 = 11;

pub(crate) fn role_of(grade: Grade) -> StyleRole {
    match grade {
        Grade::Best | Grade::Good => StyleRole::Good,
        Grade::Inaccuracy => StyleRole::Plain,
        Grade::Mistake => StyleRole::Accent,
        Grade::Blunder => StyleRole::Bad,
    }
}

/// Names a move, as in `← left`.
pub(crate) fn move_name(frame: &Frame, dir: Direction) -> String {
    format!("{} {}", arrow(dir), frame.translate(names::direction(dir)))
}

/// Draws a hint in the area if there is room. Otherwise it is a notice, whose pages go round from a
/// summary through each move.
pub(crate) fn view_hint(frame: &mut Frame, area: Rect, advice: &Advice, page: usize) {
    let Some(best) = advice.best() else { return };
    if area.height < MIN_HEIGHT {
        let text = match (page % (advice.moves.len() + 1)).checked_sub(1) {
            Some(index) => in_full(frame, &advice.moves[index]),
            None => in_brief(frame, advice),
        };
        return frame.notice(StyleRole::Strong, text);
    }
    let heading = Message::HintBest.with("direction", names::direction(best.dir));
    frame.text(area, StyleRole::Strong, heading);
    let rest = view_moves(frame, below(area, 1), advice);
    view_reasons(frame, rest, advice);
}

/// Draws a row for each move, and returns what is left after a gap below them.
pub(crate) fn view_moves(frame: &mut Frame, area: Rect, advice: &Advice) -> Rect {
    for (index, graded) in (0..).zip(&advice.moves) {
        view_move(frame, row(area, index), graded);
    }
    below(area, advice.moves.len() as u16 + 1)
}

/// Draws as many of the reasons as fit whole, and then what the chances are of.
fn view_reasons(frame: &mut Frame, mut rest: Rect, advice: &Advice) {
    for graded in &advice.moves {
        let Some(reason) = graded.reason else {
            continue;
        };
        let text = frame.translate(advice::reason(reason));
        let (arrow_area, text_area) = split_at(rest, 2);
        let rows = wrap(&text, text_area.width).len() as u16;
        if rows <= rest.height {
            frame.text(arrow_area, role_of(graded.grade), arrow(graded.dir));
            frame.paragraph(text_area, StyleRole::Plain, text);
            rest = below(rest, rows);
        }
    }
    let has_reasons = advice.moves.iter().any(|graded| graded.reason.is_some());
    let rest = below(rest, has_reasons.into());
    let has_chances = advice.best().is_some_and(|best| best.chance.is_some());
    let note = frame.translate(Message::HintScale.with("goal", advice.goal.to_string()));
    if has_chances && wrap(&note, rest.width).len() <= rest.height.into() {
        frame.paragraph(rest, StyleRole::Faint, note);
    }
}

fn view_move(frame: &mut Frame, area: Rect, graded: &GradedMove) {
    let role = role_of(graded.grade);
    let (move_area, rest) = split_at(area, MOVE_WIDTH);
    let (grade_area, chance_area) = split_at(rest, GRADE_WIDTH);
    frame.text(move_area, role, move_name(frame, graded.dir));
    frame.text(grade_area, role, advice::grade(graded.grade));
    if let Some(chance) = graded.chance {
        let text = format!("{}%", advice::percent(chance));
        frame.aligned_text(split_at(chance_area, 4).0, Alignment::Right, role, text);
    }
}

/// Gives a move's grade, its chance and its reason.
fn in_full(frame: &Frame, graded: &GradedMove) -> String {
    let words = [
        Some(arrow(graded.dir).into()),
        Some(frame.translate(advice::grade(graded.grade)).into()),
        (graded.chance).map(|chance| format!("{}%", advice::percent(chance))),
        (graded.reason).map(|reason| frame.translate(advice::reason(reason)).into()),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}

/// Sums advice up as `← best  ↑→ mistake`, on two rows if one is too short.
fn in_brief(frame: &Frame, advice: &Advice) -> String {
    let group = |moves: &[GradedMove]| {
        let arrows: String = moves.iter().map(|graded| arrow(graded.dir)).collect();
        format!(
            "{arrows} {}",
            frame.translate(advice::grade(moves[0].grade))
        )
    };
    let groups: Vec<_> = advice
        .moves
        .chunk_by(|a, b| a.grade == b.grade)
        .map(group)
        .collect();
    let one_row = groups.join("  ");
    if width(&one_row) <= frame.layout().notice.width.into() {
        return one_row;
    }
    let rows: Vec<_> = groups.chunks(2).map(|pair| pair.join("  ")).collect();
    rows.join("\n")
}

pub(crate) fn arrow(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "↑",
        Direction::Down => "↓",
        Direction::Left => "←",
        Direction::Right => "→",
    }
}
