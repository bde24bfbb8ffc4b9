//! Pieces that several pages show. Each is a template, which escapes its own text.

use std::borrow::Cow;

use askama::Template;
use askama::filters::HtmlSafe;

use super::feeds::source::{WatchState, WatchedPlayer};
use super::layout::PageContext;
use super::query::read_table;
use super::reply::WebError;
use crate::game::{Game, Mode};
use crate::model::accounts::Name;
use crate::model::id::GameId;
use crate::model::rankings::{Period, RankTable, RankedPlayer, TableChoice, TableId, TableSubject};
use crate::model::site::WebPath;
use crate::service::Viewer;
use crate::service::play::history;
use crate::text::table::{Cell, Column, ColumnKind, Medium, Table, WhenNarrow};
use crate::text::tables::{self, RankContext};
use crate::text::{Message, Text, names};

#[derive(Template)]
#[template(path = "parts/board.html")]
pub(super) struct BoardHtml<'a> {
    cx: &'a PageContext,
    rows: Vec<Vec<u64>>,
}

impl HtmlSafe for BoardHtml<'_> {}

impl<'a> BoardHtml<'a> {
    pub fn new(cx: &'a PageContext, game: &Game) -> BoardHtml<'a> {
        let rows = game.board().rows();
        BoardHtml { cx, rows }
    }
}

#[derive(Template)]
#[template(path = "parts/command.html")]
pub(super) struct CommandHtml<'a> {
    cx: &'a PageContext,
    introduction: Cow<'static, str>,
    command: String,
}

impl HtmlSafe for CommandHtml<'_> {}

impl<'a> CommandHtml<'a> {
    pub fn new(cx: &'a PageContext, introduction: Message, command: String) -> CommandHtml<'a> {
        CommandHtml {
            cx,
            introduction: cx.text(introduction),
            command,
        }
    }

    pub fn to_play(cx: &'a PageContext) -> CommandHtml<'a> {
        CommandHtml::new(cx, Message::WebPlay, cx.ssh_command(None))
    }

    pub fn to_play_daily(cx: &'a PageContext) -> CommandHtml<'a> {
        CommandHtml::new(cx, Message::WebPlayDaily, cx.ssh_command(Some("daily")))
    }
}

#[derive(Template)]
#[template(path = "parts/live_game.html")]
pub(super) struct LiveGameHtml<'a> {
    cx: &'a PageContext,
    player: &'a WatchedPlayer,
    board: BoardHtml<'a>,
    game: Game,
    subject: Option<TableSubject>,
}

impl HtmlSafe for LiveGameHtml<'_> {}

impl<'a> LiveGameHtml<'a> {
    pub fn new(cx: &'a PageContext, player: &'a WatchedPlayer) -> LiveGameHtml<'a> {
        let game = player.game.map_or(Game::empty(Mode::Classic), |it| it.game);
        LiveGameHtml {
            cx,
            player,
            board: BoardHtml::new(cx, &game),
            game,
            subject: player.game.map(|it| TableSubject::of(it.slot)),
        }
    }

    /// Lists the notices. All are on the page, and the script shows the one that applies.
    fn notices(&self) -> [(WatchState, Text); 5] {
        let about_player = |message: Message| message.with("name", self.player.title());
        [
            (WatchState::Over, Message::WatchOver.into()),
            (WatchState::Away, about_player(Message::WebWatchAway)),
            (WatchState::Private, about_player(Message::WebWatchPrivate)),
            (WatchState::Sealed, about_player(Message::WebWatchSealed)),
            (WatchState::Closed, Message::WebWatchClosed.into()),
        ]
    }
}

/// One page of a table.
pub(super) struct Ranks {
    pub table: RankTable,
    /// The games whose boards are hidden.
    hidden: Vec<GameId>,
}

impl Ranks {
    pub async fn read(
        viewer: Viewer<'_>,
        choice: TableChoice,
        rows: u16,
        page: u16,
    ) -> Result<Ranks, WebError> {
        let table = read_table(viewer, choice, rows, page).await?;
        let entries = table.rows.iter().filter_map(RankedPlayer::entry);
        let today = viewer.services().now().day();
        let hidden = match table.id {
            TableId::Scores(id) if matches!(id.period, Period::Day(day) if day >= today) => {
                entries.map(|it| it.game).collect()
            }
            _ => history::private_games(viewer, entries).await,
        };
        Ok(Ranks { table, hidden })
    }

    /// Returns the best game that is not private, and its player's name.
    pub fn best_on_show(&self) -> Option<(&Name, GameId)> {
        let mut games = self
            .table
            .rows
            .iter()
            .filter_map(|row| Some((&row.name, row.entry()?.game)));
        games.find(|(_, game)| !self.hidden.contains(game))
    }

    pub fn html<'a>(&self, cx: &'a PageContext) -> TableHtml<'a> {
        let context = RankContext {
            hidden: &self.hidden,
            ..RankContext::new(self.table.id)
        };
        let table = tables::ranks(Medium::Page, &self.table.rows, context);
        TableHtml::new(
            cx,
            match self.table.total {
                0 => table,
                _ => table.or_else(Message::WebNoRows),
            },
        )
    }
}

#[derive(Template)]
#[template(path = "parts/table.html")]
pub(super) struct TableHtml<'a> {
    cx: &'a PageContext,
    table: Table,
}

impl HtmlSafe for TableHtml<'_> {}

impl<'a> TableHtml<'a> {
    pub fn new(cx: &'a PageContext, table: Table) -> TableHtml<'a> {
        TableHtml { cx, table }
    }

    pub fn is_empty(&self) -> bool {
        self.table.row_count == 0
    }

    /// Names the column's classes in `site.css`.
    fn classes(&self, column: &Column) -> String {
        let kind = match column.kind {
            ColumnKind::Rank => "rank",
            ColumnKind::Text => "text",
            ColumnKind::Number => "number",
        };
        let minor = if column.when_narrow == WhenNarrow::Drop {
            " minor"
        } else {
            ""
        };
        format!("{kind}{minor}")
    }
}
