//! What a site needs besides its database.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::config::Config;
use crate::error::ServerError;

// These are the names in a backup, so they may never change.
const HOST_KEY: &str = "host_key";
const SETTINGS: &str = "config.toml";
const MEMBERS: &str = "members";

/// The files that a backup holds. Any of them may be missing.
pub(super) struct SiteFiles {
    pub host_key: Option<Vec<u8>>,
    pub settings: Option<Vec<u8>>,
    pub members: Option<Vec<u8>>,
}

impl SiteFiles {
    /// Reads the files of a site. One that is not there is left out, since the database is worth
    /// saving without it.
    pub fn read(config: &Config) -> Result<SiteFiles, ServerError> {
        let read = |path: &Path| match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(ServerError::file("back up", path)),
        };
        let settings = config.source.text();
        Ok(SiteFiles {
            host_key: read(&config.host_key)?,
            settings: (!settings.is_empty()).then(|| settings.into()),
            members: config.members_file.as_deref().map_or(Ok(None), read)?,
        })
    }

    /// Lists the files that the settings name, and that are not there.
    pub fn missing<'a>(&self, config: &'a Config) -> Vec<&'a Path> {
        let host_key = Some(&*config.host_key).filter(|_| self.host_key.is_none());
        let members = config
            .members_file
            .as_deref()
            .filter(|_| self.members.is_none());
        host_key.into_iter().chain(members).collect()
    }

    pub fn from_named(mut files: HashMap<String, Vec<u8>>) -> SiteFiles {
        SiteFiles {
            host_key: files.remove(HOST_KEY),
            settings: files.remove(SETTINGS),
            members: files.remove(MEMBERS),
        }
    }

    pub fn into_named(self) -> Vec<(&'static str, Vec<u8>)> {
        let all = [
            (HOST_KEY, self.host_key),
            (SETTINGS, self.settings),
            (MEMBERS, self.members),
        ];
        all.into_iter()
            .filter_map(|(name, file)| Some((name, file?)))
            .collect()
    }
}
