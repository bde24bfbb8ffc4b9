//! Listing, admitting and revoking members, and making and withdrawing invitations.

use std::collections::{BTreeMap, BTreeSet};

use super::Admin;
use super::players::{self, NamedPlayer};
use crate::cluster::Transaction;
use crate::model::accounts::{Credential, ID_PREFIX, Name, SecretCode};
use crate::model::id::{InvitationId, PlayerId};
use crate::model::moderation::{Invitation, MemberKind, Membership, StoredMembership};
use crate::model::time::Millis;
use crate::service::accounts::{self, members};
use crate::service::error::RequestError;
use crate::service::{Result, Services, map_in_slices};
use crate::store::LockKey;
use crate::text::format::count;

const UNKNOWN_MEMBER: &str = "That is no player's name, and no member's fingerprint or comment. \
    `admin members` lists them, and `ssh-keygen -lf KEY.pub` gives a key's fingerprint.";
const UNKNOWN_INVITATION: &str =
    "No open invitation has that code or id. `admin invites` lists them.";
/// A key or a pass that is let in, or that has been revoked.
pub(crate) struct MemberLine {
    pub credential: Credential,
    /// This is `None` if the key is revoked.
    pub kind: Option<MemberKind>,
    /// This is `None` until the key has played.
    pub name: Option<Name>,
    pub stored: Option<StoredMembership>,
    /// The comment on the key's line of `authorized_keys`.
    pub comment: String,
}

/// The person whom an admin has named.
struct Person {
    player: Option<PlayerId>,
    description: String,
    /// The keys that the admin has named. If there are none, all the player's keys are meant.
    named_keys: Vec<Credential>,
    /// This is false for a key that has no player, no membership and no line in the settings.
    is_known: bool,
}

pub(crate) struct Admitted {
    pub who: String,
    pub is_known: bool,
}

pub(crate) struct Revoked {
    pub who: String,
    /// The invitations that the person joined by, and that would still let them in with a new key.
    pub open_invitations: BTreeSet<InvitationId>,
}

/// Lists the members by name, with admins first and revoked keys last.
pub(crate) async fn list(admin: &Admin) -> Result<Vec<MemberLine>> {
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
    let owners = sql
        .players_with(&Vec::from_iter(all.keys().cloned()))
        .await?;
    drop(sql);
    let line = |(credential, stored): (Credential, Option<StoredMembership>)| {
        let as_admin = settings.admins().get(&credential);
        let in_file = settings.members_in_file().get(&credential);
        let membership = stored.as_ref().map(|stored| &stored.membership);
        let online = services.core.online_with(&credential);
        let player = online.or(owners.get(&credential).map(|owner| owner.id));
        Some(MemberLine {
            kind: MemberKind::of(as_admin.is_some(), membership, in_file.is_some()),
            name: player.map(|player| services.directory.name_even_if_banned(player)),
            comment: as_admin
                .or(in_file)
                .map(|key| key.comment.clone())
                .unwrap_or_default(),
            credential,
            stored,
        })
    };
    let mut lines = map_in_slices(all, line).await;
    lines.sort_by_cached_key(|line| (line.kind.is_none(), line.kind, line.name.clone()));
    Ok(lines)
}

/// Makes a person a member. `text` is a player's name, for all their keys, or a key's fingerprint
/// or comment.
pub(crate) async fn admit(admin: &Admin, text: &str) -> Result<Admitted> {
    let services = admin.services();
    let person = find(admin, text).await?;
    let (mut transaction, credentials) = begin(services, &person).await?;
    let mut has_changed = false;
    for credential in credentials {
        has_changed |= admit_key(services, &mut transaction, credential).await?;
    }
    if !has_changed {
        let why = format!("{} is admitted already", person.description);
        return Err(RequestError::NothingToChange(why));
    }
    let action = admin.action("admit", &person.description);
    admin
        .commit(transaction, action.done_to(person.player))
        .await?;
    Ok(Admitted {
        who: person.description,
        is_known: person.is_known,
    })
}

