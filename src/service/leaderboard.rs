//! Reading the leaderboards, and rebuilding one player's entries on them.

use super::viewer::Viewer;
use super::{Services, State};
use crate::cluster::{Event, Transaction};
use crate::model::id::PlayerId;
use crate::model::leaderboard::{LeaderboardEntry, LeaderboardId, LeaderboardPage, LeaderboardRow};
use crate::model::time::Timestamp;
use crate::store::StoreError;

/// `count` rows, from index `first`.
pub(crate) fn page(
    viewer: Viewer,
    id: LeaderboardId,
    first: usize,
    count: usize,
) -> LeaderboardPage {
    read(viewer, id, |_| first..first.saturating_add(count))
}

/// No rows: only the viewer's own, and the number of players.
pub(crate) fn own_rank(viewer: Viewer, id: LeaderboardId) -> LeaderboardPage {
    page(viewer, id, 0, 0)
}

/// The top, and then the viewer with the player just ahead of them. With a line for the gap between
/// the two, that takes at most `lines` lines.
pub(crate) fn top_and_own(viewer: Viewer, id: LeaderboardId, lines: usize) -> LeaderboardPage {
    read(viewer, id, |own_index| match own_index {
        Some(own) if own >= lines.max(1) => (0..lines.saturating_sub(3)).chain(own - 1..own + 1),
        _ => (0..lines).chain(0..0),
    })
}

/// The rows at the indices that `choose` picks, given the index of the viewer's own.
fn read<I: Iterator<Item = usize>>(
    viewer: Viewer,
    id: LeaderboardId,
    choose: impl FnOnce(Option<usize>) -> I,
) -> LeaderboardPage {
    let now = viewer.services().now();
    let state = viewer.services().state();
    let Some(ranking) = state.leaderboards.get(id) else {
        return LeaderboardPage::empty(id);
    };
    let own_entry = viewer.player().and_then(|player| ranking.entry_of(player));
    let own = own_entry.map(|entry| row(&state, ranking.index_of(entry), entry, now));
    let indices = choose(own.as_ref().map(|own| own.rank - 1));
    let rows = indices
        .map_while(|index| Some(row(&state, index, ranking.at(index)?, now)))
        .collect();
    LeaderboardPage {
        id,
        total: ranking.len(),
        rows,
        own,
    }
}

fn row(state: &State, index: usize, entry: &LeaderboardEntry, now: Timestamp) -> LeaderboardRow {
    LeaderboardRow {
        rank: index + 1,
        name: state.players.name(entry.player),
        entry: *entry,
        live: state
            .games
            .get(entry.game)
            .is_some_and(|game| game.is_being_played(now)),
    }
}

/// Has every server rebuild a player's entries from the games as this transaction leaves them.
pub(super) async fn rerank(
    transaction: &mut Transaction<'_>,
    player: PlayerId,
    now: Timestamp,
) -> Result<(), StoreError> {
    let scores = transaction.sql().scores(Some(player), now.day()).await?;
    transaction.publish(Event::Reranked(player, scores));
    Ok(())
}

/// Rebuilds the entries that memory knows to be wrong.
pub(super) async fn rerank_outdated(services: &Services) -> Result<(), StoreError> {
    let outdated = services.state().leaderboards.outdated();
    for player in outdated {
        let mut transaction = services.begin().await?;
        rerank(&mut transaction, player, services.now()).await?;
        // A save could otherwise mark the player again just before the mark is taken off.
        let _write_lock = transaction.commit_and_hold_lock().await?;
        services.state().leaderboards.mark_current(player);
    }
    Ok(())
}
