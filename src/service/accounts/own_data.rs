//! All that the site holds about a person: reading it for them or for an admin, and erasing it.
//!
//! Two things outlast an erased player: a ban on their keys, and their nameless places in past
//! dailies and races. So erasing sheds no ban, and makes nobody else a winner.

use std::collections::BTreeMap;

use super::members;
use crate::cluster::{Event, Transaction};
use crate::game::Mode;
use crate::game::playback::Playback;
use crate::model::accounts::{
    Credential, FormerName, ID_PREFIX, LastAddress, LinkedCredential, Name, NameLock, Preferences,
    Profile,
};
use crate::model::coaching::{Accuracy, PuzzlePosition, PuzzleProgress};
use crate::model::friends::{BestPlace, NamedNews};
use crate::model::id::{GameId, PlayerId};
use crate::model::moderation::{Ban, BanTarget, LogEntry, StoredMembership};
use crate::model::play::GameRecord;
use crate::model::races::{RaceEntry, Rating};
use crate::model::rankings::FastestTimes;
use crate::model::time::Timestamp;
use crate::service::accounts;
use crate::service::error::RequestError;
use crate::service::friends::news;
use crate::service::play::latest::Latest;
use crate::service::play::{history, recordings};
use crate::service::races::running;
use crate::service::session::PlayerSession;
use crate::service::site::admission;
use crate::service::{Result, Services, Stranger, Viewer, map_in_slices};
use crate::store::{LockKey, StoreError};

pub(crate) struct PlayerFile {
    pub profile: Profile,
    pub name_lock: NameLock,
    pub former_names: Vec<FormerName>,
    pub keys: Vec<FiledKey>,
    /// This is `None` for a visitor, of whom nothing is stored.
    pub last_seen: Option<Timestamp>,
    pub last_address: Option<LastAddress>,
    /// The bans on the player, on their keys and on their last address.
    pub bans: Vec<(BanTarget, Ban)>,
    /// What admins have done to them, newest first.
    pub actions: Vec<LogEntry>,
}

pub(crate) struct FiledKey {
    pub linked: LinkedCredential,
    pub membership: Option<StoredMembership>,
}

/// Reads a player's file from the database alone, so the player must have been saved first.
pub(in crate::service) async fn read_file(
    services: &Services,
    player: PlayerId,
) -> Result<PlayerFile, StoreError> {
    let mut sql = services.store.read().await?;
    let mut keys = Vec::new();
    for linked in sql.credentials(player).await? {
        let membership = sql.membership(&linked.credential).await?;
        keys.push(FiledKey { linked, membership });
    }
    let last_address = sql.last_address(player, services.now()).await?;
    let directory = &services.directory;
    let profile = directory.profile_even_if_banned(player);
    let of_keys = keys
        .iter()
        .map(|key| BanTarget::Key(key.linked.credential.clone()));
    let targets = [BanTarget::Player(player)].into_iter().chain(of_keys);
    let mut bans: Vec<_> = targets
        .filter_map(|it| Some((it.clone(), directory.ban_on(&it)?)))
        .collect();
    bans.extend(last_address.and_then(|last| directory.ban_on_address(last.address)));
    Ok(PlayerFile {
        profile,
        name_lock: sql.name_lock(player).await?,
        former_names: sql.former_names(player).await?,
        keys,
        last_seen: sql.last_seen(player).await?,
        last_address,
        bans,
        actions: sql.admin_log_of(player).await?,
    })
}

pub(crate) struct Export {
    pub player: PlayerId,
    pub file: PlayerFile,
    pub preferences: Preferences,
    pub rating: Option<Rating>,
    pub fastest: BTreeMap<Mode, FastestTimes>,
    pub best_places: Vec<BestPlace>,
    pub following: Vec<Name>,
    pub blocked: Vec<Name>,
    pub news: Vec<NamedNews>,
    pub puzzle_progress: PuzzleProgress,
    pub puzzles: Vec<PuzzlePosition>,
    pub accuracies: Vec<Accuracy>,
    pub races: Vec<RaceEntry>,
    /// The player's games, newest first. [`exported_game`] reads each.
    pub games: Vec<GameId>,
}

pub(crate) enum ExportedGame {
    Whole(GameRecord, Playback),
    WithoutMoves(GameRecord),
    /// The game is damaged, or a newer release wrote it.
    Unreadable,
}

/// Refuses a key that an admin has shut out, if its player has another that is not. Such a key has
/// been lost or stolen, and its holder may neither read the player's data nor erase it.
async fn check_is_owner(session: &PlayerSession) -> Result<()> {
    let Services {
        directory, store, ..
    } = &**session.services();
    let is_shut_out = |key: &Credential| {
        let membership = directory.check_member(key, session.address());
        matches!(membership, Err(Stranger::Revoked(_)))
            || directory.ban_on(&BanTarget::Key(key.clone())).is_some()
    };
    if is_shut_out(session.credential()) {
        let all = store.read().await?.credentials(session.player()).await?;
        if !all.iter().all(|key| is_shut_out(&key.credential)) {
            return Err(RequestError::turned_away(
                "An admin has shut this key out. Use another of your keys.",
            ));
        }
    }
    Ok(())
}

pub(crate) async fn start_export(session: &PlayerSession) -> Result<Export> {
    let services = session.services();
    admission::count_change(session)?;
    check_is_owner(session).await?;
    let access = members::check_access(services, session.credential(), session.address());
    read_export(services, session.player(), access.is_err()).await
}

