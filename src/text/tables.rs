//! The tables that are shown in more than one medium. A column that is added here appears in each.

use super::format::{count, rating, signed, stopwatch};
use super::race::instead_of_rank;
use super::table::Medium::{self, Command, Page, Screen};
use super::table::{Cell, Table, Tone};
use super::value::Text;
use super::{Message, names};
use crate::game::value_of;
use crate::model::id::{GameId, PlayerId};
use crate::model::listing::LiveGame;
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::races::{
    LeagueRow, Race, RaceEntry, RatingChange, Room, Runner, RunnerRole, Standing, points,
};
use crate::model::rankings::{Achievement, Category, ModeStats, RankedPlayer, TableId};
use crate::model::site::WebPath;
use crate::model::time::Timestamp;

/// What a leaderboard's rows depend on besides themselves.
#[derive(Clone, Copy)]
pub(crate) struct RankContext<'a> {
    pub id: TableId,
    /// The player whose row a screen marks.
    pub viewer: Option<PlayerId>,
    /// The games that a page must not link to.
    pub hidden: &'a [GameId],
}

impl RankContext<'_> {
    pub fn new(id: TableId) -> Self {
        RankContext {
            id,
            viewer: None,
            hidden: &[],
        }
    }
}

/// Describes a leaderboard of scores, times or ratings.
pub(crate) fn ranks(medium: Medium, rows: &[RankedPlayer], cx: RankContext) -> Table {
    let is_for_bots =
        matches!(cx.id, TableId::Scores(id) if matches!(id.category, Category::Bots(_)));
    let shown = |row: &RankedPlayer| row.entry().filter(|entry| !cx.hidden.contains(&entry.game));
    let player = |row: &RankedPlayer| {
        let watch = WebPath::Watch {
            name: row.name.clone(),
            bot: is_for_bots,
        };
        Cell::Player(
            row.name.clone(),
            shown(row).filter(|_| row.is_live()).map(|_| watch),
        )
    };
    let result = |row: &RankedPlayer| {
        let result = match row.achievement {
            Achievement::Game { ms: Some(ms), .. } => stopwatch(ms).into(),
            Achievement::Game { entry, .. } => Text::from(entry.score),
            Achievement::Rating(rating) => points(rating.strength.value).to_string().into(),
        };
        Cell::link(result, shown(row).map(|entry| WebPath::Game(entry.game)))
    };
    let rank = |row: &RankedPlayer| match medium {
        Page => Text::from(row.rank),
        Screen | Command => row.rank.to_string().into(),
    };
    let tile =
        |row: &RankedPlayer| Cell::Tile(row.entry().map_or(0, |it| value_of(it.max_exponent)));
    let moves = |row: &RankedPlayer| row.entry().map(|entry| entry.moves);

    let table = Table::of(medium, rows)
        .rank(rank)
        .tone(Tone::Faint)
        .at_least(2)
        .player(player)
        .at_least(16);
    let table = match cx.id {
        TableId::Scores(_) => table
            .number(Message::LabelScore, result)
            .number(Message::LabelTile, tile)
            .minor_if(medium == Screen)
            .number(Message::LabelMoves, moves)
            .minor(),
        TableId::Fastest { .. } => table
            .number(Message::LabelTime, result)
            .number(Message::LabelScore, |row| row.entry().map(|it| it.score))
            .minor()
            .only(&[Screen])
            .number(Message::LabelTile, tile)
            .only(&[Command, Page])
            .number(Message::LabelMoves, moves)
            .minor()
            .only(&[Command, Page]),
        TableId::Ratings => table
            .number(Message::LabelRating, result)
            .number(Message::LabelRaces, |row| row.rating().map(|it| it.races))
            .minor_if(medium == Screen),
    };
    let game_id = |row: &RankedPlayer| row.entry().map(|it| it.game.to_string());
    let own_mark = |row: &RankedPlayer| (Some(row.player) == cx.viewer).then_some(Message::OwnMark);
    let table = table
        .text(Message::LabelGame, game_id)
        .only_if(medium == Command && cx.id != TableId::Ratings)
        .text("", |row| row.is_live().then_some("live"))
        .only(&[Command])
        .text("", own_mark)
        .minor()
        .tone(Tone::Accent)
        .only(&[Screen]);
    table.or_else(match (cx.id, medium) {
        (TableId::Scores(_), Command) => "Nobody has a score here yet.".into(),
        (TableId::Scores(_), _) => Text::from(Message::LeaderboardEmpty),
        (TableId::Fastest { .. }, Command) => "Nobody has reached that tile yet.".into(),
        (TableId::Fastest { .. }, _) => Message::FastestEmpty.into(),
        (TableId::Ratings, Command) => {
            "Nobody has an established rating yet. It takes about ten quick matches.".into()
        }
        (TableId::Ratings, _) => Message::RatingsEmpty.into(),
    })
}

