//! Changing the settings of a running server.

use super::{ServerSettings, Services, members};

/// The operator's settings as they are now.
pub(crate) struct NewSettings {
    pub settings: ServerSettings,
    /// The names of those that have changed, and cannot change while the server runs.
    pub needing_restart: Vec<&'static str>,
}

/// Reads the settings again, or says what is wrong with them.
pub(crate) type SettingsReader = Box<dyn FnMut() -> Result<NewSettings, String> + Send>;

pub(crate) fn set_reader(services: &Services, reader: SettingsReader) {
    *services.settings_reader.lock() = reader;
}

/// Returns the changed settings that need a restart. On an error, the old settings all stay.
pub(crate) fn reload(services: &Services) -> Result<Vec<&'static str>, String> {
    // The lock is kept to the end, so that of two reloads the later one wins.
    let mut read = services.settings_reader.lock();
    let new = read().inspect_err(|error| {
        tracing::error!(%error, "cannot reload; keeping the old settings");
        services.settings.write().mark_reload_failed(error.clone());
    })?;
    services.settings.write().replace(&new.settings);
    let settings = services.settings();
    let mut state = services.state();
    members::end_strangers_sessions(&mut state, &settings);
    state.topics.mark_lists_changed();
    drop(state);
    for setting in &new.needing_restart {
        tracing::warn!(setting, "this change needs a restart");
    }
    tracing::info!("reloaded the settings");
    Ok(new.needing_restart)
}
