//! Standings, and finished races to run against.

use super::with_finishers;
use crate::coach::house;
use crate::game::playback::Playback;
use crate::model::id::RaceId;
use crate::model::listing::PastRace;
use crate::model::race::{MAX_RUNNERS, Race};
use crate::model::record::{GameRecord, RankStatus};
use crate::model::runner::{Runner, RunnerRole};
use crate::service::error::RequestError;
use crate::service::history::playback_of;
use crate::service::viewer::Viewer;

const CHALLENGERS_SHOWN: usize = 50;
const RECENT_RACES: usize = 30;

/// A recorded run that others race against.
pub(crate) struct Ghost {
    /// How the run ended.
    pub finish: Runner,
    pub playback: Playback,
}

pub(crate) struct FinishedRace {
    pub race: Race,
    /// The entrants, and the house bot if it ran.
    pub ghosts: Vec<Ghost>,
    /// The rest of the standings: the best challengers, and the viewer.
    pub others: Vec<Runner>,
}

/// The entrants who have a game in this race, and the viewer if they have.
pub(crate) async fn runners(viewer: Viewer<'_>, race: &Race) -> Result<Vec<Runner>, RequestError> {
    let records = records_of(viewer, race, 0).await?;
    Ok(records
        .iter()
        .map(|record| Runner::of(record, viewer.name_of(record.player)))
        .collect())
}

pub(crate) async fn finished(viewer: Viewer<'_>, id: RaceId) -> Result<FinishedRace, RequestError> {
    let services = viewer.services();
    let stored = services
        .store
        .read()
        .await?
        .race(id)
        .await?
        .ok_or(RequestError::UnknownRace)?;
    let race = with_finishers(&services.state(), stored);
    if !race.is_over(services.now()) {
        return Err(RequestError::RaceNotOver);
    }
    let mut ghosts = Vec::from_iter(house_bot(&race));
    let mut others = Vec::new();
    for record in records_of(viewer, &race, CHALLENGERS_SHOWN).await? {
        let finish = Runner::of(&record, viewer.name_of(record.player));
        if record.rank_status == RankStatus::Ranked && ghosts.len() < MAX_RUNNERS {
            ghosts.push(Ghost {
                finish,
                playback: playback_of(services, &record).await?,
            });
        } else {
            others.push(finish);
        }
    }
    Ok(FinishedRace {
        race,
        ghosts,
        others,
    })
}

/// Finished races, newest first.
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
    let mut past = Vec::new();
    for race in started {
        let race = with_finishers(&services.state(), race);
        if race.is_over(now) && past.len() < RECENT_RACES {
            past.push(past_race(viewer, race).await?);
        }
    }
    Ok(past)
}

pub(crate) fn house_bot(race: &Race) -> Option<Ghost> {
    if !race.has_house_bot() {
        return None;
    }
    let playback = Playback::new(race.start(), house::run(race.start()));
    let mut end = playback.clone();
    end.seek(u32::MAX);
    let finish = Runner {
        game: *end.game(),
        blocked: end.game().is_over(),
        ..Runner::house_bot(race)
    };
    Some(Ghost { finish, playback })
}

async fn past_race(viewer: Viewer<'_>, race: Race) -> Result<PastRace, RequestError> {
    let mut runners = runners(viewer, &race).await?;
    let has_run =
        |player| race.entrant(player).is_some() || runners.iter().any(|runner| runner.is(player));
    let attempted = viewer.player().is_some_and(has_run);
    runners.retain(|runner| matches!(runner.role, RunnerRole::Entrant(_)));
    runners.extend(house_bot(&race).map(|bot| bot.finish));
    let winner = runners.into_iter().min_by_key(Runner::sort_key);
    Ok(PastRace {
        race,
        winner,
        attempted,
    })
}

/// The games that count in a race's standings: the entrants', the viewer's, and some challengers'.
async fn records_of(
    viewer: Viewer<'_>,
    race: &Race,
    challengers: usize,
) -> Result<Vec<GameRecord>, RequestError> {
    let services = viewer.services();
    let is_wanted = |record: &&GameRecord| {
        challengers > 0
            || race.entrant(record.player).is_some()
            || viewer.player() == Some(record.player)
    };
    let mut records: Vec<_> = services
        .state()
        .games
        .in_race(race.id)
        .filter(is_wanted)
        .cloned()
        .collect();
    let mut sql = services.store.read().await?;
    records.extend(
        sql.records_of_race(race.id, viewer.player(), challengers)
            .await?,
    );
    // The sort is stable, so of two copies of a game the one from memory is first, and stays.
    records.sort_by_key(|record| record.id);
    records.dedup_by_key(|record| record.id);

    let bans = services.state().bans.clone();
    records.retain(|record| {
        record.rank_status != RankStatus::Removed && bans.on_player(record.player).is_none()
    });
    Ok(records)
}
