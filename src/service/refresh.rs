//! When a screen reads its lists again, and what every screen shows around its content.

use super::session::PlayerSession;
use crate::model::animation::AnimationDetail;
use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::leaderboard::ShownScores;
use crate::model::news::NewsVersion;
use crate::model::player::Profile;
use crate::model::preferences::Preferences;
use crate::model::site::SiteText;
use crate::model::time::Timestamp;
use crate::text::Language;

/// What a screen's header and theme come from.
pub(crate) struct Overview {
    pub profile: Profile,
    /// With the operator's choice for animation, if the player has made none.
    pub preferences: Preferences,
    pub site_language: Language,
    /// The people on the whole site.
    pub playing: usize,
    pub site: SiteText,
    pub announcement: Option<Announcement>,
    pub pinned: Option<PinnedLine>,
    pub news_version: NewsVersion,
    /// Whether this server is about to stop.
    pub is_draining: bool,
}

/// Whether this frame should read leaderboards and other lists again.
///
/// That is a little before the refresher would wake the screen for it, so a player who keeps
/// moving gets the news in a frame that is sent anyway.
pub(crate) fn is_due(session: &PlayerSession, now: Timestamp) -> bool {
    let max_age = session.services().load_shedder.max_list_age();
    session.list_age().age(now) >= max_age * 3 / 4
}

/// Call it just before the screen reads its lists. The overview is as fresh as they will be.
pub(crate) fn mark_lists_read(session: &PlayerSession, now: Timestamp) -> Overview {
    let settings = session.services().settings();
    let state = session.services().state();
    session
        .list_age()
        .mark_read(state.topics.list_version(), now);
    let chosen = state.players.settings(session.player()).preferences;
    Overview {
        profile: state.players.profile(session.player()),
        preferences: settings.with_defaults(chosen),
        site_language: settings.language(),
        playing: state.playing_on_site(),
        site: settings.site().clone(),
        announcement: state.announcements.latest().cloned(),
        pinned: Some(state.announcements.pinned())
            .filter(|line| line.is_shown(now))
            .cloned(),
        news_version: state.players.news_version(session.player()),
        is_draining: session.services().is_draining(),
    }
}

pub(crate) fn note_shown(session: &PlayerSession, shown: ShownScores) {
    session.list_age().set_shown(shown);
}

/// How much animation the server has CPU time for.
pub(crate) fn affordable_animation(session: &PlayerSession) -> AnimationDetail {
    session.services().load_shedder.animation()
}
