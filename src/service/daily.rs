//! How a player stands with today's daily.

use std::time::Duration;

use tokio::time::timeout;

use super::latest::Latest;
use super::viewer::Viewer;
use super::{history, rankings};
use crate::model::daily::DailyState;
use crate::model::id::PlayerId;
use crate::model::leaderboard::{Category, LeaderboardPage};
use crate::model::time::Day;

/// A game in memory must open while the database is away, so it does not wait long for a streak.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Lists the days on which a player has played the daily, newest first. Returns `None` if
/// they cannot be read just now.
pub(crate) async fn days_played(viewer: Viewer<'_>, player: PlayerId) -> Option<Vec<Day>> {
    let reading = timeout(
        LONGEST_WAIT,
        Latest::of(viewer.services(), player).daily_days(),
    );
    reading.await.ok()?.ok()
}

/// As far as memory knows, to which a daily that is only started looks played.
pub(crate) fn known_state(viewer: Viewer) -> DailyState {
    state_on(&todays_rank(viewer))
}

/// It waits for the database only if the viewer has played, and then briefly.
pub(crate) async fn state(viewer: Viewer<'_>) -> DailyState {
    let page = todays_rank(viewer);
    match &page.own {
        Some(own) if history::is_in_progress(viewer, own.entry.game).await => DailyState::Started {
            score: own.entry.score,
        },
        _ => state_on(&page),
    }
}

fn todays_rank(viewer: Viewer) -> LeaderboardPage {
    rankings::own_rank(viewer, Category::Daily.main(viewer.services().now().day()))
}

fn state_on(page: &LeaderboardPage) -> DailyState {
    match (&page.own, page.placing()) {
        (Some(own), Some(placing)) => DailyState::Played {
            score: own.entry.score,
            placing,
        },
        _ => DailyState::Unplayed,
    }
}
