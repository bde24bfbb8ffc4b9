//! Reloading the settings of a running server, and draining it: stopping it without cutting a race
//! short or losing a move.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::model::races::LONGEST_RACE;
use crate::model::time::SECOND;
use crate::service::{ServerSettings, Services};

/// A drain waits this long for races, which covers the longest whose countdown has just begun.
const LONGEST_RACE_WAIT: Duration = Duration::from_millis((LONGEST_RACE + 45 * SECOND) as u64);
/// A drained server stays up this long, for a balancer to notice and for players to read the
/// notice.
const LINGER: Duration = Duration::from_secs(5);
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// Starts a drain: it tells the players, and lets no new race start on this server.
pub(crate) fn start_drain(services: &Services) {
    if !services.is_draining() {
        tracing::info!("draining; the server stops once its races have ended and all is saved");
        services.draining.cancel();
        services.core.drain();
    }
}

/// Returns when a drain has started and the server can stop. It waits for the database for as long
/// as that takes.
pub(crate) async fn drained(services: &Services) {
    services.draining.cancelled().await;
    let started = Instant::now();
    let mut needed_at = started;
    while needed_at.elapsed() < LINGER {
        sleep(CHECK_EVERY).await;
        let waits_for_race = started.elapsed() < LONGEST_RACE_WAIT
            && services.core.has_race_in_progress(services.now());
        if waits_for_race || services.health().is_failing_to_save {
            needed_at = Instant::now();
        }
    }
}

/// The operator's settings as they are now.
pub(crate) struct NewSettings {
    pub settings: ServerSettings,
    /// The names of the settings that have changed, but cannot change while the server runs.
    pub needing_restart: Vec<&'static str>,
}

/// Reads the settings again, or says what is wrong with them.
pub(crate) type SettingsReader = Box<dyn FnMut() -> Result<NewSettings, String> + Send>;

#[derive(Default)]
pub(in crate::service) struct Reloads {
    reader: Option<SettingsReader>,
    last_error: Option<String>,
}

/// Returns why the last reload failed, if it did.
pub(in crate::service) fn last_reload_error(services: &Services) -> Option<String> {
    services.reloads.lock().last_error.clone()
}

pub(crate) fn set_settings_reader(services: &Services, reader: SettingsReader) {
    services.reloads.lock().reader = Some(reader);
}

/// Reloads the settings, and returns the changed ones that need a restart. On an error, all the old
/// settings stay.
pub(crate) fn reload(services: &Services) -> Result<Vec<&'static str>, String> {
    // The lock is kept to the end, so that of two reloads the later one wins.
    let mut reloads = services.reloads.lock();
    let read = reloads
        .reader
        .as_mut()
        .ok_or("this server has no settings to read")?;
    let new = read();
    reloads.last_error = new.as_ref().err().cloned();
    let new = new
        .inspect_err(|error| tracing::error!(%error, "cannot reload; keeping the old settings"))?;
    services.core.set_settings(&new.settings);
    for setting in &new.needing_restart {
        tracing::warn!(setting, "this change needs a restart");
    }
    tracing::info!("reloaded the settings");
    Ok(new.needing_restart)
}
