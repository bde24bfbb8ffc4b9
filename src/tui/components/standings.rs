//! The result of a race, as a page.

use ratatui::layout::Rect;

use super::list::SelectList;
use super::race_progress::RaceProgress;
use super::table::TableColumn;
use crate::model::id::PlayerId;
use crate::model::leaderboard::Placing;
use crate::model::race::{Race, RaceKind};
use crate::model::rating::{RatingChange, points};
use crate::model::runner::{Runner, RunnerRole, index_of};
use crate::model::web_path::WebPath;
use crate::term::Key;
use crate::text::format::{rating, signed};
use crate::text::{Message, Text, names, site};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Labels};
use crate::tui::layout::{below, row, top};
use crate::tui::target::MouseTarget;
use crate::tui::theme::StyleRole;

/// A shorter page leaves out the command that runs the race again.
const MIN_HEIGHT_FOR_COMMAND: u16 = 12;
const COMMAND_ROWS: u16 = 3;
const LINK_ROWS: u16 = 2;

const COLUMNS: &[TableColumn] = &[
    TableColumn::NUMBER,
    TableColumn::TEXT.headed(Message::LabelPlayer),
    TableColumn::NUMBER.headed(Message::LabelScore),
    TableColumn::NUMBER.headed(Message::LabelTile).minor(),
    TableColumn::NUMBER.headed(Message::LabelMoves).minor(),
    TableColumn::TEXT.minor().styled(StyleRole::Good),
    TableColumn::TEXT.minor(),
];

struct StandingsRow {
    place: usize,
    runner: Runner,
    /// Their wins in a series, or their rating.
    record: Text,
    note: Text,
}

pub(crate) struct Standings {
    rows: SelectList<StandingsRow>,
    verdict: Text,
    /// The viewer's.
    rating_change: Option<RatingChange>,
    has_tie: bool,
    challenge_command: String,
    /// The race's web page.
    link: Option<String>,
    /// The command, and the link below it.
    text_to_copy: String,
    /// Where the command goes. It is empty on a short page.
    command_area: Rect,
}

impl Standings {
    /// The viewer's own row is chosen. Call [`Standings::update`] before the first view.
    pub fn new(progress: &RaceProgress, cx: &Context) -> Standings {
        let mut rows = SelectList::new(COLUMNS, Vec::new()).opened_only_by_enter();
        rows.choose_row(index_of(cx.player(), &progress.final_results()).unwrap_or(0));
        let challenge_command = cx.connect().public_to(&progress.challenge_command());
        let link = cx.link_to(WebPath::Race(progress.race().id));
        Standings {
            text_to_copy: match &link {
                Some(link) => format!("{challenge_command}\n{link}"),
                None => challenge_command.clone(),
            },
            rows,
            verdict: Text::EMPTY,
            rating_change: None,
            has_tie: false,
            challenge_command,
            link,
            command_area: Rect::ZERO,
        }
    }

    pub fn update(&mut self, progress: &RaceProgress, cx: &Context) {
        let race = progress.race();
        let runners = progress.final_results();
        self.verdict = verdict(&runners, cx.player());
        self.rating_change = race.entrant(cx.player()).and_then(|own| own.rating_change);
        self.has_tie = has_tie(&runners);
        let is_rated = race.kind == RaceKind::Rated;
        let command_rows = COMMAND_ROWS + self.link.as_ref().map_or(0, |_| LINK_ROWS);
        let (table_area, command_area) =
            lay_out(cx.page_body(), is_rated, runners.len(), command_rows);
        self.command_area = command_area;
        let to_row = |(place, runner)| StandingsRow {
            place,
            record: record_of(&runner, race),
            note: note_on(&runner, race),
            runner,
        };
        self.rows
            .replace_items((1..).zip(runners).map(to_row).collect());
        self.rows.place(table_area);
    }

    pub fn input(&mut self, key: Key) -> Option<Action> {
        self.rows.input(key)
    }

    pub fn choose_row(&mut self, index: usize) {
        self.rows.choose_row(index);
    }

    pub fn chosen_player(&self) -> Option<PlayerId> {
        self.rows.chosen()?.runner.player()
    }

    pub fn text_to_copy(&self) -> &str {
        &self.text_to_copy
    }

    pub fn link_line(&self) -> Option<Text> {
        self.link.clone().map(site::results_link)
    }

