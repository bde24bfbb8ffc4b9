//! Wakes the screens whose leaderboards and other lists are out of date.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::service::Services;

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

async fn wake_due_screens(services: &Services, version: u64) {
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
            screen.wake();
            woke_any = true;
        }
        if woke_any {
            sleep(NEXT_TICK).await;
        }
    }
}
