//! Finding out, as a player leaves, whether their moves are in the database.

use std::time::Duration;

use tokio::time::timeout;

use super::{MoveSafety, PlayerSession};

/// A database that has just gone silent is not yet known to be failing.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT_AT_SHUTDOWN: Duration = Duration::from_secs(20);

/// Has the player's moves saved now, and waits a moment for that.
pub(crate) async fn save_moves(session: &PlayerSession) -> MoveSafety {
    let services = session.services();
    let wait = if services.is_closing() {
        LONGEST_WAIT_AT_SHUTDOWN
    } else if services.health().is_failing_to_save {
        Duration::ZERO
    } else {
        LONGEST_WAIT
    };
    let saving = timeout(wait, wait_for_save(session));
    saving.await.unwrap_or(MoveSafety::AtRisk)
}

async fn wait_for_save(session: &PlayerSession) -> MoveSafety {
    let services = session.services();

    // Moves that the player's bot or other terminal makes from now on are not waited for.
    let played = services.core.own_games_of(session.player());
    loop {
        let committed = services.committed.notified();
        let was_last_save = services.last_save_ended.is_cancelled();
        match services.core.secure_moves(session.id(), &played) {
            MoveSafety::AtRisk if was_last_save => return MoveSafety::Lost,
            MoveSafety::AtRisk => {}
            settled => return settled,
        }
        tokio::select! {
            () = committed => {}
            () = services.last_save_ended.cancelled() => {}
        }
    }
}
