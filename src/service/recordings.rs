//! Games that are loaded for replays, reviews and ghosts. All viewers of a game share one copy.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::Services;
use super::error::RequestError;
use crate::game::playback::Playback;
use crate::model::id::{GameId, IdMap};
use crate::model::record::GameRecord;

/// This many moves are played through on the caller's thread, which covers most games' wait.
const FIRST_SLICE: u32 = 256;
/// The rest are played in the background, in slices, so that a long game holds up no other.
const SLICE: u32 = 4096;
/// Some 200 MB. Past this, only games of one slice are loaded.
const MAX_LOADED_MOVES: u64 = 50_000_000;

/// A game with all its moves so far.
#[derive(Clone)]
pub(crate) struct Recording {
    pub record: GameRecord,
    /// At the first position. It has all its checkpoints, so any seek is quick.
    pub playback: Playback,
}

/// Whoever loads a game holds the lock, and its other viewers wait for that.
type SharedRecording = Arc<Mutex<Option<Recording>>>;

/// The games that are being viewed or loaded, and the number of moves of each.
#[derive(Default)]
pub(super) struct Recordings(IdMap<GameId, (SharedRecording, u32)>);

impl Recordings {
    fn entry(&mut self, record: &GameRecord) -> Result<SharedRecording, RequestError> {
        if let Some((shared, _)) = self.0.get(&record.id) {
            return Ok(shared.clone());
        }
        let moves = record.game.moves();
        if moves > SLICE {
            self.drop_unused();
            let loaded: u64 = self.0.values().map(|&(_, moves)| u64::from(moves)).sum();
            if loaded > MAX_LOADED_MOVES {
                return Err(RequestError::TooManyReplays);
            }
        }
        let shared = SharedRecording::default();
        self.0.insert(record.id, (shared.clone(), moves));
        Ok(shared)
    }

    pub fn drop_unused(&mut self) {
        let is_viewed = |recording: &Recording| recording.playback.is_shared();
        self.0.retain(|_, (shared, _)| match Arc::get_mut(shared) {
            Some(idle) => idle.get_mut().as_ref().is_some_and(is_viewed),
            None => true,
        });
    }
}

/// The game as `record` has it, or as it has since become.
pub(super) async fn load(
    services: &Services,
    record: GameRecord,
) -> Result<Recording, RequestError> {
    let shared = services.recordings.lock().entry(&record)?;
    let mut loaded = shared.lock().await;
    if let Some(Recording {
        record: known,
        playback,
    }) = loaded.clone()
        && known.game.moves() >= record.game.moves()
    {
        let is_same = known.game == record.game;
        let record = if is_same { record } else { known };
        return Ok(Recording { record, playback });
    }
    // The latest moves are taken too, so that one load serves all who have asked by now.
    let in_memory = services
        .state()
        .games
        .get(record.id)
        .map(|game| game.record().clone());
    let record = in_memory.unwrap_or(record);
    let playback = play_through(services, &record).await?;
    Ok(loaded.insert(Recording { record, playback }).clone())
}

/// Reads the moves and plays them once, which makes the checkpoints and finds any damage.
async fn play_through(services: &Services, record: &GameRecord) -> Result<Playback, RequestError> {
    let moves = services.store.read().await?.moves_of(record).await?;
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
        return Err(RequestError::Damaged);
    }
    playback.seek(0);
    Ok(playback)
}