/// Describes the games that are being played now.
pub(crate) fn live_games(medium: Medium, games: &[LiveGame]) -> Table {
    let watch = |game: &LiveGame| WebPath::Watch {
        name: game.name.clone(),
        bot: game.target().bot,
    };
    Table::of(medium, games)
        .player(|game| Cell::link(&game.name, Some(watch(game))))
        .at_least(16)
        .text("MODE", |game| game.slot.mode.name())
        .only(&[Command])
        .text("KIND", |game| game.slot.kind.name())
        .only(&[Command])
        .text(Message::LabelGame, |game| names::game(game.slot))
        .only(&[Page])
        .number(Message::LabelScore, |game| game.score)
        .at_least(7)
        .text(Message::LabelGame, |game| names::game(game.slot))
        .minor()
        .only(&[Screen])
        .build()
}

/// Describes a player's games. A page links to the replays of all but the `hidden` ones.
pub(crate) fn games(
    medium: Medium,
    games: &[GameRecord],
    hidden: &[GameId],
    now: Timestamp,
) -> Table {
    let replay = |game: &GameRecord| (!hidden.contains(&game.id)).then_some(WebPath::Game(game.id));
    let started = |game: &GameRecord| game.started_at.to_string();
    let kind = |game: &GameRecord| kind_of_game(medium, game, now);
    Table::of(medium, games)
        .text(Message::LabelGame, |game| game.id.to_string())
        .only(&[Command])
        .text(Message::LabelGame, kind)
        .only(&[Page])
        .text(Message::LabelStarted, started)
        .minor()
        .text(Message::LabelMode, kind)
        .only(&[Command])
        .number(Message::LabelScore, |game| {
            Cell::link(game.game.score(), replay(game))
        })
        .at_least(7)
        .number(Message::LabelTile, |game| {
            Cell::Tile(game.game.board().max_tile())
        })
        .number(Message::LabelMoves, |game| game.game.moves())
        .minor()
        .text("", |game| note_on_game(game, now))
        .only(&[Command])
        .build()
}

/// Describes a player's own games for a screen, each with its accuracy if it has been reviewed.
pub(crate) fn own_games(games: &[(GameRecord, Option<u32>)], now: Timestamp) -> Table {
    Table::of(Screen, games)
        .number(Message::LabelScore, |(game, _)| game.game.score())
        .at_least(7)
        .text(Message::LabelGame, |(game, _)| {
            kind_of_game(Screen, game, now)
        })
        .at_least(7)
        .number(Message::LabelAccuracy, |&(_, accuracy)| accuracy)
        .minor()
        .tone(Tone::Plain)
        .only_if(games.iter().any(|(_, accuracy)| accuracy.is_some()))
        .number(Message::LabelTile, |(game, _)| {
            Cell::Tile(game.game.board().max_tile())
        })
        .minor()
        .text(Message::LabelStarted, |(game, _)| {
            game.started_at.to_string()
        })
        .minor()
        .text(Message::LabelId, |(game, _)| id_or_state(game, now))
        .minor()
        .build()
}

