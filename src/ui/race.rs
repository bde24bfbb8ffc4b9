//! A race's lobby, its track and its standings.

use ratatui::layout::{Alignment, Position, Rect, Size};

use super::board::{Grid, Motion};
use super::format::{clock, count, fit, number, ordinal};
use super::frame::{Card, Frame, below, line, split};
use super::list::{Item, Selection};
use super::stage::BoardLayout;
use super::{Scene, StyleRole};
use crate::game::{Board, Game, Mode, Seed};
use crate::model::id::PlayerId;
use crate::model::race::{MAX_RUNNERS, Race};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::{Millis, SECOND, Timestamp};

const MINIATURE: Grid = Grid::new(4, 1, 0, 0);
/// The room for one rival: a name, a score, a miniature board, and the gaps to the next.
const BAY: Size = Size::new(18, 7);
const LAST_SECONDS: Millis = 10 * SECOND;

/// The runner's place among the lanes, from 1.
pub(crate) fn place_of(player: PlayerId, runners: &[Runner]) -> Option<usize> {
    let own = runners.iter().find(|runner| runner.is(player))?;
    Some(1 + runners.iter().filter(|runner| runner.sort_key() < own.sort_key()).count())
}

impl Scene {
    /// An empty board, with the countdown on it.
    pub fn starting_line(
        &mut self,
        frame: &Frame,
        until_start: Millis,
        now: Timestamp,
    ) -> Option<BoardLayout> {
        let empty = Game::from_board(Mode::Classic, Seed::from([0; 32]), Board::empty(Mode::Classic)).ok()?;
        let stage = self.stage(frame, &empty, &Motion::default(), now)?;
        let title = format!("Starting in {}", (until_start + SECOND - 1) / SECOND);
        self.card(&Card::new(title, ["Three minutes.", "The same tiles for all.", "Highest score wins."]));
        Some(stage)
    }

    pub fn lobby(&mut self, area: Rect, race: &Race, runners: &[Runner], player: PlayerId, invitation: &str) {
        let area = self.paragraph(area, StyleRole::Faint, "Send your friends this command:");
        let area = below(self.paragraph(area, StyleRole::Accent, invitation), 1);
        self.text(area, StyleRole::Faint, format!("RUNNERS · {} of {MAX_RUNNERS}", race.entrants.len()));
        for (index, entrant) in (1..).zip(&race.entrants) {
            let Some(runner) = runners.iter().find(|runner| runner.is(entrant.player)) else { continue };
            let (name, state) = split(line(area, index), 18.min(area.width - 9));
            self.text(
                name,
                if entrant.player == player { StyleRole::Strong } else { StyleRole::Plain },
                runner.name.to_string(),
            );
            let (tone, word) =
                if entrant.ready { (StyleRole::Good, "● ready") } else { (StyleRole::Faint, "not ready") };
            self.text(state, tone, word);
        }
        let next = match race.entrant(player).is_some_and(|own| own.ready) {
            false => "Press Enter when you are ready.",
            true if race.entrants.len() < 2 => "Waiting for a friend to join.",
            true => "It starts when everyone is ready.",
        };
        self.notice(StyleRole::Strong, next);
    }

    /// The clock, the runner's score and place, and the rivals' boards.
    pub fn track(&mut self, stage: &BoardLayout, runners: &[Runner], player: PlayerId, left: Millis) {
        let score = number(runners.iter().find(|runner| runner.is(player)).map_or(0, |own| own.game.score()));
        let place = format!("{} of {}", ordinal(place_of(player, runners).unwrap_or(1)), runners.len());
        let (time, urgency) = (
            clock(left + SECOND - 1),
            if left <= LAST_SECONDS { StyleRole::Accent } else { StyleRole::Strong },
        );
        let panel = match *stage {
            BoardLayout::Panel(panel) => panel,
            BoardLayout::Strip(strip) => {
                let (left, right) = split(strip, 5);
                self.text(left, urgency, time);
                let leader = runners
                    .iter()
                    .filter(|runner| !runner.is(player))
                    .map(|runner| runner.game.score())
                    .max();
                let rival =
                    leader.filter(|_| right.width >= 30).map(|score| format!(" · rival {}", number(score)));
                return self.aligned(
                    right,
                    Alignment::Right,
                    StyleRole::Strong,
                    format!("{score} · {place}{}", rival.unwrap_or_default()),
                );
            }
        };
        let (first, rest) = split(panel, 9);
        let (second, third) = split(rest, 9);
        self.text(first, StyleRole::Faint, "TIME");
        self.text(line(first, 1), urgency, time);
        self.figure(second, "SCORE", score);
        self.figure(third, "PLACE", place);
        let mut ranked: Vec<_> = runners.iter().collect();
        ranked.sort_by_key(|runner| runner.sort_key());
        self.rivals(
            below(panel, 3),
            &(1..).zip(ranked).filter(|(_, runner)| !runner.is(player)).collect::<Vec<_>>(),
        );
    }