/// Makes one key a member. Returns false if it has been admitted already.
pub(super) async fn admit_key(
    services: &Services,
    transaction: &mut Transaction<'_>,
    credential: Credential,
) -> Result<bool> {
    let earlier = transaction.sql().membership(&credential).await?;
    if earlier.as_ref().is_some_and(StoredMembership::is_admitted) {
        return Ok(false);
    }
    let settings = services.settings();
    if earlier.is_some() && settings.members_in_file().get(&credential).is_some() {
        // Without the revocation, the members file lets the key in again.
        members::delete_member(transaction, &credential).await?;
    } else {
        let admitted = changed(services, credential, earlier, Membership::Admitted);
        members::write_member(transaction, admitted).await?;
    }
    Ok(true)
}

/// Ends a person's membership, even that of a key in the members file. `text` is as for [`admit`].
pub(crate) async fn revoke(admin: &Admin, text: &str) -> Result<Revoked> {
    let services = admin.services();
    let person = find(admin, text).await?;
    if !person.is_known {
        return Err(RequestError::refused(UNKNOWN_MEMBER));
    }
    let (mut transaction, credentials) = begin(services, &person).await?;
    let mut joined_by = BTreeSet::new();
    let mut has_changed = false;
    for credential in credentials {
        if services.settings().admins().get(&credential).is_some() {
            return Err(RequestError::refused(
                "An admin's key is always let in. Take it out of `admins` first, and reload.",
            ));
        }
        let earlier = transaction.sql().membership(&credential).await?;
        has_changed |= earlier.as_ref().is_none_or(StoredMembership::is_admitted);
        let revoked = changed(
            services,
            credential,
            earlier,
            Membership::Revoked(admin.reason.clone()),
        );
        joined_by.extend(revoked.invitation);
        members::write_member(&mut transaction, revoked).await?;
    }
    if !has_changed {
        let why = format!("{} is revoked already", person.description);
        return Err(RequestError::NothingToChange(why));
    }
    let open = transaction.sql().invitations(services.now()).await?;
    joined_by.retain(|&id| open.iter().any(|invitation| invitation.id == id));
    let action = admin.action("revoke", &person.description);
    admin
        .commit(transaction, action.done_to(person.player))
        .await?;
    Ok(Revoked {
        who: person.description,
        open_invitations: joined_by,
    })
}

fn changed(
    services: &Services,
    credential: Credential,
    earlier: Option<StoredMembership>,
    membership: Membership,
) -> StoredMembership {
    StoredMembership {
        credential,
        membership,
        since: services.now(),
        invitation: earlier.and_then(|earlier| earlier.invitation),
    }
}

/// Starts a transaction in which the person cannot join or link, and returns their keys and passes.
async fn begin<'a>(
    services: &'a Services,
    person: &Person,
) -> Result<(Transaction<'a>, Vec<Credential>)> {
    let mut transaction = services.begin().await?;
    let mut credentials = person.named_keys.clone();
    if let Some(player) = person.player {
        transaction.lock(LockKey::Player(player)).await?;
        if credentials.is_empty() {
            let linked = transaction.sql().credentials(player).await?;
            credentials.extend(linked.into_iter().map(|linked| linked.credential));
        }
    }
    if credentials.is_empty() {
        return Err(RequestError::refused(UNKNOWN_MEMBER));
    }
    Ok((transaction, credentials))
}

async fn find(admin: &Admin, text: &str) -> Result<Person> {
    let services = admin.services();
    if let Some(credential) = Credential::from_fingerprint(text) {
        return with_keys(services, text, vec![credential]).await;
    }
    let settings = services.settings();
    let lists = [settings.admins(), settings.members_in_file()];
    let commented = BTreeSet::from_iter(lists.iter().flat_map(|keys| keys.with_comment(text)));
    let commented = Vec::from_iter(commented);
    let named = match players::find(admin, text).await {
        Err(RequestError::UnknownPlayer) => None,
        found => Some(found?),
    };
    check_is_one_person(services, named.as_ref(), &commented).await?;
    let Some(player) = named else {
        return with_keys(services, text, commented).await;
    };
    accounts::store_newcomer(services, player.id, None).await?;
    Ok(Person {
        player: Some(player.id),
        description: player.name.to_string(),
        named_keys: Vec::new(),
        is_known: true,
    })
}

