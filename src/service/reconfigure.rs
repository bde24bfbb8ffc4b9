//! Changing the settings of a running server.

use super::{ServerSettings, Services};

/// The operator's settings as they are now.
pub(crate) struct NewSettings {
    pub settings: ServerSettings,
    /// The names of those that have changed, and cannot change while the server runs.
    pub needing_restart: Vec<&'static str>,
}

/// Reads the settings again, or says what is wrong with them.
pub(crate) type SettingsReader = Box<dyn FnMut() -> Result<NewSettings, String> + Send>;

#[derive(Default)]
pub(super) struct Reloads {
    reader: Option<SettingsReader>,
    last_error: Option<String>,
}

/// Returns why the last reload failed, if it did.
pub(super) fn last_error(services: &Services) -> Option<String> {
    services.reloads.lock().last_error.clone()
}

pub(crate) fn set_reader(services: &Services, reader: SettingsReader) {
    services.reloads.lock().reader = Some(reader);
}

/// Returns the changed settings that need a restart. On an error, the old settings all stay.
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
