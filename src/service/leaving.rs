//! Finding out, as a player leaves, whether their moves are in the database.

use std::time::Duration;

use tokio::time::timeout;

use super::{PlayerSession, save, status};

/// A database that has just gone silent is not yet known to be failing.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT_AT_SHUTDOWN: Duration = Duration::from_secs(20);

/// What has become of a player's moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MoveSafety {
    Saved,
    /// They wait in memory for the database.
    AtRisk,
    /// The database has rejected them, or the server is stopping without them.
    Lost,
}

/// Has the player's moves saved now, and waits a moment for that.
pub(crate) async fn save_moves(session: &PlayerSession) -> MoveSafety {
    let services = session.services();
    let wait = if services.is_closing() {
        LONGEST_WAIT_AT_SHUTDOWN
    } else if status::is_failing_to_save(services) {
        Duration::ZERO
    } else {
        LONGEST_WAIT
    };
    let saving = timeout(wait, wait_for_save(session));
    saving.await.unwrap_or(MoveSafety::AtRisk)
}

async fn wait_for_save(session: &PlayerSession) -> MoveSafety {
    let services = session.services();
    loop {
        let save_ended = services.save_ended.notified();
        let was_last_save = services.last_save_ended.is_cancelled();
        {
            let mut state = services.state();
            let player = session.player();
            if state.sessions.has_lost_moves(session.id()) {
                return MoveSafety::Lost;
            } else if !state.games.of(player).any(|game| game.has_unsaved_moves()) {
                return MoveSafety::Saved;
            } else if was_last_save {
                return MoveSafety::Lost;
            }
            save::save_soon(services, &mut state, player);
        }
        tokio::select! {
            () = save_ended => {}
            () = services.last_save_ended.cancelled() => {}
        }
    }
}
