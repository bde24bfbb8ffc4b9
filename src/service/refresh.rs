//! When a screen reads its lists again, and what every screen shows around its content.

use super::session::PlayerSession;
use crate::model::player::{Preferences, Profile};
use crate::model::time::Timestamp;

/// What a screen's header and theme come from.
pub(crate) struct Overview {
    pub profile: Profile,
    pub preferences: Preferences,
    /// On the whole site.
    pub playing: usize,
}

/// Whether this frame should read leaderboards and other lists again.
///
/// That is a little before the refresher would wake the screen for it, so a player who keeps
/// moving gets the news in a frame that is sent anyway.
pub(crate) fn is_due(session: &PlayerSession, now: Timestamp) -> bool {
    let max_age = session.services().load_shedder.max_list_age();
    session.freshness().age(now) >= max_age * 3 / 4
}

/// Notes that the screen is about to read its lists.
pub(crate) fn begin(session: &PlayerSession, now: Timestamp) -> Overview {
    let state = session.services().state();
    session
        .freshness()
        .mark_read(state.topics.list_version(), now);
    Overview {
        profile: state.players.profile(session.player()),
        preferences: state.players.settings(session.player()).preferences,
        playing: state.sessions.playing_count() + state.peers.playing_count(),
    }
}

/// Whether the server has CPU time to spare for animation.
pub(crate) fn may_animate(session: &PlayerSession) -> bool {
    !session.services().load_shedder.sheds_animation()
}