    pub fn view(&self, frame: &mut Frame, labels: Labels) {
        let area = frame.page(labels);
        frame.text(area, StyleRole::Accent, self.verdict.clone());
        if let Some(change) = self.rating_change {
            let text =
                frame.first_that_fits(area.width, [describe_change(change), new_rating(change)]);
            frame.text(row(area, 1), StyleRole::Strong, text);
        }
        if self.has_tie && (self.rating_change.is_none() || area.height >= MIN_HEIGHT_FOR_COMMAND) {
            let line = row(area, 1 + u16::from(self.rating_change.is_some()));
            frame.text(line, StyleRole::Faint, Message::StandingsTie);
        }
        self.rows.view(frame, cells);
        if !self.command_area.is_empty() {
            let invitation = Message::StandingsInvitation;
            let rest = frame.paragraph(self.command_area, StyleRole::Faint, invitation);
            frame.add_target(top(rest, 2), MouseTarget::TextToCopy);
            let rest = frame.paragraph(rest, StyleRole::Plain, self.challenge_command.clone());
            if let Some(link) = &self.link {
                let text = frame.whole_link(rest.width, site::results_link, link);
                frame.text(row(rest, 1), StyleRole::Faint, text);
            }
        }
    }
}

/// The areas of the table and of the command. A rated race has room for the change to come.
fn lay_out(page: Rect, is_rated: bool, runners: usize, command_rows: u16) -> (Rect, Rect) {
    if page.height < MIN_HEIGHT_FOR_COMMAND {
        return (below(page, 2), Rect::ZERO);
    }
    let rest = below(page, 2 + u16::from(is_rated));
    let table_rows = (runners as u16 + 1).min(rest.height - command_rows);
    (top(rest, table_rows), below(rest, table_rows + 1))
}

fn verdict(runners: &[Runner], player: PlayerId) -> Text {
    let Some(winner) = runners.first().filter(|winner| winner.game.score() > 0) else {
        return Message::StandingsNobody.into();
    };
    match index_of(player, runners) {
        Some(0) => Message::StandingsWon.into(),
        Some(index) => {
            let placing = Placing {
                rank: index + 1,
                total: runners.len(),
            };
            Message::StandingsPlace.with("place", names::with_placing(Message::PlaceOf, placing))
        }
        None => Message::StandingsWinner.with("name", names::runner(winner.role, &winner.name)),
    }
}

fn has_tie(runners: &[Runner]) -> bool {
    let is_tie = |[a, b]: &[Runner; 2]| a.game.score() == b.game.score() && a.game.score() > 0;
    runners.array_windows().any(is_tie)
}

fn describe_change(change: RatingChange) -> Text {
    let text = Message::StandingsRating.with("before", points(change.before).to_string());
    text.with("after", rating(change.after))
        .with("change", signed(change.points()))
}

fn new_rating(change: RatingChange) -> Text {
    format!("{} {}", rating(change.after), signed(change.points())).into()
}

fn record_of(runner: &Runner, race: &Race) -> Text {
    let player = match runner.role {
        RunnerRole::Entrant(player) => player,
        RunnerRole::HouseBot(Some(bot)) => return rating(bot.strength()).into(),
        RunnerRole::HouseBot(None) | RunnerRole::Challenger(_) | RunnerRole::Erased => {
            return Text::EMPTY;
        }
    };
    let change = race
        .entrant(player)
        .and_then(|entrant| entrant.rating_change);
    match (change, race.series().map_or(0, |room| room.wins_of(player))) {
        (Some(change), _) => new_rating(change),
        (None, 0) => Text::EMPTY,
        (None, wins) => Message::Wins.with("count", wins),
    }
}

fn note_on(runner: &Runner, race: &Race) -> Text {
    match runner.role {
        RunnerRole::Challenger(_) => Message::StandingsChallenger.into(),
        RunnerRole::Entrant(player) if race.good_games.contains(&player) => {
            Message::KeyGoodGame.into()
        }
        _ => Text::EMPTY,
    }
}

fn cells(row: &StandingsRow) -> Vec<Text> {
    let Runner {
        role, name, game, ..
    } = &row.runner;
    vec![
        row.place.into(),
        names::runner(*role, name),
        game.score().into(),
        game.board().max_tile().to_string().into(),
        game.moves().into(),
        row.record.clone(),
        row.note.clone(),
    ]
}
