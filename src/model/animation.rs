//! How much of a move is animated.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnimationDetail {
    /// The move takes one frame.
    Off,
    /// One frame shows the tiles on their way.
    Brief,
    Full,
}
