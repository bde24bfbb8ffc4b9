//! Finding out, as a player leaves, whether their moves are in the database.

use std::time::Duration;

use tokio::time::timeout;

use super::{PlayerSession, save, status};
use crate::live::games::LoadedGame;
use crate::model::id::GameId;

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
    let player = session.player();
    // Moves that the player's bot or other terminal makes from now on are not waited for.
    let so_far = |game: &LoadedGame| (game.record().id, game.record().game.moves());
    let played: Vec<_> = services.state().games.of(player).map(so_far).collect();
    loop {
        let save_ended = services.save_ended.notified();
        let was_last_save = services.last_save_ended.is_cancelled();
        {
            let mut state = services.state();
            let is_saved = |&(id, moves): &(GameId, u32)| {
                let game = state.games.ours(id);
                game.is_none_or(|game| game.stored_move_count() >= moves)
            };
            if state.sessions.has_lost_moves(session.id()) {
                return MoveSafety::Lost;
            } else if played.iter().all(is_saved) {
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
