//! Standings, and finished races to run against.

use std::cmp::Reverse;

use super::{is_blocked, read_finished, with_finishers};
use crate::coach::house;
use crate::game::playback::Playback;
use crate::model::id::RaceId;
use crate::model::listing::PastRace;
use crate::model::name::Name;
use crate::model::race::{RACE_LENGTH, Race};
use crate::model::record::{GameRecord, RankStatus};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::Millis;
use crate::service::State;
use crate::service::error::RequestError;
use crate::service::recordings::{self, Recording};
use crate::service::viewer::Viewer;

/// A challenger runs against this many of a race's best. The rest show only in the standings.
const MAX_GHOSTS: usize = 8;
const CHALLENGERS_SHOWN: usize = 50;
/// Of a race's games in memory. The rest are read as they were last saved.
const MAX_FROM_MEMORY: usize = 256;
const RECENT_RACES: usize = 30;

/// A recorded run that others race against.
pub(crate) struct Ghost {
    /// How the run ended.
    pub finish: Runner,
    pub playback: Playback,
}

pub(crate) struct FinishedRace {
    pub race: Race,
    /// The best entrants, and the house bot if it ran.
    pub ghosts: Vec<Ghost>,
    /// The rest of the standings: the other entrants, the best challengers, and the viewer.
    pub others: Vec<Runner>,
}

/// The entrants who have a game in this race, and the viewer if they have.
pub(crate) async fn runners(viewer: Viewer<'_>, race: &Race) -> Result<Vec<Runner>, RequestError> {
    runners_with(viewer, race, 0).await
}

/// The same, and this many of the best challengers.
async fn runners_with(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<Runner>, RequestError> {
    let records = records_of(viewer, race, challengers).await?;
    Ok(records
        .iter()
        .map(|record| Runner::of(record, viewer.name_of(record.player)))
        .collect())
}

pub(crate) async fn finished(viewer: Viewer<'_>, id: RaceId) -> Result<FinishedRace, RequestError> {
    let services = viewer.services();
    let race = read_finished(services, id).await?;
    let mut ghosts = Vec::from_iter(house_bot(&race));
    let mut others = services.store.read().await?.erased_runners(&race).await?;
    let mut records = records_of(viewer, &race, CHALLENGERS_SHOWN).await?;
    records.sort_by_key(|record| Reverse(record.game.score()));
    for record in records {
        let finish = Runner::of(&record, viewer.name_of(record.player));
        if record.rank_status != RankStatus::Ranked || ghosts.len() >= MAX_GHOSTS {
            others.push(finish);
            continue;
        }
        match recordings::load(viewer, record).await {
            Ok(Recording { playback, .. }) => ghosts.push(Ghost { finish, playback }),
            // One damaged run must not close the race to challengers.
            Err(RequestError::DamagedGame) => others.push(finish),
            Err(error) => return Err(error),
        }
    }
    Ok(FinishedRace {
        race,
        ghosts,
        others,
    })
}

/// Finished races in which someone moved, newest first.
pub(crate) async fn recent(viewer: Viewer<'_>) -> Result<Vec<PastRace>, RequestError> {
    let services = viewer.services();
    let now = services.now();
    // Races that are still running would otherwise crowd out the finished ones on a busy site.
    let limit = RECENT_RACES + services.state().races.count();
    let started = services
        .store
        .read()
        .await?
        .recent_races(now, limit)
        .await?;
    let if_over = |state: &State, race: &Race| {
        let race = with_finishers(state, race.clone());
        race.is_over(now).then_some(race)
    };
    let mut past = Vec::new();
    for race in services.read_each(&started, if_over).await {
        if past.len() == RECENT_RACES {
            break;
        }
        if !is_blocked(services, race.room()) {
            past.extend(past_race(viewer, race).await?);
        }
    }
    Ok(past)
}

pub(crate) fn house_bot(race: &Race) -> Option<Ghost> {
    let run = race.house_run.as_ref()?;
    let mut playback = house::playback(run, race.start());
    let mut scored_after = RACE_LENGTH;
    while let Some(turn) = playback.advance() {
        if turn.points > 0 {
            scored_after = playback.ms() as Millis;
        }
    }
    let finish = Runner {
        scored_after,
        game: *playback.game(),
        blocked: playback.game().is_over(),
        // No player can have this name, which holds a space.
        ..Runner::at_start(
            RunnerRole::HouseBot(run.bot()),
            Name::stored("house bot"),
            race,
        )
    };
    playback.seek(0);
    Some(Ghost { finish, playback })
}

/// `None` if no entrant moved.
async fn past_race(viewer: Viewer<'_>, race: Race) -> Result<Option<PastRace>, RequestError> {
    let mut runners = runners_with(viewer, &race, 1).await?;
    let has_raced =
        |runner: &Runner| matches!(runner.role, RunnerRole::Entrant(_)) && runner.game.moves() > 0;
    if !runners.iter().any(has_raced) {
        return Ok(None);
    }
    let has_run =
        |player| race.entrant(player).is_some() || runners.iter().any(|runner| runner.is(player));
    let attempted = viewer.player().is_some_and(has_run);
    let store = &viewer.services().store;
    runners.extend(store.read().await?.erased_runners(&race).await?);
    if race.house_run.is_some() {
        let race = race.clone();
        let running = viewer.services().background.run(move || house_bot(&race));
        runners.extend(running.await.map(|bot| bot.finish));
    }
    let best = runners.into_iter().min_by(Runner::compare);
    Ok(best.map(|best| PastRace {
        race,
        best,
        attempted,
    }))
}

/// The games that count in a race's standings: the entrants', the viewer's, and some challengers'.
async fn records_of(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<GameRecord>, RequestError> {
    let services = viewer.services();
    let mut records: Vec<GameRecord> = {
        let games = &services.state().games;
        let entrants = race.entrants.iter().map(|entrant| entrant.player);
        let players = entrants.chain(viewer.player());
        let attempts = players.filter_map(|player| games.attempt_at(race.id, player));
        let others = if challengers > 0 { MAX_FROM_MEMORY } else { 0 };
        let all = attempts.chain(games.in_race(race.id).take(others));
        all.cloned().collect()
    };
    let mut sql = services.store.read().await?;
    records.extend(
        sql.records_of_race(race.id, viewer.player(), challengers)
            .await?,
    );
    // Of two copies of a game the later is first, and stays.
    records.sort_by_key(|record| (record.id, Reverse(record.version())));
    records.dedup_by_key(|record| record.id);

    let state = services.state();
    records.retain(|record| {
        record.rank_status != RankStatus::Removed && state.bans.on_player(record.player).is_none()
    });
    Ok(records)
}
