//! Reading the leaderboards, and rebuilding one player's entries on them.

use super::viewer::Viewer;
use super::{Rows, Services};
use crate::cluster::{Event, Transaction};
use crate::model::id::PlayerId;
use crate::model::leaderboard::{Category, LeaderboardId, LeaderboardPage};
use crate::model::table_choice::TableSubject;
use crate::model::time::Timestamp;
use crate::store::StoreError;

pub(crate) fn page(viewer: Viewer, id: LeaderboardId, rows: Rows) -> LeaderboardPage {
    let services = viewer.services();
    services
        .core
        .page(viewer.player(), id, rows, services.now())
}

/// No rows: only the viewer's own, and the number of players.
pub(crate) fn own_rank(viewer: Viewer, id: LeaderboardId) -> LeaderboardPage {
    page(viewer, id, Rows::NONE)
}

/// Every table, with the empty ones last. Memory does not know whether anyone has a rating, so that
/// table counts as empty until someone has raced.
pub(crate) fn subjects(viewer: Viewer) -> Vec<TableSubject> {
    let today = viewer.services().now().day();
    let is_empty = |subject: &TableSubject| {
        let category = match *subject {
            TableSubject::Mode(mode) => Category::Solo(mode),
            TableSubject::Daily => Category::Daily,
            TableSubject::Race | TableSubject::Rating => Category::Race,
        };
        own_rank(viewer, category.main(today)).total == 0
    };
    let mut subjects: Vec<_> = TableSubject::all().collect();
    subjects.sort_by_cached_key(is_empty);
    subjects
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

/// Rebuilds the entries that this server's memory knows to be wrong.
pub(super) async fn rerank_outdated(services: &Services) -> Result<(), StoreError> {
    for player in services.core.outdated_players() {
        // Under the write lock, no save or event can come between the reading and its use.
        let mut transaction = services.begin().await?;
        let now = services.now();
        let scores = transaction.sql().scores(Some(player), now.day()).await?;
        let _write_lock = transaction.commit_and_hold_lock().await?;
        services.core.correct_entries(player, scores, now);
    }
    Ok(())
}
