//! What can be beyond a person in a game.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suspicion {
    /// So many moves in a row took only this long.
    Pace { moves: usize, ms: u64 },
    /// Of its changes of direction, so many came on a beat.
    Rhythm {
        on_beat: usize,
        of: usize,
        beat_ms: u32,
    },
    /// Of the choices that were checked, so many were the coach's.
    Agreement { agreed: usize, of: usize },
}
