//! The coach's hints and reviews.

use ratatui::layout::Rect;

use super::format::number;
use super::frame::{below, line, split};
use super::stage::BoardLayout;
use super::{Scene, StyleRole};
use crate::game::Direction;
use crate::model::advice::{Advice, Review};

fn arrow(dir: Direction) -> char {
    match dir {
        Direction::Up => '↑',
        Direction::Down => '↓',
        Direction::Left => '←',
        Direction::Right => '→',
    }
}

/// The share of moves that were the coach's own choice, as a percentage.
pub(crate) fn agreement(review: &Review) -> u32 {
    100 * review.agreed / (review.values.len() as u32).max(1)
}

impl Scene {
    /// In the panel if there is room, and as a notice otherwise.
    pub fn advice(&mut self, area: Rect, advice: &Advice) {
        let Some(best) = advice.best() else { return };
        if area.height < 5 {
            let moves: Vec<_> =
                advice.moves.iter().map(|rated| format!("{} {:.0}", arrow(rated.dir), rated.value)).collect();
            return self.notice(StyleRole::Accent, &moves.join(" "));
        }
        self.text(area, StyleRole::Accent, format!("Best move: {}", best.dir.name()));
        for (index, rated) in (1..).zip(&advice.moves) {
            let (label, rest) = split(line(area, index), 9);
            let (bar, value) = split(rest, rest.width.saturating_sub(6));
            let tone = if index == 1 { StyleRole::Good } else { StyleRole::Plain };
            self.text(label, tone, format!("{} {}", arrow(rated.dir), rated.dir.name()));
            self.bar(bar, tone, rated.value.round() as u64, 100);
            self.text(value, tone, format!("{:>6.1}", rated.value));
        }
        self.paragraph(
            below(area, 6),
            StyleRole::Faint,
            "How the position stands after each move: 0 is lost.",
        );
    }

    /// The notes beside a board, which shows the position of the chosen mistake.
    pub fn review(&mut self, stage: &BoardLayout, review: &Review, chosen: usize) {
        let agreed = format!("{}% were the coach's move", agreement(review));
        let mistake = |index: usize| {
            let mistake = review.mistakes.get(index)?;
            let number = number(u64::from(mistake.position.moves()) + 1);
            Some((number, mistake.played.dir, mistake.better.dir, mistake.cost()))
        };
        match mistake(chosen) {
            Some((number, played, better, _)) => {
                self.notice(
                    StyleRole::Accent,
                    &format!("Move {number} was {}. Better: {}.", played.name(), better.name()),
                );
            }
            None => self.notice(StyleRole::Good, "The coach has nothing to add."),
        }
        let panel = match *stage {
            BoardLayout::Panel(panel) => panel,
            BoardLayout::Strip(strip) => return self.text(strip, StyleRole::Strong, agreed),
        };
        self.text(panel, StyleRole::Faint, "HOW THE POSITION STOOD, 0 TO 100");
        let chart = Rect { height: panel.height.saturating_sub(11).clamp(2, 10), ..below(panel, 1) };
        // Each column shows the lowest point of its moves, so that no crisis is averaged away.
        let (moves, columns) = (review.values.len(), usize::from(chart.width));
        let low = |column: usize| {
            let first = column * moves / columns;
            review.values.get(first..((column + 1) * moves / columns).max(first + 1))?.iter().copied().min()
        };
        self.chart(chart, StyleRole::Good, (0..columns).map(low));
        let rest = below(panel, chart.height + 1);
        let mut marks = vec![' '; columns];
        for (mark, mistake) in ('1'..).zip(&review.mistakes).collect::<Vec<_>>().into_iter().rev() {
            marks[(mistake.position.moves() - review.skipped) as usize * columns / moves.max(1)] = mark;
        }
        self.text(rest, StyleRole::Accent, String::from_iter(marks));
        let (first, last) = (u64::from(review.skipped), u64::from(review.skipped) + moves as u64);
        self.text(
            below(rest, 1),
            StyleRole::Faint,
            format!("Of moves {} to {},", number(first + 1), number(last)),
        );
        self.text(below(rest, 2), StyleRole::Strong, agreed);
        let rest = below(rest, if rest.height > 7 { 4 } else { 3 });
        self.text(rest, StyleRole::Faint, "    MOVE  PLAYED  BETTER  DROP");
        for (index, (number, played, better, cost)) in (0..).map_while(mistake).enumerate() {
            let text =
                format!("{} {number:>6}  {:<8}{:<7}{cost:>5.1}", index + 1, played.name(), better.name());
            self.text(
                line(rest, index as u16 + 1),
                if index == chosen { StyleRole::Badge } else { StyleRole::Plain },
                text,
            );
        }
    }
}
