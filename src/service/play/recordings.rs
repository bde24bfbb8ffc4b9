//! Games that are loaded for replays, reviews and ghosts. All viewers of a game share one copy.

use std::net::IpAddr;
use std::sync::Arc;

use tokio::sync::Mutex;

use crate::game::playback::Playback;
use crate::model::id::{GameId, IdMap};
use crate::model::play::GameRecord;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::Result;
use crate::service::error::RequestError;
use crate::service::shares::{Share, Shares};
use crate::service::{Services, Viewer};

/// This many moves are played through on the caller's thread, which covers most games.
const FIRST_SLICE: u32 = 2048;
/// The rest are played in the background, in slices, so that a long game holds up no other.
const SLICE: u32 = 4096;
/// All loaded games together hold at most this many moves, which take some 200 MB. Past that, only
/// games of one slice are loaded.
const MAX_LOADED_MOVES: u64 = 50_000_000;
/// A long game stays loaded this long after it was last asked for, if there is room. A browser asks
/// for it again with each part.
const KEEP_FOR: Millis = 30 * SECOND;

/// A game with all its moves so far.
#[derive(Clone)]
pub(crate) struct Recording {
    pub record: GameRecord,
    /// The playback stands at the first position. It has all its checkpoints, so any seek is quick.
    pub playback: Playback,
}

/// One game's copy. Whoever loads the game holds the lock, and its other viewers wait for that.
type SharedRecording = Arc<Mutex<Option<Recording>>>;

/// The games that are being viewed or loaded.
pub(in crate::service) struct Recordings {
    latest: IdMap<GameId, Counted<SharedRecording>>,
    /// Earlier copies of games that have moved on, which their viewers still hold.
    outdated: Vec<Counted<Playback>>,
    moves: Shares,
}

impl Default for Recordings {
    fn default() -> Recordings {
        Recordings {
            latest: IdMap::default(),
            outdated: Vec::new(),
            moves: Shares::new(MAX_LOADED_MOVES),
        }
    }
}

#[derive(Default)]
struct Counted<T> {
    copy: T,
    /// A long game's share of memory, which counts against the address that loaded it.
    share: Option<Share>,
    asked_at: Timestamp,
}

impl Recordings {
    fn entry(&mut self, game: GameId, now: Timestamp) -> SharedRecording {
        let counted = self.latest.entry(game).or_default();
        counted.asked_at = now;
        counted.copy.clone()
    }

    /// Counts a copy that is about to be loaded in place of `old`, if there is room for it.
    fn reserve(
        &mut self,
        game: GameId,
        moves: u32,
        old: Option<Playback>,
        address: Option<IpAddr>,
    ) -> Result<()> {
        let share = self.latest.entry(game).or_default().share.take();
        self.outdated.extend(old.map(|copy| Counted {
            copy,
            share,
            asked_at: Timestamp::default(),
        }));
        if moves > SLICE {
            let share = self.moves.take(address, moves.into()).or_else(|| {
                self.drop_unviewed(|_| false);
                self.moves.take(address, moves.into())
            });
            let share = share.ok_or(RequestError::TooManyReplays)?;
            self.latest.entry(game).or_default().share = Some(share);
        }
        Ok(())
    }

    pub fn drop_unused(&mut self, now: Timestamp) {
        self.drop_unviewed(|counted| counted.share.is_some() && now - counted.asked_at < KEEP_FOR);
    }

    fn drop_unviewed(&mut self, is_kept: impl Fn(&Counted<SharedRecording>) -> bool) {
        let is_viewed = |recording: &Recording| recording.playback.is_shared();
        let is_in_use = |copy: &mut SharedRecording| match Arc::get_mut(copy) {
            Some(idle) => idle.get_mut().as_ref().is_some_and(is_viewed),
            None => true,
        };
        self.latest
            .retain(|_, counted| is_kept(counted) || is_in_use(&mut counted.copy));
        self.outdated.retain(|counted| counted.copy.is_shared());
    }
}

