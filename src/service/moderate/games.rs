//! Taking a game off the leaderboards, and putting it back.

use std::fmt;

use super::Admin;
use crate::cluster::{Event, Transaction};
use crate::model::admin_log::AdminAction;
use crate::model::admin_reason::AdminReason;
use crate::model::id::GameId;
use crate::model::name::Name;
use crate::model::news::{Happening, NewsItem};
use crate::model::record::{ErasedPlace, GameKind, GameSlot, RankStatus};
use crate::service::error::RequestError;
use crate::service::{Services, news, race, rankings, save, speed};
use crate::store::{LockKey, ModeratedGame};
use crate::text::format::number;

/// Says which game an id was, so that an admin sees at once if they have mistyped it.
pub(crate) struct NamedGame {
    pub id: GameId,
    pub name: Name,
    pub slot: GameSlot,
    pub score: u64,
}

/// `ada, classic, score 12,408`.
impl fmt::Display for NamedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bot = if self.slot.kind == GameKind::Bot {
            "'s bot"
        } else {
            ""
        };
        let NamedGame {
            name, slot, score, ..
        } = self;
        write!(f, "{name}{bot}, {}, score {}", slot.title(), number(*score))
    }
}

/// Takes a game off every table and out of its race. It may be one that an erased player left.
pub(crate) async fn remove(
    admin: &Admin,
    id: GameId,
    reason: &AdminReason,
) -> Result<NamedGame, RequestError> {
    let (mut transaction, game) = begin(admin.services(), id).await?;
    let Some(game) = game else {
        return set_erased_removed(admin, transaction, id, true, reason).await;
    };
    match game.status {
        RankStatus::Removed => return Err(removed_already(id)),
        RankStatus::Repeat => {
            return Err(RequestError::refused(
                "That game is a second attempt, and is on no leaderboard anyway.",
            ));
        }
        RankStatus::Ranked | RankStatus::Challenge => {}
    }
    transaction.sql().remove_game(&game).await?;
    transaction.publish(Event::Unranked { game: id });
    let happening = Happening::GameRemoved(id, game.score);
    finish(
        admin,
        transaction,
        &game,
        happening,
        AdminAction::new("remove", id, reason),
    )
    .await
}

pub(crate) async fn restore(
    admin: &Admin,
    id: GameId,
    reason: &AdminReason,
) -> Result<NamedGame, RequestError> {
    let (mut transaction, game) = begin(admin.services(), id).await?;
    let Some(game) = game else {
        return set_erased_removed(admin, transaction, id, false, reason).await;
    };
    if game.status != RankStatus::Removed {
        return Err(RequestError::NotRemoved);
    }
    let status = transaction.sql().restore_game(&game).await?;
    transaction.publish(Event::Restored {
        game: id,
        standing: status,
    });
    let happening = Happening::GameRestored(id, game.score);
    finish(
        admin,
        transaction,
        &game,
        happening,
        AdminAction::new("restore", id, reason),
    )
    .await
}

/// The places that erased players have left in past dailies and races, newest first.
pub(crate) async fn erased_places(
    admin: &Admin,
    limit: usize,
) -> Result<Vec<ErasedPlace>, RequestError> {
    let mut sql = admin.services().store.read().await?;
    Ok(sql.erased_places(limit).await?)
}

async fn set_erased_removed(
    admin: &Admin,
    mut transaction: Transaction<'_>,
    id: GameId,
    is_removed: bool,
    reason: &AdminReason,
) -> Result<NamedGame, RequestError> {
    let place = transaction.sql().lock_erased_place(id).await?;
    let place = place.ok_or(RequestError::NoSuchGame)?;
    let command = match (place.is_removed, is_removed) {
        (true, true) => return Err(removed_already(id)),
        (false, false) => return Err(RequestError::NotRemoved),
        (false, true) => "remove",
        (true, false) => "restore",
    };
    transaction
        .sql()
        .set_erased_place_removed(&place, is_removed)
        .await?;
    if let Some(race) = place.slot.kind.race() {
        race::publish_results(admin.services(), &mut transaction, race).await?;
    }
    let named = NamedGame {
        id,
        // No player can have this name, which holds a space.
        name: Name::stored("deleted player"),
        slot: place.slot,
        score: place.score,
    };
    let action = AdminAction::new(command, id, reason).with_detail(&named);
    admin.commit(transaction, action).await?;
    Ok(named)
}

fn removed_already(id: GameId) -> RequestError {
    RequestError::NothingToChange(format!("game {id} has been removed already"))
}

/// Starts a transaction that holds the lock of the game's player, and reads the game in it.
async fn begin(
    services: &Services,
    id: GameId,
) -> Result<(Transaction<'_>, Option<ModeratedGame>), RequestError> {
    if let Some(record) = services.core.own_game(id) {
        save::save_players(services, &[record.player]).await?;
    }
    let mut transaction = services.begin().await?;
    if let Some(game) = transaction.sql().moderated_game(id).await? {
        transaction.lock(LockKey::Player(game.player)).await?;
    }
    let game = transaction.sql().moderated_game(id).await?;
    Ok((transaction, game))
}

/// Brings the race, the times and the leaderboards into line, tells the player, and commits.
async fn finish(
    admin: &Admin,
    mut transaction: Transaction<'_>,
    game: &ModeratedGame,
    happening: Happening,
    action: AdminAction,
) -> Result<NamedGame, RequestError> {
    let services = admin.services();
    let now = services.now();
    let ModeratedGame { player, slot, .. } = *game;
    if let Some(race) = slot.kind.race() {
        race::publish_results(services, &mut transaction, race).await?;
    }
    if slot.kind == GameKind::Solo {
        transaction.sql().queue_for_timing(player, now).await?;
    }
    rankings::rerank(&mut transaction, player, now).await?;
    let item = NewsItem::unseen(player, now, happening).with_reason(&action.reason);
    news::tell(&mut transaction, item).await?;
    let named = named(services, game);
    admin
        .commit(transaction, action.with_detail(&named).done_to(player))
        .await?;
    if slot.kind == GameKind::Solo {
        // If this fails, the player stays in the queue.
        let _ = speed::time_players(services, &[(player, now)]).await;
    }
    Ok(named)
}

fn named(services: &Services, game: &ModeratedGame) -> NamedGame {
    NamedGame {
        id: game.id,
        name: services.directory.name_even_if_banned(game.player),
        slot: game.slot,
        score: game.score,
    }
}
