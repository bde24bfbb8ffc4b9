//! A place in a game's moves, live or recorded.
//!
//! Replays, ghosts, watching and undo are all a [`Playback`]. They differ only in
//! who adds the moves and what moves the cursor.

use std::sync::Arc;

use super::play::{Move, Moves};
use super::{Game, Turn};

/// A seek among moves that have been played once replays fewer than this many.
const CHECKPOINT_EVERY: u32 = 64;
/// A watcher who is more moves behind than this skips ahead.
const MAX_LAG: u32 = 12;
/// A watcher also skips ahead if finding their place would mean reading more bytes than this.
const MAX_RECENT_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Checkpoint {
    game: Game,
    offset: usize,
    ms: u64,
}

#[derive(Clone, Debug)]
struct Track {
    moves: Moves,
    start: Checkpoint,
    /// Entry n is the position `(n + 1) * CHECKPOINT_EVERY` moves after the start.
    checkpoints: Vec<Checkpoint>,
}

/// A cursor in a game's moves. Clones share their moves and checkpoints, until one of them adds to
/// those.
#[derive(Clone, Debug)]
pub(crate) struct Playback {
    track: Arc<Track>,
    cursor: Checkpoint,
}

impl Playback {
    pub fn new(start: Game, moves: Moves) -> Playback {
        let start = Checkpoint {
            game: start,
            offset: 0,
            ms: 0,
        };
        let track = Track {
            moves,
            start,
            checkpoints: Vec::new(),
        };
        Playback {
            track: Arc::new(track),
            cursor: start,
        }
    }

    /// Makes a playback with no moves after this position yet.
    pub fn at(game: Game) -> Playback {
        Playback::new(game, Moves::default())
    }

    /// Whether a clone of this playback exists.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.track) > 1
    }

    pub fn game(&self) -> &Game {
        &self.cursor.game
    }

    /// Returns all the moves, wherever the cursor is.
    pub fn moves(&self) -> &Moves {
        &self.track.moves
    }

    /// Returns the play time at the cursor.
    pub fn ms(&self) -> u64 {
        self.cursor.ms
    }

    pub fn peek(&self) -> Option<Move> {
        self.track
            .moves
            .read(self.cursor.offset)
            .map(|(made, _)| made)
    }

    /// Plays the next move. Returns `None` at the end, or where the record breaks the rules.
    pub fn advance(&mut self) -> Option<Turn> {
        let (made, next) = self.track.moves.read(self.cursor.offset)?;
        let turn = self.cursor.game.play(made.dir)?;
        self.cursor.offset = next;
        self.cursor.ms += u64::from(made.after_ms);
        let played = self.game().moves() - self.track.start.game.moves();
        if played == (self.track.checkpoints.len() as u32 + 1) * CHECKPOINT_EVERY {
            Arc::make_mut(&mut self.track).checkpoints.push(self.cursor);
        }
        Some(turn)
    }

    /// Goes on to the position after every move made by `ms` of play time.
    pub fn advance_to_time(&mut self, ms: u64) {
        let checkpoints = &self.track.checkpoints;
        let passed = checkpoints.partition_point(|checkpoint| checkpoint.ms <= ms);
        if let Some(&nearest) = checkpoints[..passed].last()
            && nearest.offset > self.cursor.offset
        {
            self.cursor = nearest;
        }
        while let Some(made) = self.peek()
            && self.ms() + u64::from(made.after_ms) <= ms
            && self.advance().is_some()
        {}
    }

    /// Goes to the position after move `target`, or as near as its moves reach.
    pub fn seek(&mut self, target: u32) {
        let passed =
            (target.saturating_sub(self.track.start.game.moves()) / CHECKPOINT_EVERY) as usize;
        self.cursor = *self
            .track
            .checkpoints
            .iter()
            .take(passed)
            .next_back()
            .unwrap_or(&self.track.start);
        while self.game().moves() < target && self.advance().is_some() {}
    }

    /// Makes a new move at the cursor, dropping whatever came after it.
    pub fn branch(&mut self, made: Move) -> Option<Turn> {
        let Checkpoint {
            mut game, offset, ..
        } = self.cursor;
        game.play(made.dir)?;
        let track = Arc::make_mut(&mut self.track);
        track.moves.0.truncate(offset);
        track.moves.push(made);
        let kept = track
            .checkpoints
            .partition_point(|checkpoint| checkpoint.offset <= offset);
        track.checkpoints.truncate(kept);
        self.advance()
    }

    /// Catches up with a live game that stands at `latest`, and whose last moves were `recent`.
    /// The moves in between are queued if they are few and known, and skipped otherwise.
    pub fn follow(&mut self, latest: &Game, recent: &Moves) {
        *self = match self.moves_missed(latest, recent) {
            Some(missed) => Playback::new(*self.game(), missed),
            None => Playback::at(*latest),
        };
    }

    /// Returns the moves from the cursor to `latest`, if they are few and all in `recent`.
    fn moves_missed(&self, latest: &Game, recent: &Moves) -> Option<Moves> {
        let behind = latest.moves().checked_sub(self.game().moves())?;
        if latest.seed() != self.game().seed()
            || behind > MAX_LAG
            || recent.0.len() > MAX_RECENT_BYTES
        {
            return None;
        }
        let already_seen = recent.iter().count().checked_sub(behind as usize)?;
        let mut missed = Moves::default();
        for made in recent.iter().skip(already_seen) {
            missed.push(made);
        }
        Some(missed)
    }
}
