//! What every screen of one terminal shares.

use std::sync::Arc;

use crate::client::ConnectCommand;
use crate::game::Turn;
use crate::model::leaderboard::Category;
use crate::model::name::Name;
use crate::model::player::ColourDepth;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::{PlayerSession, RequestError};
use crate::ui::board::Motion;
use crate::ui::frame::Frame;
use crate::ui::terminal::Capabilities;
use crate::ui::{Keys, Scene, StyleRole, Theme};

/// An announcement outlasts keys, or a player in mid-game would never see it.
const ANNOUNCEMENT_LASTS: Millis = 15 * SECOND;

pub(in crate::session) struct Context {
    pub visit: PlayerSession,
    pub contact: ConnectCommand,
    pub now: Timestamp,
    /// Whether this frame should read leaderboards and lists again.
    pub refreshing: bool,
    pub name: Name,
    pub private: bool,
    pub look: Theme,
    pub animation: bool,
    /// What the player was last playing, which is where the leaderboard opens.
    pub category: Category,
    /// Today's result, for the farewell.
    pub share: Option<String>,
    /// Whether a newcomer has yet to press a key.
    pub welcoming: bool,
    capabilities: Capabilities,
    playing: usize,
    notice: Option<(StyleRole, String)>,
    announcement: Option<(Arc<str>, Timestamp)>,
}

impl Context {
    pub fn new(visit: PlayerSession, contact: ConnectCommand, capabilities: Capabilities) -> Context {
        let mut cx = Context {
            now: visit.services().now(),
            refreshing: true,
            name: crate::service::account::profile(&visit).name,
            private: false,
            look: Theme { theme: Default::default(), depth: capabilities.depth(), ascii: capabilities.ascii },
            animation: false,
            category: Category::Solo(crate::service::account::preferences(&visit).mode),
            share: None,
            welcoming: false,
            capabilities,
            playing: 0,
            notice: None,
            announcement: None,
            visit,
            contact,
        };
        cx.begin_frame();
        cx
    }

    /// Has the next frame read everything again, however busy the server is.
    pub fn refresh_next(&mut self) {
        self.refreshing = true;
    }

    pub fn begin_frame(&mut self) {
        if let Some(text) = self.visit.waker().take_announcement() {
            self.announcement = Some((text, self.now + ANNOUNCEMENT_LASTS));
        }
        self.announcement.take_if(|(_, until)| *until <= self.now);
        self.refreshing |= crate::service::refresh::is_due(&self.visit, self.now);
        if self.refreshing {
            self.playing = crate::service::refresh::begin(&self.visit, self.now).playing;
            let (profile, preferences) = (
                crate::service::account::profile(&self.visit),
                crate::service::account::preferences(&self.visit),
            );
            (self.name, self.private) = (profile.name, profile.private);
            (self.look.theme, self.look.depth) =
                (preferences.theme, preferences.depth.unwrap_or(self.capabilities.depth()));
            self.animation = preferences
                .animation
                .unwrap_or_else(|| self.visit.services().settings().animates_by_default());
        }
    }

    pub fn end_frame(&mut self, scene: &mut Scene) {
        self.refreshing = false;
        match (&self.announcement, &self.notice) {
            (_, Some((tone @ StyleRole::Accent, text))) | (None, Some((tone, text))) => {
                scene.notice(*tone, text)
            }
            (Some((text, _)), _) => scene.notice(StyleRole::Badge, &format!("Admin: {text}")),
            (None, None) if self.welcoming => scene.welcome(&self.name),
            (None, None) => {}
        }
    }

    /// Shows a sentence until the next key.
    pub fn say(&mut self, tone: StyleRole, text: impl Into<String>) {
        self.notice = Some((tone, text.into()));
    }

    pub fn refuse(&mut self, refusal: &RequestError) {
        self.visit.services().metrics().count_error(refusal);
        self.say(StyleRole::Accent, refusal.to_string());
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn announcement_ends(&self) -> Option<Timestamp> {
        self.announcement.as_ref().map(|&(_, until)| until)
    }

    pub fn detected_depth(&self) -> ColourDepth {
        self.capabilities.depth()
    }

    pub fn frame<'a>(&'a self, title: &'a str, keys: Keys) -> Frame<'a> {
        Frame { title, name: &self.name, playing: self.playing, watching: 0, keys }
    }

    pub fn motion(&self, turn: Turn) -> Motion {
        Motion::of(turn, self.animation && crate::service::refresh::may_animate(&self.visit), self.now)
    }
}
