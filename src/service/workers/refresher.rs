//! Wakes the screens whose leaderboards and other lists are out of date.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::yield_now;
use tokio::time::sleep;

use crate::live::list_readers::ListAge;
use crate::model::leaderboard::ShownScores;
use crate::model::listing::ListVersion;
use crate::service::{Services, leaderboard};

const PERIOD: Duration = Duration::from_millis(200);
const PERIOD_UNDER_OVERLOAD: Duration = Duration::from_secs(2);
/// This many screens are woken in each tick of the timer, which is about a millisecond.
const WOKEN_AT_ONCE: usize = 16;
const NEXT_TICK: Duration = Duration::from_micros(1);

pub(super) async fn run(services: Arc<Services>) {
    let mut shown_by_all = None;
    let mut clock_offset = services.clock.offset();
    loop {
        let period = if services.load_shedder.sheds_fresh_lists() {
            PERIOD_UNDER_OVERLOAD
        } else {
            PERIOD
        };
        sleep(period).await;

        // Only tests move the clock. Screens that wait for a time must then look again.
        if clock_offset != services.clock.offset() {
            clock_offset = services.clock.offset();
            services.list_readers.lock().wake_all();
        }
        let playing = services.state().sessions.playing_count();
        services.load_shedder.set_playing_count(playing);

        let version = services.state().topics.list_version();
        if shown_by_all == Some(version) {
            continue;
        }
        if services.list_readers.lock().all_show(version) {
            shown_by_all = Some(version);
        } else {
            wake_due_screens(&services, version).await;
        }
    }
}

async fn wake_due_screens(services: &Services, version: ListVersion) {
    let max_age = services.load_shedder.max_list_age();
    let due = services
        .list_readers
        .lock()
        .due(version, max_age, services.now());
    for screens in due.chunks(WOKEN_AT_ONCE) {
        let now = services.now();
        let max_age = services.load_shedder.max_list_age();
        let mut woke_any = false;
        // A screen whose player has moved in the meantime is fresh already.
        for screen in screens
            .iter()
            .filter(|screen| screen.is_due(version, max_age, now))
        {
            if is_affected(services, screen, version) {
                screen.wake();
                woke_any = true;
            } else {
                screen.mark_unaffected(version, now);
            }
        }
        if woke_any {
            sleep(NEXT_TICK).await;
        } else {
            yield_now().await;
        }
    }
}

/// Whether the screen would look different if it read its lists again.
pub(in crate::service) fn is_affected(
    services: &Services,
    screen: &ListAge,
    version: ListVersion,
) -> bool {
    if screen.is_behind_site(version) {
        return true;
    }
    match screen.shown() {
        ShownScores::Nothing => false,
        ShownScores::Page(stamp) => !leaderboard::is_current(services, &stamp),
        ShownScores::LiveGames => true,
    }
}