/// Reads all of an export but its games. A members' site shows other players' names only to
/// members, so a stranger's export has none.
pub(in crate::service) async fn read_export(
    services: &Services,
    player: PlayerId,
    is_stranger: bool,
) -> Result<Export> {
    let latest = Latest::of(services, player);
    latest.save().await?;
    let fastest = latest.fastest().await?;
    let file = read_file(services, player).await?;
    let preferences = accounts::preferences_of(services, player).await?;
    let mut sql = latest.read().await?;
    let mut friends = sql.friends_of(player).await?;
    let mut blocked = sql.blocked_by(player).await?;
    let name = |player| Some(services.directory.name_even_if_banned(player));
    let mut items = sql.news_of(&[player]).await?;
    if is_stranger {
        friends.clear();
        blocked.clear();
        items.retain(|item| item.happening.overtaker().is_none());
    }
    let mut news = news::with_names(services, &mut sql, &items).await?;
    for race in news.iter_mut().filter_map(|news| news.race.as_mut()) {
        race.rival.take_if(|_| is_stranger);
    }
    Ok(Export {
        player,
        file,
        preferences,
        rating: sql.rating(player, services.now()).await?,
        fastest,
        best_places: sql.best_places_of(&[player]).await?,
        following: map_in_slices(friends, name).await,
        blocked: map_in_slices(blocked, name).await,
        news,
        puzzle_progress: sql.puzzle_progress(player).await?,
        puzzles: sql.puzzles_of(player).await?,
        accuracies: sql.accuracies_of(player, usize::MAX).await?,
        races: sql.races_of(player, None, usize::MAX).await?,
        games: sql.game_ids_of(player).await?,
    })
}

/// Reads one game for an export. Returns `None` if it has been deleted since the export began, as a
/// bot's old games are.
pub(crate) async fn exported_game(
    viewer: Viewer<'_>,
    player: PlayerId,
    id: GameId,
) -> Result<Option<ExportedGame>> {
    let services = viewer.services();
    let record = match history::game(services, id).await {
        Err(StoreError::NewerGame | StoreError::Damaged(_)) => {
            return Ok(Some(ExportedGame::Unreadable));
        }
        found => found?,
    };
    let Some(record) = record.filter(|record| record.player == player) else {
        return Ok(None);
    };
    Ok(Some(match recordings::load(viewer, record.clone()).await {
        Ok(recording) => ExportedGame::Whole(recording.record, recording.playback),
        Err(RequestError::DamagedGame) => ExportedGame::WithoutMoves(record),
        Err(error) => return Err(error),
    }))
}

/// Erases the session's player. Returns false if nothing was stored about them.
pub(crate) async fn forget(session: &PlayerSession) -> Result<bool> {
    let services = session.services();
    let player = session.player();
    admission::count_change(session)?;
    check_is_owner(session).await?;
    let mut transaction = begin_erasure(services, player).await?;
    if transaction.sql().credentials(player).await?.is_empty() {
        return Ok(false);
    }
    erase(services, &mut transaction, player).await?;
    transaction.commit().await?;
    services.store.erase_deleted().await;
    trace(player);
    Ok(true)
}

/// Logs an erasure with the command that repeats it, since restoring a backup brings the player
/// back.
pub(in crate::service) fn trace(player: PlayerId) {
    let repeat = format!("admin forget {ID_PREFIX}{player} --yes");
    tracing::info!(%player, repeat, "forgotten");
}

/// Starts a transaction for [`erase`]. First the player resigns any race, and their last moves are
/// saved.
pub(in crate::service) async fn begin_erasure(
    services: &Services,
    player: PlayerId,
) -> Result<Transaction<'_>, StoreError> {
    running::resign_for(services, player).await?;
    Latest::of(services, player).save().await?;
    services
        .begin_locked(&[LockKey::Bans, LockKey::Player(player)])
        .await
}

/// Deletes a player, and moves any ban on them to their keys. The transaction must hold the lock on
/// bans.
pub(in crate::service) async fn erase(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: PlayerId,
) -> Result<(), StoreError> {
    // The first reason that a session is given for ending is the one that it shows.
    transaction.publish(Event::Deleted {
        player,
        was_linked: false,
    });
    let ban = services.directory.ban_on(&BanTarget::Player(player));
    for linked in transaction.sql().credentials(player).await? {
        let credential = linked.credential;
        if let Some(ban) = &ban {
            ban_key(services, transaction, &credential, ban).await?;
        }
        members::end_admission(transaction, &credential).await?;
    }
    if ban.is_some() {
        let target = BanTarget::Player(player);
        transaction.sql().unban(&target).await?;
        transaction.publish(Event::Unbanned { target });
    } else {
        let today = services.now().day();
        transaction.sql().keep_past_scores(player, today).await?;
    }
    for (race, game) in transaction.sql().removed_runs_of(player).await? {
        transaction.sql().make_removal_final(race, game).await?;
    }
    transaction.sql().erase_from_log(player).await?;
    transaction.sql().delete_player(player).await
}

/// Bans a key, unless it has a longer ban already.
async fn ban_key(
    services: &Services,
    transaction: &mut Transaction<'_>,
    credential: &Credential,
    ban: &Ban,
) -> Result<(), StoreError> {
    let target = BanTarget::Key(credential.clone());
    let earlier = services.directory.ban_on(&target);
    if earlier.is_some_and(|earlier| earlier.expiry.is_after(ban.expiry)) {
        return Ok(());
    }
    transaction.sql().ban(&target, ban).await?;
    transaction.publish(Event::Banned {
        target,
        ban: ban.clone(),
    });
    Ok(())
}