fn kind_of_game(medium: Medium, game: &GameRecord, now: Timestamp) -> Text {
    let name = names::game(game.slot());
    match (medium, game.kind) {
        (Screen, GameKind::Bot) => Message::ModeBot.into(),
        (Screen, _) => names::category(Category::of(game.slot())).into(),
        (Command, GameKind::Bot) => format!("{} (bot)", game.slot().title()).into(),
        (Command, _) => game.slot().title().into(),
        (Page, _) if game.rank_status == RankStatus::Removed => {
            Message::MyGamesRemoved.with("id", name)
        }
        (Page, _) if !game.is_over(now) => Message::WebGameInProgress.with("mode", name),
        (Page, _) => name,
    }
}

fn id_or_state(game: &GameRecord, now: Timestamp) -> Text {
    match game.rank_status {
        RankStatus::Removed => Message::MyGamesRemoved.with("id", game.id.to_string()),
        _ if game.is_over(now) => game.id.to_string().into(),
        _ => Message::InProgress.into(),
    }
}

fn note_on_game(game: &GameRecord, now: Timestamp) -> &'static str {
    match (game.is_over(now), game.rank_status) {
        (true, RankStatus::Removed) => "removed by an admin",
        (false, RankStatus::Removed) => "in progress, removed by an admin",
        (true, _) => "",
        (false, _) => "in progress",
    }
}

/// Describes a player's settled races.
pub(crate) fn races(medium: Medium, races: &[RaceEntry]) -> Table {
    let place = |race: &RaceEntry| {
        instead_of_rank(race.outcome).map_or(race.result.place.into(), Text::from)
    };
    let change = |race: &RaceEntry| race.result.rating_change.map(|it| signed(it.points()));
    Table::of(medium, races)
        .text(Message::LabelCode, |it| {
            Cell::Link(it.race.to_string().into(), WebPath::Race(it.race))
        })
        .text(Message::LabelStarted, |race| race.started_at.to_string())
        .minor()
        .text(Message::LabelRoom, |it| {
            it.room.as_ref().map(Room::to_string)
        })
        .only(&[Command])
        .rank(place)
        .only(&[Command])
        .number(Message::LabelPlace, place)
        .only(&[Page])
        .number(Message::LabelScore, |it| {
            Cell::link(it.result.score, it.result.game.map(WebPath::Game))
        })
        .number(Message::LabelRating, change)
        .build()
}

/// Describes how often a player has reached each tile in a mode, and how fast at best.
pub(crate) fn tiles(medium: Medium, stats: &ModeStats) -> Table {
    let games = |&exponent: &u8| {
        let games = Some(stats.games_reaching(exponent));
        games.filter(|&games| games > 0 || medium == Command)
    };
    Table::of(medium, &Vec::from_iter(stats.exponents()))
        .number(Message::LabelTile, |&exponent| {
            Cell::Tile(value_of(exponent))
        })
        .only(&[Command])
        .text(Message::LabelTile, |&exponent| {
            Cell::Tile(value_of(exponent))
        })
        .only(&[Page])
        .number(Message::LabelGames, games)
        .number(Message::LabelFastest, |&it| {
            stats.fastest.to(it).map(stopwatch)
        })
        .build()
}