    /// The leaders get a board each. If not all fit, the last bay lists the rest.
    fn rivals(&mut self, area: Rect, rivals: &[(usize, &Runner)]) {
        let across = ((area.width + 2) / BAY.width).max(1);
        let bays = usize::from(across * ((area.height + 1) / BAY.height).max(1));
        let bay = |index: usize| {
            let (x, y) =
                (area.x + index as u16 % across * BAY.width, area.y + index as u16 / across * BAY.height);
            Rect::new(x, y, BAY.width - 2, BAY.height).intersection(area)
        };
        let boards = if rivals.len() > bays { bays - 1 } else { rivals.len() };
        for (index, (place, runner)) in rivals.iter().enumerate() {
            let (score, tone) = (
                number(runner.game.score()),
                if runner.blocked { StyleRole::Faint } else { StyleRole::Strong },
            );
            if index < boards {
                let bay = bay(index);
                let (name, place_at) = split(bay, bay.width - 4);
                self.text(name, StyleRole::Plain, fit(runner.name.as_str(), name.width.into()));
                self.aligned(place_at, Alignment::Right, StyleRole::Faint, ordinal(*place));
                self.text(line(bay, 1), tone, score + if runner.blocked { " blocked" } else { "" });
                self.still_board(Position::new(bay.x, bay.y + 2), MINIATURE, runner.game.board(), None);
            } else {
                let text = format!("{place} {} {score:>6}", fit(runner.name.as_str(), 7));
                self.text(line(bay(boards), (index - boards) as u16), StyleRole::Plain, text);
            }
        }
    }

    /// `lanes` are in order of place.
    pub fn standings(&mut self, area: Rect, runners: &[Runner], player: PlayerId, challenge: &str) {
        let verdict = match place_of(player, runners) {
            _ if runners.iter().all(|runner| runner.game.score() == 0) => "Nobody scored.".to_owned(),
            Some(1) => "You win!".to_owned(),
            Some(place) => format!("You came {} of {}.", ordinal(place), runners.len()),
            None => runners.first().map_or(String::new(), |winner| format!("{} wins.", winner.name)),
        };
        if runners
            .windows(2)
            .any(|pair| pair[0].game.score() == pair[1].game.score() && pair[0].game.score() > 0)
        {
            self.text(line(area, 1), StyleRole::Faint, "A tie goes to whoever got there first.");
        }
        self.text(area, StyleRole::Accent, verdict);
        let roomy = area.height >= 12;
        let height = (runners.len() as u16).min(area.height - if roomy { 5 } else { 2 });
        let name_width = usize::from(area.width.saturating_sub(14).min(16));
        let mut cursor = Selection::at(runners.iter().position(|runner| runner.is(player)).unwrap_or(0));
        self.list(
            Rect { height, ..below(area, 2) },
            &mut cursor,
            runners.len(),
            name_width as u16 + 12,
            |index| {
                let Runner { name, game, role, .. } = &runners[index];
                let late = if matches!(role, RunnerRole::Challenger(_)) { " · challenger" } else { "" };
                Item {
                    label: format!(
                        "{:>2} {} {:>7}",
                        index + 1,
                        fit(name.as_str(), name_width),
                        number(game.score())
                    ),
                    detail: format!(
                        " tile {:<5}{}{late}",
                        game.board().max_tile(),
                        count(game.moves().into(), "move")
                    ),
                }
            },
        );
        if roomy {
            let rest = self.paragraph(
                below(area, height + 3),
                StyleRole::Faint,
                "Anyone can run the same tiles against these ghosts:",
            );
            self.paragraph(rest, StyleRole::Plain, challenge);
        }
    }
}
