//! A game that is played in lines, and its answer to each.

use unicode_normalization::UnicodeNormalization;

use super::describe;
use crate::client::StopReason;
use crate::game::{Direction, Game};
use crate::model::rankings::{Category, LeaderboardId, LeaderboardRow, Placing};
use crate::model::site::{Announcement, PinnedLine, WebPath};
use crate::model::time::Millis;
use crate::service::friends::news;
use crate::service::play::{self, GameLease};
use crate::service::{Overview, PlayerSession, Rows, accounts, rankings};
use crate::term::Key;
use crate::text::format::clock;
use crate::text::news::sentence;
use crate::text::{ExitSummary, Language, Message, Text, names, site};

const TOP_LINES: usize = 10;

pub(crate) struct PlainGame<'a> {
    session: &'a PlayerSession,
    lease: GameLease,
    last_announcement: Option<Announcement>,
    last_pinned: Option<PinnedLine>,
    has_told_of_restart: bool,
}

impl<'a> PlainGame<'a> {
    /// Wraps a solo game or the daily.
    pub fn new(session: &'a PlayerSession, lease: GameLease) -> PlainGame<'a> {
        PlainGame {
            session,
            lease,
            last_announcement: None,
            last_pinned: None,

            has_told_of_restart: false,
        }
    }

    /// Ends the game, and returns its summary, unless another terminal has taken it.
    pub fn close(self) -> Option<ExitSummary> {
        let now = self.session.services().now();
        let summary = ExitSummary::ranked(self.lease.summary(), self.placing(), now);
        let command = if self.is_daily() {
            "plain daily"
        } else {
            "plain"
        };
        (!self.lease.is_taken()).then(|| summary.returning_by(command.to_owned()))
    }

    pub(super) fn session(&self) -> &'a PlayerSession {
        self.session
    }

    pub(super) fn greeting(&self) -> Vec<Text> {
        let name = accounts::profile(self.session).name;
        let greeting = Message::PlainGreeting.with("name", &name);
        let greeting = greeting.with("mode", names::category(self.category()));
        let mut lines = site::introduction(self.session.services().settings().site());
        lines.push(greeting);
        lines.extend(self.is_daily().then(|| names::rules(self.category())));
        lines.extend([Message::PlainHowToPlay.into(), self.score()]);
        lines.extend(describe::board(self.game().board()));
        lines.extend(self.is_over().then(|| self.game_over()));
        lines
    }

    /// Returns the lines that the player has not seen yet: a coming restart, and what admins have
    /// said or done.
    pub(super) async fn news(&mut self, overview: Overview) -> Vec<Text> {
        let mut lines = Vec::new();
        if overview.is_draining && !self.has_told_of_restart {
            self.has_told_of_restart = true;
            lines.push(Message::ServerRestarts.into());
        }
        let now = self.session.services().now();
        let is_news = |latest: &Announcement| {
            now < latest.until && self.last_announcement.as_ref() != Some(latest)
        };
        if let Some(announcement) = overview.announcement.filter(is_news) {
            lines.push(site::announcement(&announcement.text));
            self.last_announcement = Some(announcement);
        }
        if overview.pinned != self.last_pinned {
            self.last_pinned = overview.pinned;
            lines.extend(
                self.last_pinned
                    .as_ref()
                    .map(|line| site::announcement(&line.text)),
            );
        }
        if self.session.waker().take_news() {
            lines.extend(self.news_from_admins().await);
        }
        lines
    }

    /// Returns what admins have done to the player. If the database is away, that waits for the
    /// next visit.
    async fn news_from_admins(&self) -> Vec<Text> {
        let items = news::take_unseen_from_admins(self.session)
            .await
            .unwrap_or_default();
        let today = self.session.services().now().day();
        items.iter().map(|item| sentence(item, today)).collect()
    }

    pub(super) async fn answer(&mut self, command: PlainCommand) -> Result<Vec<Text>, StopReason> {
        let board = *self.game().board();
        let out_of_range = || Message::PlainOutOfRange.with("size", board.size());
        let line = match command {
            PlainCommand::Quit => return Err(StopReason::Quit),
            PlainCommand::Nothing => return Ok(Vec::new()),
            PlainCommand::Help => Message::PlainHelp.with("rules", names::rules(self.category())),
            PlainCommand::Unknown => Message::PlainUnknown.into(),
            PlainCommand::Top => return Ok(self.top()),
            _ if self.lease.is_taken() => return Ok(self.take_back().await),
            PlainCommand::Move(direction) => return Ok(self.make_move(direction)),
            PlainCommand::New if self.is_daily() => Message::PlainOneAttempt.into(),
            PlainCommand::New => return Ok(self.start_new_game()),
            PlainCommand::Board => return Ok(describe::board(&board)),
            PlainCommand::Row(number) => {
                describe::row(&board, number.unwrap_or(0)).unwrap_or_else(out_of_range)
            }
            PlainCommand::Column(number) => {
                describe::column(&board, number.unwrap_or(0)).unwrap_or_else(out_of_range)
            }
            PlainCommand::Score => self.score(),
        };
        Ok(vec![line])
    }

    fn game(&self) -> &Game {
        &self.lease.summary().game
    }

    fn category(&self) -> Category {
        Category::of(self.lease.summary().slot)
    }

    fn is_daily(&self) -> bool {
        self.category() == Category::Daily
    }

    fn is_over(&self) -> bool {
        self.lease.summary().is_over(self.session.services().now())
    }

    fn game_over(&self) -> Text {
        match self.is_daily() {
            true => Message::PlainDailyOver.into(),
            false => Message::PlainGameOver.into(),
        }
    }

