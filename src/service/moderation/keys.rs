//! Giving a person their keys: a new member's first, or a new one in the place of one that is lost.

use super::Admin;
use super::members::admit_key;
use super::players::{self, NamedPlayer};
use crate::cluster::{Event, Transaction};
use crate::live::Registration;
use crate::model::accounts::{Credential, ID_PREFIX, MAX_CREDENTIALS, Name, Profile};
use crate::model::friends::{Happening, NewsItem};
use crate::model::id::PlayerId;
use crate::model::moderation::BanTarget;
use crate::model::play::NewPlayer;
use crate::service::error::RequestError;
use crate::service::friends::news;
use crate::service::play::saving;
use crate::service::{Result, Services, accounts};
use crate::store::{LockKey, RegistrationOutcome};

pub(crate) struct Added {
    pub name: Name,
    /// The keys and passes that the player had before. A new player had none.
    pub earlier: Vec<Credential>,
    /// The keys that the player has gained.
    pub gained: Vec<Credential>,
    /// The given keys that had been revoked, and are members again.
    pub readmitted: Vec<Credential>,
    /// Whether a ban keeps the player, or one of the given keys, out.
    pub is_banned: bool,
}

/// Gives the keys to the player of this name, and admits them. It makes the player if there is none.
pub(crate) async fn add(admin: &Admin, name: &str, keys: &[Credential]) -> Result<Added> {
    let services = admin.services();
    let now = services.now();
    let too_many = format!("A player has at most {MAX_CREDENTIALS} keys.");
    if keys.len() > MAX_CREDENTIALS {
        return Err(RequestError::refused(too_many));
    }
    // A key may be that of a player who has just made a first move, and is not stored yet.
    let online = keys.iter().filter_map(|key| services.core.online_with(key));
    let online: Vec<_> = online.collect();
    saving::save_players(services, &online).await?;
    let known = find_exactly(admin, name).await?;
    let player = match &known {
        Some(known) => known.clone(),
        None => NamedPlayer {
            id: PlayerId(services.next_id()),
            name: name.parse()?,
        },
    };
    accounts::store_newcomer(services, player.id, None).await?;

    let mut transaction = services.begin_locked(&[LockKey::Player(player.id)]).await?;
    let earlier = transaction.sql().credentials(player.id).await?;
    let earlier: Vec<_> = earlier.into_iter().map(|it| it.credential).collect();
    let mut gained = Vec::new();
    let mut readmitted = Vec::new();
    let mut has_admitted = false;
    for key in keys {
        match transaction.sql().owner_of(key).await? {
            Some(owner) if owner == player.id => {}
            Some(owner) => return Err(key_is_taken(services, key, owner)),
            None if known.is_none() && gained.is_empty() => {
                create(services, &mut transaction, &player, key).await?;
                gained.push(key.clone());
            }
            None if transaction
                .sql()
                .add_credential(player.id, key, now)
                .await? =>
            {
                gained.push(key.clone());
            }
            None => return Err(RequestError::Rejected),
        }
        let membership = transaction.sql().membership(key).await?;
        readmitted.extend(
            membership
                .filter(|it| !it.is_admitted())
                .map(|it| it.credential),
        );
        has_admitted |= admit_key(services, &mut transaction, key.clone()).await?;
    }
    if earlier.len() + gained.len() > MAX_CREDENTIALS {
        return Err(RequestError::refused(too_many));
    }
    if gained.is_empty() && !has_admitted {
        let why = format!("{} has those keys already, and is admitted", player.name);
        return Err(RequestError::NothingToChange(why));
    }
    if known.is_some() && !gained.is_empty() {
        let item = NewsItem::unseen(player.id, now, Happening::KeyAdded);
        news::tell(&mut transaction, item.with_reason(&admin.reason)).await?;
    }
    // A visitor who came with one of the keys is told to connect again, as their own player.
    for visitor in online {
        if services
            .core
            .registration(visitor)
            .is_some_and(Registration::is_visitor)
        {
            transaction.publish(Event::Deleted {
                player: visitor,
                was_linked: true,
            });
        }
    }
    let labels: Vec<_> = keys.iter().map(Credential::label).collect();
    let action = admin.action("add", &player.name).done_to(player.id);
    let action = action.with_detail(labels.join(" "));
    admin.commit(transaction, action).await?;

    let targets = keys.iter().cloned().map(BanTarget::Key);
    let mut targets = targets.chain([BanTarget::Player(player.id)]);
    Ok(Added {
        name: player.name,
        earlier,
        gained,
        readmitted,
        is_banned: targets.any(|target| services.directory.ban_on(&target).is_some()),
    })
}

/// Finds the player of this name or id. A name that only looks like theirs is refused, since its
/// keys would open another person's account.
async fn find_exactly(admin: &Admin, text: &str) -> Result<Option<NamedPlayer>> {
    let player = match players::find(admin, text).await {
        Err(RequestError::UnknownPlayer) => return Ok(None),
        found => found?,
    };
    let is_id = text.strip_prefix(ID_PREFIX).unwrap_or(text).parse().ok() == Some(player.id);
    let typed = text
        .parse::<Name>()
        .map(|name| name.as_str().to_lowercase());
    if is_id || typed.is_ok_and(|typed| typed == player.name.as_str().to_lowercase()) {
        return Ok(Some(player));
    }
    Err(RequestError::refused(format!(
        "That name looks like {0}, who is a player. Write {0} to give them the keys, or choose \
         another name for a new player.",
        player.name
    )))
}

async fn create(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: &NamedPlayer,
    key: &Credential,
) -> Result<()> {
    if services.settings().forbids(player.name.as_str()) {
        return Err(RequestError::NameForbidden);
    }
    accounts::check_may_take(services, transaction.sql(), &player.name, player.id).await?;
    let profile = Profile {
        name: player.name.clone(),
        private: false,
    };
    let new = [NewPlayer {
        id: player.id,
        profile: profile.clone(),
        credential: key.clone(),
    }];
    let outcomes = transaction.sql().register_players(&new, services.now());
    match outcomes.await?[..] {
        [RegistrationOutcome::Done] => {}
        [RegistrationOutcome::CredentialTaken(owner)] => {
            return Err(key_is_taken(services, key, owner));
        }
        _ => return Err(RequestError::NameTaken),
    }
    let player = player.id;
    transaction.publish(Event::Profile { player, profile });
    Ok(())
}

fn key_is_taken(services: &Services, key: &Credential, owner: PlayerId) -> RequestError {
    let owner = services.directory.name_even_if_banned(owner);
    RequestError::refused(format!(
        "Nothing changed: the key {} belongs to the player {owner}. If that is the same person, \
         write {owner} as the name, and `admin rename` them if need be.",
        key.label()
    ))
}
