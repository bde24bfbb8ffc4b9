//! A race's lobby, its track and its standings.

use ratatui::layout::{Alignment, Position, Rect};

use super::board::{Grid, Motion};
use super::format::{clock, count, fit, number, ordinal};
use super::frame::{Card, Frame, below, line, split};
use super::list::{Cursor, Item};
use super::stage::Stage;
use super::{Scene, Tone};
use crate::game::{Board, Game, Mode, Seed};
use crate::model::id::PlayerId;
use crate::model::race::{Lane, MAX_RUNNERS, Race, Role};
use crate::model::time::{Millis, SECOND, Timestamp};

/// Rivals' boards with their numbers, and in colour alone when many must fit.
const MINIATURES: [(Grid, u16); 2] = [(Grid::new(4, 1, 0, 0), 2), (Grid::new(2, 1, 0, 0), 1)];
const LAST_SECONDS: Millis = 10 * SECOND;

/// The runner's place among the lanes, from 1.
pub(crate) fn place_of(player: PlayerId, lanes: &[Lane]) -> Option<usize> {
    let own = lanes.iter().find(|lane| lane.is(player))?;
    Some(1 + lanes.iter().filter(|lane| lane.place() < own.place()).count())
}

impl Scene {
    /// An empty board, with the countdown on it.
    pub fn starting_line(&mut self, frame: &Frame, until_start: Millis, now: Timestamp) -> Option<Stage> {
        let empty = Game::from_board(Mode::Classic, Seed::from([0; 32]), Board::empty(Mode::Classic)).ok()?;
        let stage = self.stage(frame, &empty, &Motion::default(), now)?;
        let title = format!("Starting in {}", (until_start + SECOND - 1) / SECOND);
        self.card(&Card::new(title, ["Three minutes.", "The same tiles for all.", "Highest score wins."]));
        Some(stage)
    }

    pub fn lobby(&mut self, area: Rect, race: &Race, lanes: &[Lane], player: PlayerId, invitation: &str) {
        let area = self.paragraph(area, Tone::Faint, "Send your friends this command:");
        let area = below(self.paragraph(area, Tone::Accent, invitation), 1);
        self.text(area, Tone::Faint, format!("RUNNERS · {} of {MAX_RUNNERS}", race.entrants.len()));
        for (index, entrant) in (1..).zip(&race.entrants) {
            let Some(lane) = lanes.iter().find(|lane| lane.is(entrant.player)) else { continue };
            let (name, state) = split(line(area, index), 18.min(area.width - 9));
            self.text(
                name,
                if entrant.player == player { Tone::Strong } else { Tone::Plain },
                lane.name.to_string(),
            );
            let (tone, word) =
                if entrant.ready { (Tone::Good, "● ready") } else { (Tone::Faint, "not ready") };
            self.text(state, tone, word);
        }
        let next = match race.entrant(player).is_some_and(|own| own.ready) {
            false => "Press Enter when you are ready.",
            true if race.entrants.len() < 2 => "Waiting for a friend to join.",
            true => "It starts when everyone is ready.",
        };
        self.notice(Tone::Strong, next);
    }

    /// The clock, the runner's score and place, and the rivals' boards.
    pub fn track(&mut self, stage: &Stage, lanes: &[Lane], player: PlayerId, left: Millis) {
        let score = number(lanes.iter().find(|lane| lane.is(player)).map_or(0, |own| own.game.score()));
        let place = format!("{} of {}", ordinal(place_of(player, lanes).unwrap_or(1)), lanes.len());
        let (time, urgency) =
            (clock(left + SECOND - 1), if left <= LAST_SECONDS { Tone::Accent } else { Tone::Strong });
        let panel = match *stage {
            Stage::Panel(panel) => panel,
            Stage::Strip(strip) => {
                let (left, right) = split(strip, 5);
                self.text(left, urgency, time);
                return self.aligned(right, Alignment::Right, Tone::Strong, format!("{score} · {place}"));
            }
        };
        let (first, rest) = split(panel, 9);
        let (second, third) = split(rest, 9);
        self.text(first, Tone::Faint, "TIME");
        self.text(line(first, 1), urgency, time);
        self.figure(second, "SCORE", score);
        self.figure(third, "PLACE", place);
        self.rivals(below(panel, 3), &lanes.iter().filter(|lane| !lane.is(player)).collect::<Vec<_>>());
    }

    fn rivals(&mut self, area: Rect, rivals: &[&Lane]) {
        const HEIGHT: u16 = 7;
        let across = |(grid, gap): (Grid, u16)| (area.width + gap) / (4 * grid.tile.width + gap);
        let fitting = MINIATURES
            .into_iter()
            .find(|&size| usize::from(across(size) * ((area.height + 1) / HEIGHT)) >= rivals.len());
        for (index, lane) in (0..).zip(rivals) {
            let (score, tone) =
                (number(lane.game.score()), if lane.blocked { Tone::Faint } else { Tone::Strong });
            let Some(size @ (grid, gap)) = fitting else {
                self.text(line(area, index), tone, format!("{} {score:>7}", fit(lane.name.as_str(), 16)));
                continue;
            };
            let width = 4 * grid.tile.width;
            let (x, y) =
                (area.x + index % across(size) * (width + gap), area.y + index / across(size) * HEIGHT);
            self.text(Rect::new(x, y, width, 1), Tone::Plain, fit(lane.name.as_str(), width.into()));
            let blocked = if lane.blocked && width > 8 { " blocked" } else { "" };
            self.text(Rect::new(x, y + 1, width, 1), tone, format!("{score}{blocked}"));
            self.still_board(Position::new(x, y + 2), grid, lane.game.board(), None);
        }
    }

    /// `lanes` are in order of place.
    pub fn standings(&mut self, area: Rect, lanes: &[Lane], player: PlayerId, challenge: &str) {
        let verdict = match place_of(player, lanes) {
            Some(1) => "You win!".to_owned(),
            Some(place) => format!("You came {} of {}.", ordinal(place), lanes.len()),
            None => "The race is over.".to_owned(),
        };
        self.text(area, Tone::Accent, verdict);
        let roomy = area.height >= 12;
        let height = (lanes.len() as u16).min(area.height - if roomy { 5 } else { 2 });
        let name_width = usize::from(area.width.saturating_sub(14).min(16));
        let mut cursor = Cursor::at(lanes.iter().position(|lane| lane.is(player)).unwrap_or(0));
        self.list(
            Rect { height, ..below(area, 2) },
            &mut cursor,
            lanes.len(),
            name_width as u16 + 12,
            |index| {
                let Lane { name, game, role, .. } = &lanes[index];
                let late = if matches!(role, Role::Challenger(_)) { " · challenger" } else { "" };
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
                Tone::Faint,
                "Anyone can run the same tiles against these ghosts:",
            );
            self.paragraph(rest, Tone::Plain, challenge);
        }
    }
}