    fn leaderboard_id(&self) -> LeaderboardId {
        let day = self.lease.summary().slot.kind.day();
        let today = self.session.services().now().day();
        self.category().main(day.unwrap_or(today))
    }

    fn placing(&self) -> Option<Placing> {
        rankings::own_rank(self.session.viewer(), self.leaderboard_id()).placing()
    }

    fn make_move(&mut self, direction: Direction) -> Vec<Text> {
        let had_won = self.game().is_won();
        let turn = match self.lease.play(direction) {
            Ok(Some(turn)) => turn,
            Ok(None) if self.is_over() => return vec![self.game_over()],
            Ok(None) => {
                let direction = names::direction(direction);
                return vec![Message::PlainNoMove.with("direction", direction)];
            }
            Err(error) => return vec![error.into()],
        };
        let mut lines = vec![describe::turn(&turn, self.game())];
        if self.game().is_won() && !had_won {
            lines.push(Message::PlainWon.into());
        }
        if self.game().is_over() {
            lines.extend([self.game_over(), self.score()]);
            let page = WebPath::Game(self.lease.summary().id);
            let link = self.session.services().settings().link_to(page);
            lines.extend(link.map(site::replay_link));
        }
        lines
    }

    fn start_new_game(&mut self) -> Vec<Text> {
        let news = Message::PlainNewGame.with("score", self.game().score());
        match self.lease.restart() {
            Ok(()) => self.with_board(news),
            Err(error) => vec![error.into()],
        }
    }

    /// Takes the game back from another terminal. The player's command is dropped, since it was
    /// meant for a board that has changed.
    async fn take_back(&mut self) -> Vec<Text> {
        let lease = match self.is_daily() {
            true => play::open_daily(self.session).await,
            false => play::open_solo(self.session, Some(self.game().mode())).await,
        };
        match lease {
            Ok(lease) => {
                self.lease = lease;
                self.with_board(Message::PlainTakenBack)
            }
            Err(error) => vec![error.text()],
        }
    }

    fn with_board(&self, first_line: impl Into<Text>) -> Vec<Text> {
        let mut lines = vec![first_line.into()];
        lines.extend(describe::board(self.game().board()));
        lines
    }

    fn score(&self) -> Text {
        let sentence = match self.placing() {
            Some(placing) => names::with_placing(Message::PlainScoreAndRank, placing),
            None => Message::PlainScore.into(),
        };
        sentence
            .with("score", self.game().score())
            .with("moves", Message::Moves.with("count", self.game().moves()))
            .with("time", clock(self.lease.summary().played_ms as Millis))
    }

    fn top(&self) -> Vec<Text> {
        let page = rankings::page(
            self.session.viewer(),
            self.leaderboard_id(),
            Rows::top(TOP_LINES),
        );
        if page.rows.is_empty() {
            return vec![Message::LeaderboardEmpty.into()];
        }
        let own = page.own.filter(|own| own.rank > TOP_LINES);
        let line = |row: LeaderboardRow| {
            let line = Message::PlainTopRow.with("rank", row.rank);
            line.with("name", &row.name).with("score", row.entry.score)
        };
        page.rows.into_iter().chain(own).map(line).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlainCommand {
    Move(Direction),
    Board,
    /// The number counts from 1, and is `None` if none follows the word.
    Row(Option<usize>),
    Column(Option<usize>),
    Score,
    Top,
    New,
    Help,
    Quit,
    /// An empty line.
    Nothing,
    Unknown,
}

impl PlainCommand {
    pub fn parse(line: &str, language: Language) -> PlainCommand {
        // An input method may type full-width letters, digits and spaces.
        let line = line.nfkc().collect::<String>().to_lowercase();
        let word_end = line.find(|c: char| c.is_ascii_digit());
        let (word, number) = line.split_at(word_end.unwrap_or(line.len()));
        let number = number.trim();
        match word.trim() {
            "row" => PlainCommand::Row(number.parse().ok()),
            "column" | "col" => PlainCommand::Column(number.parse().ok()),
            _ if !number.is_empty() => PlainCommand::Unknown,
            "" => PlainCommand::Nothing,
            "board" => PlainCommand::Board,
            "score" => PlainCommand::Score,
            "top" => PlainCommand::Top,
            "new" => PlainCommand::New,
            "help" | "?" => PlainCommand::Help,
            "quit" | "exit" | "q" => PlainCommand::Quit,
            word => direction(word, language).map_or(PlainCommand::Unknown, PlainCommand::Move),
        }
    }
}

/// Reads a direction from its name in English or in the player's language, or from its `wasd` key.
fn direction(word: &str, language: Language) -> Option<Direction> {
    if let Ok(letter) = word.parse()
        && let key @ Key::Char('w' | 'a' | 's' | 'd') = Key::Char(letter).on_latin_keyboard()
    {
        return key.direction();
    }
    let is_named = |&direction: &Direction| {
        word == direction.name() || word == names::direction(direction).translate(language)
    };
    Direction::ALL.into_iter().find(is_named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_people_type_them() {
        let left = PlainCommand::Move(Direction::Left);
        for (line, command) in [
            (" LEFT ", left),
            ("Ａ", left),
            ("ф", left),
            ("左", left),
            ("Row　２", PlainCommand::Row(Some(2))),
            ("column3", PlainCommand::Column(Some(3))),
            ("row", PlainCommand::Row(None)),
            ("left 2", PlainCommand::Unknown),
            ("l", PlainCommand::Unknown),
            (" ", PlainCommand::Nothing),
        ] {
            let chinese = "zh".parse().unwrap();
            assert_eq!(PlainCommand::parse(line, chinese), command, "{line}");
        }
    }
}
