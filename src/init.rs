//! `ssh2048 init`: writes a new site's settings and its host key.

use std::path::{Path, PathBuf};

use crate::config::{Config, SettingsFile, read_text};
use crate::error::ServerError;
use crate::maintenance::new_file::write_settings;
use crate::model::accounts::public_key::{AuthorizedKeyError, read_key_file};
use crate::server::{check_may_create_host_key, read_and_check};
use crate::ssh::HostKey;
use crate::store::Store;

/// The line of the commented settings that closes a site, once its `#` is gone.
const MEMBERS_ONLY: &str = "access = \"members\"";

/// Writes commented settings at `path`, for which `local` has been loaded, and makes a host key if
/// there is none. Returns the new settings, and the key's fingerprint.
pub async fn init(
    local: &Config,
    path: &Path,
    admin_files: &[PathBuf],
    is_for_members: bool,
) -> Result<(Config, String), ServerError> {
    if !SettingsFile::is_place_free(path) {
        return Err(ServerError::new(
            format!("{} exists, and nothing is ever overwritten", path.display()),
            format!(
                "to change that site, set `admins` or `{MEMBERS_ONLY}` in it, and run `ssh2048 admin reload`"
            ),
        ));
    }
    let mut settings = SettingsFile::new(&match is_for_members {
        true => SettingsFile::COMMENTED.replace(&format!("# {MEMBERS_ONLY}"), MEMBERS_ONLY),
        false => SettingsFile::COMMENTED.to_owned(),
    });
    settings.move_to(path, local);
    let admins: Result<Vec<_>, _> = admin_files.iter().map(|file| key_lines(file)).collect();
    settings.set("admins", admins?.concat());
    let config = Config::from_text(settings.text(), path)
        .map_err(|cause| ServerError::new("cannot use the new settings", cause))?;

    let host_key = match read_and_check(&config)? {
        (_, Some(key)) => key,
        (_, None) => {
            let site = Store::try_out(&config.database).await;
            check_may_create_host_key(&config, &site.map_err(ServerError::database(&config))?)?;
            HostKey::create(&config.host_key).map_err(ServerError::host_key(&config))?
        }
    };
    write_settings(path, settings.text().as_bytes()).map_err(ServerError::file("write", path))?;
    Ok((config, host_key.fingerprint()))
}

/// Returns the lines of a file of public keys, which must have one at least.
fn key_lines(file: &Path) -> Result<Vec<String>, ServerError> {
    let refused =
        |problem: String| ServerError::new(format!("cannot use {}", file.display()), problem);
    let text = read_text(file).map_err(ServerError::file("read", file))?;
    match read_key_file(&text) {
        Ok(keys) if keys.is_empty() => Err(refused("it has no key; give a .pub file".to_owned())),
        Ok(keys) => Ok(keys.into_iter().map(|(_, line)| line.to_owned()).collect()),
        Err(bad) if bad.problem == AuthorizedKeyError::Private => Err(refused(
            "it is a private key; give the file that ends in .pub".to_owned(),
        )),
        Err(bad) => Err(refused(bad.to_string())),
    }
}
