//! A player's file, as `admin player` and `export` give it.

use serde_json::{Value, json};

use crate::model::admin_log::LogEntry;
use crate::model::ban::{Ban, BanTarget};
use crate::model::membership::Membership;
use crate::model::player::NameLock;
use crate::model::time::{SECOND, Timestamp};
use crate::service::player_file::{FiledKey, PlayerFile};

/// An object, without the actions.
pub(super) fn file(file: &PlayerFile) -> Value {
    let former_names = file.former_names.iter().map(|former| json!(former.name));
    let renames = file.former_names.iter();
    let renames =
        renames.map(|former| json!({ "from": former.name, "at": former.until.rfc_3339() }));
    let bans = file.bans.iter();
    let bans = bans.map(|(target, terms)| ban(&ban_target(file, target), terms));
    json!({
        "name": file.profile.name,
        "name_locked": file.name_lock == NameLock::Locked,
        "private": file.profile.private,
        "former_names": Value::from_iter(former_names),
        "renames": Value::from_iter(renames),
        "keys": Value::from_iter(file.keys.iter().map(key)),
        "last_seen": file.last_seen.map(Timestamp::rfc_3339),
        "last_address": file.last_address.map(|last| last.address),
        "last_address_at": file.last_address.map(|last| last.at.rfc_3339()),
        "bans": Value::from_iter(bans),
    })
}

pub(super) fn ban_target(file: &PlayerFile, target: &BanTarget) -> String {
    target.describe(|_| file.profile.name.clone())
}

/// `reason` is left out if there is none.
pub(super) fn ban(target: &str, ban: &Ban) -> Value {
    let unix_seconds = ban.expiry.0.map(|until| until.0 / SECOND);
    let mut object = json!({ "target": target, "until": unix_seconds });
    if let Some(reason) = ban.reason.text() {
        object["reason"] = reason.into();
    }
    object
}

pub(super) fn membership(key: &FiledKey) -> Option<&'static str> {
    Some(match key.membership.as_ref()?.membership {
        Membership::Admitted => "admitted",
        Membership::Revoked(_) => "revoked",
    })
}

fn key(key: &FiledKey) -> Value {
    let credential = &key.linked.credential;
    let stored = key.membership.as_ref();
    json!({
        "fingerprint": credential.label(),
        "kind": credential.kind(),
        "added": key.linked.added_at.rfc_3339(),
        "membership": membership(key),
        "membership_since": stored.map(|stored| stored.since.rfc_3339()),
        "invitation": stored.and_then(|stored| stored.invitation).map(|id| id.to_string()),
    })
}

/// Without the admin, whom a player is not told.
pub(super) fn action(entry: &LogEntry) -> Value {
    json!({
        "at": entry.at.rfc_3339(),
        "action": entry.action.command,
        "target": entry.action.target,
        "detail": entry.action.detail,
        "reason": entry.action.reason,
    })
}
