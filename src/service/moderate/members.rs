//! Listing members, and admitting or revoking one.

use std::collections::BTreeMap;

use super::{Admin, players};
use crate::model::admin_log::AdminAction;
use crate::model::admin_reason::AdminReason;
use crate::model::credential::Credential;
use crate::model::id::PlayerId;
use crate::model::membership::{MemberKind, Membership, StoredMembership};
use crate::model::name::Name;
use crate::service::error::RequestError;
use crate::service::{members, save};

/// A key or a pass that is let in, or that has been revoked.
pub(crate) struct MemberLine {
    pub credential: Credential,
    /// `None` if it is revoked.
    pub kind: Option<MemberKind>,
    /// `None` until it has played.
    pub name: Option<Name>,
    pub stored: Option<StoredMembership>,
    /// From its line of `authorized_keys`.
    pub comment: String,
}

/// Who an admin means, with the keys and passes that they have.
struct Person {
    player: Option<PlayerId>,
    description: String,
    credentials: Vec<Credential>,
}

/// Admins first and the revoked last, and otherwise in order of name.
pub(crate) async fn list(admin: &Admin) -> Result<Vec<MemberLine>, RequestError> {
    let services = admin.services();
    let settings = services.settings();
    let mut sql = services.store.read().await?;
    let in_settings = settings
        .admins()
        .credentials()
        .chain(settings.members_in_file().credentials());
    let mut all: BTreeMap<_, _> = in_settings.map(|key| (key.clone(), None)).collect();
    for stored in sql.memberships().await? {
        all.insert(stored.credential.clone(), Some(stored));
    }
    let mut lines = Vec::new();
    for (credential, stored) in all {
        let as_admin = settings.admins().get(&credential);
        let in_file = settings.members_in_file().get(&credential);
        let membership = stored.as_ref().map(|stored| &stored.membership);
        let online = services.state().players.online_with(&credential);
        let player = online.or(sql.owner_of(&credential).await?);
        lines.push(MemberLine {
            kind: MemberKind::of(as_admin.is_some(), membership, in_file.is_some()),
            name: player.map(|player| services.state().players.name(player)),
            comment: as_admin
                .or(in_file)
                .map(|key| key.comment.clone())
                .unwrap_or_default(),
            credential,
            stored,
        });
    }
    lines.sort_by_cached_key(|line| (line.kind.is_none(), line.kind, line.name.clone()));
    Ok(lines)
}

/// `text` is a player's name, for all their keys, or one key's fingerprint. Gives who that is.
pub(crate) async fn admit(
    admin: &Admin,
    text: &str,
    reason: &AdminReason,
) -> Result<String, RequestError> {
    let person = find(admin, text).await?;
    let action = AdminAction::new("admit", &person.description, reason);
    change(admin, &person, Membership::Admitted, action).await?;
    Ok(person.description)
}

/// As [`admit`]. It holds even for a key that is in the members' file.
pub(crate) async fn revoke(
    admin: &Admin,
    text: &str,
    reason: &AdminReason,
) -> Result<String, RequestError> {
    let person = find(admin, text).await?;
    let settings = admin.services().settings();
    if person
        .credentials
        .iter()
        .any(|key| settings.admins().get(key).is_some())
    {
        return Err(RequestError::AdminIsMember);
    }
    let action = AdminAction::new("revoke", &person.description, reason);
    change(admin, &person, Membership::Revoked(reason.clone()), action).await?;
    Ok(person.description)
}

async fn change(
    admin: &Admin,
    person: &Person,
    membership: Membership,
    action: AdminAction,
) -> Result<(), RequestError> {
    let mut transaction = admin.services().begin().await?;
    for credential in &person.credentials {
        let stored = StoredMembership {
            credential: credential.clone(),
            membership: membership.clone(),
            since: admin.services().now(),
            invitation: None,
        };
        members::write(&mut transaction, stored).await?;
    }
    Ok(admin
        .commit(transaction, action.done_to(person.player))
        .await?)
}

async fn find(admin: &Admin, text: &str) -> Result<Person, RequestError> {
    let services = admin.services();
    if let Some(credential) = Credential::from_fingerprint(text) {
        let player = services.store.read().await?.owner_of(&credential).await?;
        let description = match player {
            Some(player) => format!("{text} ({})", services.state().players.name(player)),
            None => text.to_owned(),
        };
        return Ok(Person {
            player,
            description,
            credentials: vec![credential],
        });
    }
    let player = match players::find(admin, text).await {
        Err(RequestError::UnknownPlayer) => return Err(RequestError::UnknownMember),
        found => found?,
    };
    save::store_player(services, player.id).await?;
    let linked = services.store.read().await?.credentials(player.id).await?;
    Ok(Person {
        player: Some(player.id),
        description: player.name.to_string(),
        credentials: linked.into_iter().map(|linked| linked.credential).collect(),
    })
}