/// Describes the standings of a race.
pub(crate) fn standings(medium: Medium, race: &Race, rows: &[Standing]) -> Table {
    let player = |Standing { runner, .. }: &Standing| match runner.player() {
        Some(_) => Cell::Player(runner.name.clone(), None),
        None => names::runner(runner.role, &runner.name).into(),
    };
    let score = |Standing { runner, score, .. }: &Standing| {
        // A challenger who is still running may be private.
        let replay = runner
            .game_id
            .filter(|_| !runner.is_challenger() || !runner.is_running());
        Cell::link(*score, replay.map(WebPath::Game))
    };
    let change = |row: &Standing| row.rating_change.map(|it| signed(it.points()));
    let wins = |row: &Standing| {
        row.series_wins(race)
            .filter(|_| !row.runner.is_challenger())
    };
    let is_rated = rows.iter().any(|row| row.rating_change.is_some());
    Table::of(medium, rows)
        .rank(|row| row.place)
        .player(player)
        .number(Message::LabelTime, |row| row.goal_ms.map(stopwatch))
        .only_if(race.format.goal().is_some())
        .number(Message::LabelScore, score)
        .minor_if(medium == Screen && rows.iter().any(|row| row.goal_ms.is_some()))
        .tone(Tone::Plain)
        .number(Message::LabelTile, |row| {
            Cell::Tile(row.runner.game.board().max_tile())
        })
        .minor()
        .only(&[Screen])
        .number(Message::LabelMoves, |row| row.runner.game.moves())
        .minor()
        .only(&[Screen])
        .text("", |row| record_of(row, race))
        .minor()
        .tone(Tone::Good)
        .only(&[Screen])
        .text("", |row| note_on_runner(&row.runner, &race.good_games))
        .minor()
        .only(&[Screen])
        .text(Message::LabelGame, |row| {
            row.runner.game_id.map(|it| it.to_string())
        })
        .only(&[Command])
        .text("", |row| notes_in_words(row, race))
        .only(&[Command])
        .number(Message::LabelNote, |row| note_on_runner(&row.runner, &[]))
        .only(&[Page])
        .number(Message::LabelRating, change)
        .only_if(medium == Page && is_rated)
        .number(Message::WebLabelSeries, wins)
        .minor()
        .only_if(medium == Page && !is_rated && race.room().is_some())
        .build()
}

/// Describes a room's league.
pub(crate) fn league(medium: Medium, rows: &[LeagueRow]) -> Table {
    Table::of(medium, rows)
        .rank(|row| row.rank)
        .player(|row| Cell::Player(row.name.clone(), None))
        .number(Message::LabelPoints, |row| row.total.points)
        .number(Message::LabelRaces, |row| row.total.races)
        .minor_if(medium == Screen)
        .number(Message::LabelWins, |row| row.total.wins)
        .minor_if(medium == Screen)
        .number(Message::LabelBest, |row| row.total.best)
        .minor()
        .or_else(Message::LeagueEmpty)
}

/// Formats a rating and its change, such as `1662 +12`.
pub(crate) fn new_rating(change: RatingChange) -> Text {
    format!("{} {}", rating(change.after), signed(change.points())).into()
}

/// Formats a runner's rating, or their wins in a room's series.
fn record_of(row: &Standing, race: &Race) -> Text {
    match (row.runner.role, row.rating_change) {
        (_, Some(change)) => new_rating(change),
        (RunnerRole::HouseBot(Some(bot)), _) => rating(bot.strength()).into(),
        (RunnerRole::Entrant(player), _) => match race.series().map(|it| it.wins_of(player)) {
            Some(wins @ 1..) => Message::Wins.with("count", wins),
            _ => Text::EMPTY,
        },
        _ => Text::EMPTY,
    }
}

fn note_on_runner(runner: &Runner, said_good_game: &[PlayerId]) -> Text {
    match runner.role {
        RunnerRole::Challenger(_) => Message::StandingsChallenger.into(),
        _ if runner.has_resigned() => Message::StandingsResigned.into(),
        RunnerRole::Entrant(player) if said_good_game.contains(&player) => {
            Message::KeyGoodGame.into()
        }
        _ => Text::EMPTY,
    }
}

fn notes_in_words(row: &Standing, race: &Race) -> String {
    let wins = row.series_wins(race).filter(|&wins| wins > 0);
    let notes = [
        row.runner.has_resigned().then(|| "resigned".to_owned()),
        row.rating_change
            .map(|it| format!("rating {}", signed(it.points()))),
        wins.map(|wins| format!("{} in the series", count(wins.into(), "win"))),
    ];
    Vec::from_iter(notes.into_iter().flatten()).join(", ")
}
