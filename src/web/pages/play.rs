//! `/watch`, `/watch/NAME` and `/game/ID`: live games and replays.

use askama::Template;

use crate::game::Direction;
use crate::game::playback::Playback;
use crate::model::accounts::{Name, WatchTarget};
use crate::model::id::GameId;
use crate::model::listing::LiveGame;
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::rankings::{TableChoice, TableSubject};
use crate::model::site::WebPath;
use crate::model::time::Millis;
use crate::service::play::{history, live_list, watch};
use crate::service::{Recording, RequestError, Viewer};
use crate::text::format::clock;
use crate::text::table::Medium;
use crate::text::{Message, Text, names, tables};
use crate::web::api::POSITIONS_IN_A_PART;
use crate::web::feeds::source::WatchedPlayer;
use crate::web::layout::{self, PageContext, PageHead};
use crate::web::parts::{BoardHtml, CommandHtml, LiveGameHtml, TableHtml};
use crate::web::query::PageQuery;
use crate::web::reading::ReadQueue;
use crate::web::reply::{WebError, WebReply};
use crate::web::request::Resource;

pub(in crate::web) struct LiveGamesPage(Vec<LiveGame>);

impl Resource for LiveGamesPage {
    const QUEUE: ReadQueue = ReadQueue::FrontPage;

    async fn read(viewer: Viewer<'_>, _: &str, _: PageQuery) -> Result<Self, WebError> {
        live_list::fetch(viewer.services(), live_list::MAX_SHOWN).await;
        Ok(LiveGamesPage(live_list::live_games(
            viewer,
            live_list::MAX_SHOWN,
        )))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some(Message::WebPlayingNow.into()),
            description: Message::WebAboutLiveGames.into(),
            path: WebPath::LiveGames,
        };
        let games = tables::live_games(Medium::Page, &self.0).or_else(Message::WebNobodyPlaying);
        let games = TableHtml::new(cx, games);
        layout::page(cx, head, LiveGamesHtml { cx, games })
    }
}

#[derive(Template)]
#[template(path = "live_games.html")]
struct LiveGamesHtml<'a> {
    cx: &'a PageContext,
    games: TableHtml<'a>,
}

pub(in crate::web) struct WatchPage(WatchedPlayer);

impl Resource for WatchPage {
    const QUEUE: ReadQueue = ReadQueue::Viewers;
    const PARAMETERS: &[&str] = &["bot"];

    async fn read(viewer: Viewer<'_>, name: &str, query: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let target = if query.bot {
            WatchTarget { player, bot: true }
        } else {
            watch::target_of(viewer, player).await?
        };
        Ok(WatchPage(WatchedPlayer::read(viewer, target).await))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let player = &self.0;
        let head = PageHead {
            title: Some(Message::WebTitleWatch.with("name", player.title())),
            description: Message::WebAboutWatch.with("name", player.title()),
            path: player.path(),
        };
        layout::page(cx, head, WatchHtml { cx, player })
    }
}

#[derive(Template)]
#[template(path = "watch.html")]
struct WatchHtml<'a> {
    cx: &'a PageContext,
    player: &'a WatchedPlayer,
}

pub(in crate::web) enum GamePage {
    Replay(Box<ShownReplay>),
    /// Today's daily. Players share its link, so it has a page that gives nothing away.
    Sealed {
        id: GameId,
        name: Name,
        score: u64,
    },
}

pub(in crate::web) struct ShownReplay {
    name: Name,
    record: GameRecord,
    is_over: bool,
    /// The playback stands at the move that the address names, or else at the end.
    playback: Playback,
    path: WebPath,
}

impl Resource for GamePage {
    const QUEUE: ReadQueue = ReadQueue::Games;
    const PARAMETERS: &[&str] = &["move"];

    async fn read(viewer: Viewer<'_>, id: &str, query: PageQuery) -> Result<Self, WebError> {
        let id = history::game_id(id)?;
        let Recording {
            record,
            mut playback,
        } = match history::recording(viewer, id).await {
            Err(RequestError::DailyHidden) => {
                let (name, score) = history::owner_and_score(viewer, id).await?;
                return Ok(GamePage::Sealed { id, name, score });
            }
            found => found?,
        };
        playback.seek(query.move_number.unwrap_or(u32::MAX));
        let path = match query.move_number {
            Some(_) => WebPath::Position(id, playback.game().moves()),
            None => WebPath::Game(id),
        };
        Ok(GamePage::Replay(Box::new(ShownReplay {
            name: viewer.name_of(record.player),
            is_over: record.is_over(viewer.services().now()),
            record,
            playback,
            path,
        })))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        match self {
            GamePage::Replay(replay) => {
                let head = PageHead {
                    title: Some(replay.title()),
                    description: replay.description(),
                    path: replay.path.clone(),
                };
                layout::page(
                    cx,
                    head,
                    GameHtml {
                        cx,
                        replay: &replay,
                    },
                )
            }
            GamePage::Sealed { id, name, score } => {
                let title = Message::WebTitleSealed
                    .with("name", &name)
                    .with("score", score);
                let head = PageHead {
                    title: Some(title.clone()),
                    description: Message::WebSealed.into(),
                    path: WebPath::Game(id),
                };
                layout::page(cx, head, SealedHtml { cx, title })
            }
        }
    }
}

#[derive(Template)]
#[template(path = "game.html")]
struct GameHtml<'a> {
    cx: &'a PageContext,
    replay: &'a ShownReplay,
}

#[derive(Template)]
#[template(path = "sealed.html")]
struct SealedHtml<'a> {
    cx: &'a PageContext,
    title: Text,
}

impl ShownReplay {
    fn title(&self) -> Text {
        let text = Message::WebTitleGame.with("name", &self.name);
        let text = text.with("score", self.record.game.score());
        let title = text.with("mode", names::game(self.record.slot()));
        match self.path {
            WebPath::Position(_, number) => Message::WebTitlePosition
                .with("title", title)
                .with("number", number),
            _ => title,
        }
    }

    fn description(&self) -> Text {
        let game = &self.record.game;
        let text = Message::WebAboutGame.with("tile", game.board().max_tile().to_string());
        let text = text.with("moves", Message::Moves.with("count", game.moves()));
        text.with("clock", clock(self.record.played_ms as Millis))
    }

    fn move_number(&self) -> u32 {
        self.playback.game().moves()
    }

    fn length(&self) -> u32 {
        self.record.game.moves()
    }

    fn time(&self) -> String {
        clock(self.playback.ms() as Millis)
    }

    fn is_removed(&self) -> bool {
        self.record.rank_status == RankStatus::Removed
    }

    /// Returns the page of the race or the table that the game belongs to.
    fn contest(&self) -> WebPath {
        let mode = TableChoice::from(TableSubject::Mode(self.record.game.mode()));
        match self.record.kind {
            GameKind::Race(race, _) => WebPath::Race(race),
            GameKind::Daily(day) => WebPath::Table(TableChoice {
                day: Some(day),
                ..TableChoice::default()
            }),
            GameKind::Bot => WebPath::Table(TableChoice { bots: true, ..mode }),
            GameKind::Solo => WebPath::Table(mode),
        }
    }

    fn watch_path(&self) -> WebPath {
        WebPath::Watch {
            name: self.name.clone(),
            bot: self.record.kind == GameKind::Bot,
        }
    }
}
