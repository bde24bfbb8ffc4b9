//! `/player/NAME` and `/race/CODE`: a profile, and how a race ended.

use askama::Template;

use crate::model::accounts::Name;
use crate::model::id::GameId;
use crate::model::play::GameRecord;
use crate::model::races::{LeagueSpan, RaceEntry, RaceVerdict, Standing, standings};
use crate::model::rankings::{ModeStats, PlayerStats, TableSubject};
use crate::model::site::WebPath;
use crate::model::time::Timestamp;
use crate::service::play::{history, watch};
use crate::service::races::results::{self, SettledRace};
use crate::service::{Viewer, rankings};
use crate::text::format::{rating, stopwatch};
use crate::text::table::Medium;
use crate::text::{Message, Text, names, race, tables};
use crate::web::feeds::source::WatchedPlayer;
use crate::web::layout::{self, PageContext, PageHead};
use crate::web::parts::{CommandHtml, TableHtml};
use crate::web::query::PageQuery;
use crate::web::reply::{WebError, WebReply};
use crate::web::request::Resource;

const GAMES_LISTED: usize = 15;
const RACES_LISTED: usize = 10;

pub(in crate::web) struct PlayerPage {
    name: Name,
    now: Timestamp,
    stats: PlayerStats,
    /// The page that shows the player's game, if one can be watched now.
    watch: Option<WebPath>,
    games: Vec<GameRecord>,
    /// Those of `games` whose boards are hidden.
    hidden: Vec<GameId>,
    races: Vec<RaceEntry>,
}

impl Resource for PlayerPage {
    async fn read(viewer: Viewer<'_>, name: &str, _: PageQuery) -> Result<Self, WebError> {
        let player = history::player_named(viewer, name).await?;
        let target = watch::target_of(viewer, player).await?;
        let watched = WatchedPlayer::read(viewer, target).await;
        let games = history::games_of(viewer, player, GAMES_LISTED).await?;

        Ok(PlayerPage {
            name: viewer.name_of(player),
            now: viewer.services().now(),
            stats: rankings::profile(viewer, player).await?,
            watch: watched.game.map(|_| watched.path()),
            hidden: viewer.hidden_among(&games),
            games,
            races: results::races_of(viewer, player, None, RACES_LISTED).await?,
        })
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let head = PageHead {
            title: Some((&self.name).into()),
            description: self.description(),
            path: WebPath::Player(self.name.clone()),
        };
        let games = tables::games(Medium::Page, &self.games, &self.hidden, self.now);
        let body = PlayerHtml {
            cx,
            page: &self,
            games: TableHtml::new(cx, games.or_else(Message::WebNoGames)),
            races: TableHtml::new(cx, tables::races(Medium::Page, &self.races)),
        };
        layout::page(cx, head, body)
    }
}

impl PlayerPage {
    fn description(&self) -> Text {
        let Some(stats) = self.stats.modes.first() else {
            return Message::WebTagline.into();
        };
        let text = Message::WebAboutPlayer.with("name", &self.name);
        text.with("score", stats.best)
            .with("mode", names::mode(stats.mode))
    }

    fn rating(&self) -> Text {
        match self.stats.rating {
            Some(known) => rating(known.strength).into(),
            None => Message::NotYet.into(),
        }
    }

    fn is_provisional(&self) -> bool {
        let rating = self.stats.rating;
        rating.is_some_and(|rating| rating.strength.is_provisional())
    }

    fn races_won(&self) -> Text {
        let text = Message::RankOf.with("rank", self.stats.races.won);
        text.with("total", self.stats.races.played)
    }
}

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerHtml<'a> {
    cx: &'a PageContext,
    page: &'a PlayerPage,
    games: TableHtml<'a>,
    races: TableHtml<'a>,
}

impl PlayerHtml<'_> {
    fn tiles(&self, stats: &ModeStats) -> TableHtml<'_> {
        TableHtml::new(self.cx, tables::tiles(Medium::Page, stats))
    }
}

pub(in crate::web) struct RacePage(SettledRace);

impl Resource for RacePage {
    async fn read(viewer: Viewer<'_>, code: &str, _: PageQuery) -> Result<Self, WebError> {
        let id = results::race_id(code)?;
        Ok(RacePage(results::of_race(viewer, id).await?))
    }

    fn write(self, cx: &PageContext) -> WebReply {
        let SettledRace {
            race, standings, ..
        } = &self.0;
        let verdict = standings::verdict(race, standings, None);
        let head = PageHead {
            title: Some(self.title()),
            description: headline(&verdict),
            path: WebPath::Race(race.id),
        };
        let challenge = cx.ssh_command(Some(&format!("challenge {}", race.id)));
        let has_ghosts = standings.iter().any(|row| row.score > 0);

        let body = RaceHtml {
            cx,
            page: &self,
            headline: headline(&verdict),
            reason: race::reason(&verdict),
            has_missing_places: standings::has_missing_places(standings),
            table: TableHtml::new(cx, tables::standings(Medium::Page, race, standings)),
            command: has_ghosts.then(|| CommandHtml::new(cx, Message::ShareRaceHint, challenge)),
        };
        layout::page(cx, head, body)
    }
}

#[derive(Template)]
#[template(path = "race.html")]
struct RaceHtml<'a> {
    cx: &'a PageContext,
    page: &'a RacePage,
    headline: Text,
    reason: Option<Text>,
    has_missing_places: bool,
    table: TableHtml<'a>,
    command: Option<CommandHtml<'a>>,
}

impl RacePage {
    fn title(&self) -> Text {
        Message::WebTitleRace.with("code", self.0.race.id.to_string())
    }

    fn when_and_where(&self) -> Text {
        let text = match &self.0.room {
            Some(room) => Message::WebRaceInRoom.with("room", room.to_string()),
            None => Message::WebRaceStarted.into(),
        };
        text.with(
            "date",
            self.0.race.starts_at.unwrap_or_default().to_string(),
        )
    }
}

fn headline(verdict: &RaceVerdict) -> Text {
    match verdict {
        RaceVerdict::WonBy(Standing {
            runner,
            goal_ms: Some(ms),
            ..
        }) => Message::WebRaceWinnerAtGoal
            .with("name", names::runner(runner.role, &runner.name))
            .with("clock", stopwatch(*ms)),
        RaceVerdict::WonBy(Standing { runner, score, .. }) => Message::WebRaceWinner
            .with("name", names::runner(runner.role, &runner.name))
            .with("score", *score),
        other => race::headline(other),
    }
}