/// Loads a game with the moves that `record` has, or with later ones too.
pub(in crate::service) async fn load(viewer: Viewer<'_>, record: GameRecord) -> Result<Recording> {
    load_at_least(viewer, record, u32::MAX).await
}

/// Loads a game, or returns an earlier copy that has at least this many moves.
pub(in crate::service) async fn load_at_least(
    viewer: Viewer<'_>,
    record: GameRecord,
    moves: u32,
) -> Result<Recording> {
    let services = viewer.services();
    let shared = services.recordings.lock().entry(record.id, services.now());
    let mut loaded = shared.lock().await;
    if let Some(Recording {
        record: known,
        playback,
    }) = loaded.clone()
        && known.game.moves() >= record.game.moves().min(moves)
    {
        let is_same = known.game == record.game;
        let record = if is_same { record } else { known };
        return Ok(Recording { record, playback });
    }
    // The latest moves are taken too, so that one load serves all who have asked by now.
    let record = services.core.own_game(record.id).unwrap_or(record);
    let old = loaded.take().map(|old| old.playback);
    let moves = record.game.moves();
    services
        .recordings
        .lock()
        .reserve(record.id, moves, old, viewer.address())?;
    let playback = play_through(services, &record).await?;
    Ok(loaded.insert(Recording { record, playback }).clone())
}

/// Reads the moves and plays them once, which makes the checkpoints and finds any damage.
async fn play_through(services: &Services, record: &GameRecord) -> Result<Playback> {
    let moves = services.store.read().await?.moves_of(record).await;
    let moves = moves.map_err(RequestError::from_reading_game)?;
    let mut playback = Playback::new(record.game.restarted(), moves);
    let mut target = FIRST_SLICE;
    playback.seek(target);
    while playback.game().moves() == target {
        target += SLICE;
        let next_slice = move || {
            playback.seek(target);
            playback
        };
        playback = services.background.run(next_slice).await;
    }
    if playback.game().moves() != record.game.moves() {
        tracing::error!(game = %record.id, "a stored game does not replay");
        return Err(RequestError::DamagedGame);
    }
    playback.seek(0);
    Ok(playback)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Mode, Seed};

    #[test]
    fn an_outdated_copy_counts_for_as_long_as_it_is_viewed() {
        const GAME: GameId = GameId(1);
        const QUARTER: u32 = MAX_LOADED_MOVES as u32 / 4;
        let new_copy = || Playback::at(Game::new(Mode::Classic, Seed::from([0; 32])));
        let (first, second) = (new_copy(), new_copy());
        let mut recordings = Recordings::default();
        let _loading = recordings.entry(GAME, Timestamp(0));
        assert!(recordings.reserve(GAME, QUARTER, None, None).is_ok());
        assert!(
            recordings
                .reserve(GAME, QUARTER, Some(first.clone()), None)
                .is_ok()
        );
        assert!(
            recordings
                .reserve(GAME, QUARTER, Some(second.clone()), None)
                .is_err()
        );
        assert!(recordings.reserve(GameId(2), SLICE, None, None).is_ok());
        drop(first);
        assert!(recordings.reserve(GAME, QUARTER, None, None).is_ok());
    }

    #[test]
    fn a_long_game_that_nobody_views_stays_until_its_time_is_up_or_its_room_is_needed() {
        let loaded = |moves| {
            let mut recordings = Recordings::default();
            let _loading = recordings.entry(GameId(1), Timestamp(0));
            recordings.reserve(GameId(1), moves, None, None).unwrap();
            recordings
        };
        let mut recordings = loaded(SLICE + 1);
        recordings.drop_unused(Timestamp(KEEP_FOR - 1));
        assert_eq!(recordings.latest.len(), 1);
        recordings.drop_unused(Timestamp(KEEP_FOR));
        assert_eq!(recordings.latest.len(), 0);

        let mut recordings = loaded(MAX_LOADED_MOVES as u32);
        assert!(recordings.reserve(GameId(2), SLICE + 1, None, None).is_ok());
    }
}
