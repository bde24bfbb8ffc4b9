//! Reading the leaderboards, and rebuilding one player's entries on them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;

use super::viewer::Viewer;
use super::{Services, State};
use crate::cluster::{Event, Transaction};
use crate::live::leaderboards::Ranking;
use crate::model::id::PlayerId;
use crate::model::leaderboard::{
    Category, LeaderboardEntry, LeaderboardId, LeaderboardPage, LeaderboardRow, PageStamp,
};
use crate::model::table_choice::TableSubject;
use crate::model::time::Timestamp;
use crate::store::StoreError;

/// The indices of a page's rows.
type RowRanges = [Range<usize>; 2];

/// `count` rows, from index `first`.
pub(crate) fn page(
    viewer: Viewer,
    id: LeaderboardId,
    first: usize,
    count: usize,
) -> LeaderboardPage {
    read(viewer, id, |_| [first..first.saturating_add(count), 0..0])
}

/// No rows: only the viewer's own, and the number of players.
pub(crate) fn own_rank(viewer: Viewer, id: LeaderboardId) -> LeaderboardPage {
    page(viewer, id, 0, 0)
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

/// The top, and then the viewer with the player just ahead of them. With a line for the gap between
/// the two, that takes at most `lines` lines.
pub(crate) fn top_and_own(viewer: Viewer, id: LeaderboardId, lines: usize) -> LeaderboardPage {
    read(viewer, id, |own_index| match own_index {
        Some(own) if own >= lines.max(1) => [0..lines.saturating_sub(3), own - 1..own + 1],
        _ => [0..lines, 0..0],
    })
}

/// Whether a page would look the same if it were read again.
pub(super) fn is_current(services: &Services, stamp: &PageStamp) -> bool {
    let now = services.now();
    let state = services.state();
    let Some(ranking) = state.leaderboards.get(stamp.id) else {
        return stamp.hash == LeaderboardPage::empty(stamp.id).stamp.hash;
    };
    let own = own_entry(ranking, stamp.viewer);
    let entries = entries_at(ranking, stamp.ranges.clone()).chain(own);
    let lines = entries.map(|(index, entry)| (index, entry, is_live(&state, entry, now)));
    stamp.hash == hash_page(ranking.len(), lines)
}

/// The rows at the indices that `choose` picks, given the index of the viewer's own.
fn read(
    viewer: Viewer,
    id: LeaderboardId,
    choose: impl FnOnce(Option<usize>) -> RowRanges,
) -> LeaderboardPage {
    let now = viewer.services().now();
    let state = viewer.services().state();
    let Some(ranking) = state.leaderboards.get(id) else {
        return LeaderboardPage::empty(id);
    };
    let row = |(index, entry): (usize, &LeaderboardEntry)| LeaderboardRow {
        rank: index + 1,
        name: state.players.name(entry.player),
        entry: *entry,
        live: is_live(&state, entry, now),
    };
    let own = own_entry(ranking, viewer.player()).map(row);
    let ranges = choose(own.as_ref().map(|own| own.rank - 1));
    let rows: Vec<_> = entries_at(ranking, ranges.clone()).map(row).collect();
    let lines = rows.iter().chain(&own);
    let lines = lines.map(|row| (row.rank - 1, &row.entry, row.live));
    let stamp = PageStamp {
        id,
        viewer: viewer.player(),
        ranges,
        hash: hash_page(ranking.len(), lines),
    };
    LeaderboardPage {
        id,
        total: ranking.len(),
        rows,
        own,
        stamp,
    }
}

fn own_entry(ranking: &Ranking, player: Option<PlayerId>) -> Option<(usize, &LeaderboardEntry)> {
    let entry = ranking.entry_of(player?)?;
    Some((ranking.index_of(entry), entry))
}

fn entries_at(
    ranking: &Ranking,
    ranges: RowRanges,
) -> impl Iterator<Item = (usize, &LeaderboardEntry)> {
    let indices = ranges.into_iter().flatten();
    indices.map_while(|index| Some((index, ranking.at(index)?)))
}

pub(super) fn is_live(state: &State, entry: &LeaderboardEntry, now: Timestamp) -> bool {
    match state.games.ours(entry.game) {
        Some(game) => game.is_being_played(now),
        None => state.peers.is_playing(entry.game),
    }
}

/// Each line is an index, its entry, and whether that game is being played.
fn hash_page<'a>(
    total: usize,
    lines: impl Iterator<Item = (usize, &'a LeaderboardEntry, bool)>,
) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    total.hash(&mut hasher);
    for (index, entry, is_live) in lines {
        (index, entry.game, entry.score, is_live).hash(&mut hasher);
    }
    hasher.finish()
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
    let outdated = services.state().leaderboards.outdated();
    for player in outdated {
        // Under the write lock, no save or event can come between the reading and its use.
        let mut transaction = services.begin().await?;
        let now = services.now();
        let scores = transaction.sql().scores(Some(player), now.day()).await?;
        let _write_lock = transaction.commit_and_hold_lock().await?;
        let mut state = services.state();
        state.rerank(player, scores, now);
        state.leaderboards.mark_current(player);
    }
    Ok(())
}
