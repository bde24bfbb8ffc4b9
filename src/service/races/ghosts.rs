//! The runners of a race as they are stored, and finished races to run against.

use std::cmp::Reverse;
use std::time::Duration;

use tokio::time::timeout;

use super::lobby;
use crate::coach::house;
use crate::game::playback::Playback;
use crate::model::id::PlayerId;
use crate::model::listing::PastRace;
use crate::model::play::{GameRecord, GameSummary, RankStatus};
use crate::model::races::{Race, RaceOutcome, Runner, RunnerRole, house_bot};
use crate::model::time::Millis;
use crate::service::Result;
use crate::service::error::RequestError;
use crate::service::play::recordings::{self, Recording};
use crate::service::session::Viewer;

/// A challenger runs against this many of a race's best. The rest show only in the standings.
const MAX_GHOSTS: usize = 8;
pub(super) const CHALLENGERS_SHOWN: usize = 50;
/// At most this many of a race's games are read from memory. The rest are read as they were last
/// saved.
const MAX_FROM_MEMORY: usize = 256;
const RECENT_RACES: usize = 30;
const QUICK_READ: Duration = Duration::from_secs(1);

/// A recorded run that others race against.
pub(crate) struct Ghost {
    /// How the run ended.
    pub finish: Runner,
    pub playback: Playback,
}

/// The runners whom a challenger races against.
pub(crate) struct Field {
    /// The best entrants, and the house bot if it ran.
    pub ghosts: Vec<Ghost>,
    /// The rest of the standings: the other entrants, the best challengers, and the viewer.
    pub others: Vec<Runner>,
}

/// Lists the entrants of a running race, as they were last saved. It lists none if the database
/// does not answer quickly, since a game in memory must still open.
pub(crate) async fn runners_so_far(viewer: Viewer<'_>, race: &Race) -> Vec<Runner> {
    if race
        .starts_at
        .is_none_or(|start| viewer.services().now() < start)
    {
        return Vec::new();
    }
    let reading = timeout(QUICK_READ, runners(viewer, race, 0)).await;
    reading.ok().and_then(Result::ok).unwrap_or_default()
}

/// Lists the entrants who are not banned, the viewer if they have a game, and this many of the best
/// challengers.
async fn runners(viewer: Viewer<'_>, race: &Race, challengers: usize) -> Result<Vec<Runner>> {
    let records = records_of(viewer, race, challengers).await?;
    Ok(runners_of(viewer, race, &records))
}

/// Lists the same runners as [`runners`], and also those who have since been erased, and the house
/// bot.
pub(super) async fn all_runners(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<Runner>> {
    let services = viewer.services();
    let mut runners = runners(viewer, race, challengers).await?;
    runners.extend(services.store.read().await?.erased_runners(race).await?);
    if race.house_run.is_some() {
        let race = race.clone();
        let running = services.background.run(move || house_bot(&race));
        runners.extend(running.await.map(|bot| bot.finish));
    }
    Ok(runners)
}

pub(crate) async fn field(viewer: Viewer<'_>, race: &Race) -> Result<Field> {
    let store = &viewer.services().store;
    let mut ghosts = Vec::from_iter(house_bot(race));
    let mut others = store.read().await?.erased_runners(race).await?;
    let records = records_of(viewer, race, CHALLENGERS_SHOWN).await?;
    let mut runners = runners_of(viewer, race, &records);
    runners.sort_by(Runner::compare);
    for finish in runners {
        let record = records.iter().find(|it| Some(it.id) == finish.game_id);
        let ranked = record.filter(|record| record.rank_status == RankStatus::Ranked);
        let Some(record) = ranked.filter(|_| ghosts.len() < MAX_GHOSTS) else {
            others.push(finish);
            continue;
        };
        match recordings::load(viewer, record.clone()).await {
            Ok(Recording { playback, .. }) => ghosts.push(Ghost { finish, playback }),
            // One damaged run must not close the race to challengers.
            Err(RequestError::DamagedGame) => others.push(finish),
            Err(error) => return Err(error),
        }
    }
    Ok(Field { ghosts, others })
}

/// Lists the finished races in which someone scored, newest first.
pub(crate) async fn recent(viewer: Viewer<'_>) -> Result<Vec<PastRace>> {
    let services = viewer.services();
    let mut races = services
        .store
        .read()
        .await?
        .recent_races(RECENT_RACES)
        .await?;
    races.retain(|race| !lobby::is_name_withheld(services, race.room()));
    let mut past = Vec::new();
    for race in races {
        let runners = all_runners(viewer, &race, 1).await?;
        let has_run = |player| runners.iter().any(|runner| runner.is(player));
        let attempted = viewer.player().is_some_and(has_run);
        let scorers = runners.into_iter().filter(|it| it.game.score() > 0);
        past.extend(scorers.min_by(Runner::compare).map(|best| PastRace {
            race,
            best,
            attempted,
        }));
    }
    Ok(past)
}

pub(crate) fn house_bot(race: &Race) -> Option<Ghost> {
    let run = race.house_run.as_ref()?;
    let mut playback = house::playback(run, race.start());
    let mut scored_after = race.format().length;
    let has_run = race.outcome != Some(RaceOutcome::CalledOff);
    while has_run && let Some(turn) = playback.advance() {
        if turn.points > 0 {
            scored_after = playback.ms() as Millis;
        }
    }
    let role = RunnerRole::HouseBot(run.bot());
    let finish = Runner::at(role, house_bot::name(), *playback.game(), scored_after);
    playback.seek(0);
    Some(Ghost { finish, playback })
}

fn runners_of(viewer: Viewer, race: &Race, records: &[GameRecord]) -> Vec<Runner> {
    let now = viewer.services().now();
    let name_of = |player| Some(viewer.services().directory.visible(player)?.name);
    let of_game = |record: &GameRecord| {
        let game = GameSummary {
            ended: record.is_over(now),
            ..record.summary()
        };
        Some(Runner::of(&game, name_of(record.player)?).in_race(race))
    };
    let has_no_game = |player: &PlayerId| records.iter().all(|record| record.player != *player);
    let at_start = |player| Some(Runner::entrant(race, player, name_of(player)?, None));
    let runners = records.iter().filter_map(of_game);
    runners
        .chain(race.players().filter(has_no_game).filter_map(at_start))
        .collect()
}

/// Reads the games that count in a race's standings: the entrants', the viewer's, and some
/// challengers'.
async fn records_of(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<GameRecord>> {
    let services = viewer.services();
    let others = if challengers > 0 { MAX_FROM_MEMORY } else { 0 };
    let mut records =
        services
            .core
            .games_in_race(race.id, race.players().chain(viewer.player()), others);
    let mut sql = services.store.read().await?;
    records.extend(
        sql.records_of_race(race.id, viewer.player(), challengers)
            .await?,
    );
    // Of two copies of a game the later is first, and stays.
    records.sort_by_key(|record| (record.id, Reverse(record.version())));
    records.dedup_by_key(|record| record.id);
    records.retain(|record| record.rank_status != RankStatus::Removed);
    Ok(records)
}