/// Refuses text that may mean several people. A comment such as `user@ubuntu` is often on several
/// people's keys, and may also be a name. Keys count as one person's only if they are linked to one
/// player.
async fn check_is_one_person(
    services: &Services,
    named: Option<&NamedPlayer>,
    commented: &[Credential],
) -> Result<()> {
    let mut sql = services.store.read().await?;
    let mut owners = Vec::from_iter(named.map(|player| Some(player.id)));
    let describe =
        |player: &NamedPlayer| format!("{ID_PREFIX}{}, the player {}", player.id, player.name);
    let mut meanings = Vec::from_iter(named.map(describe));
    for key in commented {
        let owner = sql.owner_of(key).await?;
        owners.push(owner);
        meanings.push(
            match owner.map(|owner| services.directory.name_even_if_banned(owner)) {
                Some(name) => format!("{}, a key of {name}", key.label()),
                None => format!("{}, a key that has not played", key.label()),
            },
        );
    }
    let is_one_player = |pair: &[Option<PlayerId>]| pair[0].is_some() && pair[0] == pair[1];
    if !owners.windows(2).all(is_one_player) {
        return Err(RequestError::Ambiguous(meanings));
    }
    Ok(())
}

/// Returns the person who has these keys, described by the first of them.
async fn with_keys(services: &Services, text: &str, keys: Vec<Credential>) -> Result<Person> {
    let key = keys.first().ok_or(RequestError::refused(UNKNOWN_MEMBER))?;
    let mut sql = services.store.read().await?;
    let player = sql.owner_of(key).await?;
    let has_membership = sql.membership(key).await?.is_some();
    let settings = services.settings();
    let line = settings
        .admins()
        .get(key)
        .or(settings.members_in_file().get(key));
    let name = player.map(|player| services.directory.name_even_if_banned(player).to_string());
    let comment = line.map(|line| line.comment.clone());
    let comment = comment.filter(|comment| !comment.is_empty() && comment != text);
    Ok(Person {
        player,
        description: match name.or(comment) {
            Some(name) => format!("{text} ({name})"),
            None => text.to_owned(),
        },
        is_known: player.is_some() || has_membership || line.is_some(),
        named_keys: keys,
    })
}

pub(crate) async fn invite(
    admin: &Admin,
    uses: u32,
    span: Millis,
) -> Result<(Invitation, SecretCode)> {
    let services = admin.services();
    let code = SecretCode::new(rand::random());
    let made_at = services.now();
    let invitation = Invitation {
        id: InvitationId(services.next_id()),
        made_at,
        expires_at: made_at + span,
        uses,
        used: 0,
        reason: admin.reason.clone(),
    };
    let mut transaction = services.begin().await?;
    transaction.sql().add_invitation(&invitation, &code).await?;
    let detail = format!(
        "{}, until {} UTC",
        count(uses.into(), "use"),
        invitation.expires_at
    );
    let action = admin.action("invite", invitation.id).with_detail(detail);
    admin.commit(transaction, action).await?;
    Ok((invitation, code))
}

/// Lists the invitations that can still be used, oldest first.
pub(crate) async fn invitations(admin: &Admin) -> Result<Vec<Invitation>> {
    let services = admin.services();
    Ok(services
        .store
        .read()
        .await?
        .invitations(services.now())
        .await?)
}

/// Withdraws the invitation whose code or id is `text`. Those who have joined by it stay members.
pub(crate) async fn uninvite(admin: &Admin, text: &str) -> Result<InvitationId> {
    let now = admin.services().now();
    let mut transaction = admin.services().begin().await?;
    let with_code = transaction
        .sql()
        .invitation_with(&SecretCode::typed(text), now)
        .await?;
    let id = with_code
        .map(|invitation| invitation.id)
        .or(text.parse().ok());
    let id = id.ok_or(RequestError::refused(UNKNOWN_INVITATION))?;
    if !transaction.sql().delete_invitation(id, now).await? {
        return Err(RequestError::refused(UNKNOWN_INVITATION));
    }
    admin
        .commit(transaction, admin.action("uninvite", id))
        .await?;
    Ok(id)
}
