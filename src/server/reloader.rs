//! The handle by which a running server is reloaded or drained.

use std::sync::Arc;

use super::settings::settings;
use super::{ServerError, access};
use crate::config::{Config, ConfigError};
use crate::service::reconfigure::{self, NewSettings};
use crate::service::{Services, drain};

/// Changes the settings of a running server, or drains it.
#[derive(Clone)]
pub struct Reloader {
    services: Arc<Services>,
    started_with: Arc<Config>,
}

impl Reloader {
    pub(super) fn new(services: Arc<Services>, config: Config) -> Reloader {
        let reloader = Reloader {
            services,
            started_with: Arc::new(config.clone()),
        };
        reloader.set_source(move || Ok(config.clone()));
        reloader
    }

    pub(super) fn services(&self) -> &Arc<Services> {
        &self.services
    }

    /// Has [`Server::run`](super::Server::run) end once this server's races have, and all is saved.
    /// Meanwhile `/readyz` answers 503, the players are told, and no race starts here.
    pub fn drain(&self) {
        drain::start(&self.services);
    }

    /// Applies the settings that can change while serving, and makes `config` the source for
    /// `admin reload`. On an error, the old ones all stay.
    pub fn reload(&self, config: &Config) -> Result<(), ServerError> {
        let config = config.clone();
        self.set_source(move || Ok(config.clone()));
        self.reload_from_source()
    }

    /// Says where `admin reload` and [`Reloader::reload_from_source`] get the settings.
    pub fn set_source(
        &self,
        mut load: impl FnMut() -> Result<Config, ConfigError> + Send + 'static,
    ) {
        let started_with = self.started_with.clone();
        let read = move || {
            let config = load().map_err(|error| error.to_string())?;
            prepare(&started_with, config).map_err(|error| error.to_string())
        };
        reconfigure::set_reader(&self.services, Box::new(read));
    }

    /// Does what `admin reload` does. A failure is logged, and shows in `admin status`.
    pub fn reload_from_source(&self) -> Result<(), ServerError> {
        let reloaded = reconfigure::reload(&self.services).map(drop);
        reloaded.map_err(|cause| ServerError::new("cannot reload", cause))
    }
}

fn prepare(old: &Config, new: Config) -> Result<NewSettings, ServerError> {
    let fixed = [
        ("listen", old.listen != new.listen),
        ("host_key", old.host_key != new.host_key),
        ("database", old.database != new.database),
        ("bus", old.bus != new.bus),
        ("metrics_listen", old.metrics_listen != new.metrics_listen),
        ("web_listen", old.web_listen != new.web_listen),
        ("log_format", old.log_format != new.log_format),
    ];
    let changed = fixed.into_iter().filter(|&(_, has_changed)| has_changed);
    let in_force = Config {
        web_listen: old.web_listen,
        ..new
    };
    let settings = settings(&in_force)?;
    access::mark_host_key(old, in_force.members_only());
    Ok(NewSettings {
        settings,
        needing_restart: changed.map(|(name, _)| name).collect(),
    })
}
