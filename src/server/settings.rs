//! Checking the settings that can change while a server runs, and reading the files that they name.

use std::io::ErrorKind;
use std::path::Path;

use super::descriptors::fitted_limits;
use super::error::ServerError;
use crate::config::{Config, Site, read_text};
use crate::model::credential::AuthorizedKeys;
use crate::model::site::{SiteText, SiteTextError};
use crate::service::{CheckedSettings, ServerSettings};
use crate::ssh::read_authorized_key;
use crate::text::Text;

/// It also fits the limit on connections to the limit on open files.
pub(super) fn settings(config: &Config) -> Result<ServerSettings, ServerError> {
    let members = config.members_file.as_deref().map(members_in);
    let checked = CheckedSettings {
        admins: admins(&config.admins)?,
        members_in_file: members.transpose()?.unwrap_or_default(),
        site: site_text(&config.site)?,
    };
    Ok(ServerSettings::new(config, fitted_limits(config), checked))
}

fn admins(entries: &[String]) -> Result<AuthorizedKeys, ServerError> {
    let read = |(number, entry): (usize, &String)| {
        read_authorized_key(entry)
            .map_err(|cause| ServerError::new(format!("entry {number} of `admins`"), cause))
    };
    (1..).zip(entries).map(read).collect()
}

fn members_in(file: &Path) -> Result<AuthorizedKeys, ServerError> {
    let name = file.display();
    let text = read_text(file).map_err(|cause| {
        let cause = match cause.kind() {
            ErrorKind::NotFound => format!("{cause}; make it, or leave `members_file` out"),
            _ => cause.to_string(),
        };
        ServerError::new(format!("cannot read {name}"), cause)
    })?;
    let read = |(number, line): (usize, &str)| {
        read_authorized_key(line)
            .map_err(|cause| ServerError::new(format!("{name}, line {number}"), cause))
    };
    // Joining files that Windows wrote leaves a byte order mark at the start of each.
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    let lines = (1..).zip(lines);
    let keys = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    keys.map(read).collect()
}

fn site_text(site: &Site) -> Result<SiteText, ServerError> {
    SiteText::new(&site.name, &site.welcome, &site.contact).map_err(|error| {
        let SiteTextError { setting, problem } = error;
        ServerError::new(
            format!("`{setting}` under [site]"),
            Text::from(problem).to_string(),
        )
    })
}
