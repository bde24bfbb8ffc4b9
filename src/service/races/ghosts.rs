//! The runners of a race as they are stored, and finished races to run against.

use std::cmp::Reverse;
use std::slice;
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
    match timeout(QUICK_READ, records_of(viewer, slice::from_ref(race), 0)).await {
        Ok(Ok(records)) => runners_of(viewer, race, &records),
        _ => Vec::new(),
    }
}

/// Lists the entrants who are not banned or have since been erased, the house bot, the viewer if they have
/// a game, and this many of the best challengers.
pub(super) async fn all_runners(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<Runner>> {
    let mut of_each = runners_of_each(viewer, slice::from_ref(race), challengers).await?;
    Ok(of_each.pop().unwrap_or_default())
}

/// Does [`all_runners`] for several races, with the queries of one.
async fn runners_of_each(
    viewer: Viewer<'_>,
    races: &[Race],
    challengers: usize,
) -> Result<Vec<Vec<Runner>>> {
    let services = viewer.services();
    let records = records_of(viewer, races, challengers).await?;
    let mut erased = services.store.read().await?.erased_runners(races).await?;
    let mut of_each = Vec::new();
    for race in races {
        let mut runners = runners_of(viewer, race, &records);
        runners.extend(
            erased
                .extract_if(.., |(id, _)| *id == race.id)
                .map(|(_, runner)| runner),
        );
        if race.house_run.is_some() {
            let race = race.clone();
            let running = services.background.run(move || house_bot(&race));
            runners.extend(running.await.map(|bot| bot.finish));
        }
        of_each.push(runners);
    }
    Ok(of_each)
}

pub(crate) async fn field(viewer: Viewer<'_>, race: &Race) -> Result<Field> {
    let store = &viewer.services().store;
    let mut ghosts = Vec::from_iter(house_bot(race));
    let erased = store
        .read()
        .await?
        .erased_runners(slice::from_ref(race))
        .await?;
    let mut others: Vec<_> = erased.into_iter().map(|(_, runner)| runner).collect();
    let records = records_of(viewer, slice::from_ref(race), CHALLENGERS_SHOWN).await?;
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
    let runners = runners_of_each(viewer, &races, 1).await?;
    for (race, runners) in races.into_iter().zip(runners) {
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
    let mut scored_after = race.format.length();
    let has_run = race.outcome != Some(RaceOutcome::CalledOff);
    while has_run && let Some(turn) = playback.advance() {
        if turn.points > 0 {
            scored_after = playback.ms() as Millis;
        }
    }
    let role = RunnerRole::HouseBot(run.bot());
    let finish = Runner::at(
        role,
        house_bot::name(),
        race.format,
        *playback.game(),
        scored_after,
    );
    playback.seek(0);
    Some(Ghost { finish, playback })
}

/// Lists a race's entrants who are not banned, and the other runners whose games are among `records`.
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
    let records = records
        .iter()
        .filter(|record| record.kind.race() == Some(race.id));
    let has_no_game = |player: &PlayerId| records.clone().all(|record| record.player != *player);
    let at_start = |player| Some(Runner::entrant(race, player, name_of(player)?, None));
    let runners = records.clone().filter_map(of_game);
    runners
        .chain(race.players().filter(has_no_game).filter_map(at_start))
        .collect()
}

/// Reads the games that count in these races' standings: the entrants', the viewer's, and some
/// challengers'.
async fn records_of(
    viewer: Viewer<'_>,
    races: &[Race],
    challengers: usize,
) -> Result<Vec<GameRecord>> {
    let services = viewer.services();
    let others = if challengers > 0 { MAX_FROM_MEMORY } else { 0 };
    let in_memory = |race: &Race| {
        services
            .core
            .games_in_race(race.id, race.players().chain(viewer.player()), others)
    };
    let mut records: Vec<_> = races.iter().flat_map(in_memory).collect();
    let ids: Vec<_> = races.iter().map(|race| race.id).collect();
    let mut sql = services.store.read().await?;
    records.extend(
        sql.records_of_races(&ids, viewer.player(), challengers)
            .await?,
    );
    // Of two copies of a game the later is first, and stays.
    records.sort_by_key(|record| (record.id, Reverse(record.version())));
    records.dedup_by_key(|record| record.id);
    records.retain(|record| record.rank_status != RankStatus::Removed);
    Ok(records)
}
