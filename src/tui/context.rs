//! What all screens of one terminal share: the player's session, the time and their preferences.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::appearance::Appearance;
use super::frame::FrameInfo;
use super::layout::{PageLayout, Surface};
use super::notices::{MessageKind, Notices, SiteLines};
use super::route::Route;
use crate::client::{ConnectCommand, LinkState};
use crate::model::accounts::{AnimationDetail, ClientLocale, Name, PreferenceChange, Preferences};
use crate::model::id::PlayerId;
use crate::model::listing::LiveGame;
use crate::model::rankings::{Category, LeaderboardId, LeaderboardPage};
use crate::model::site::WebPath;
use crate::model::time::{Millis, Timestamp};
use crate::service::{Lists, Overview, PlayerSession, RequestError, Rows, Viewer, accounts};
use crate::term::{Capabilities, DEFAULT_SIZE, Key, TerminalReply};
use crate::text::{Language, Message, Text};

/// A key that follows a moving key this closely may have been brushed.
const BRUSH_WITHIN: Millis = 400;

/// What a screen can use in `input` and `update`. A `view` does not get it.
pub(super) struct Context {
    session: Arc<PlayerSession>,
    connect: ConnectCommand,
    capabilities: Capabilities,
    locale: ClientLocale,
    site_language: Language,
    frame_info: FrameInfo,
    preferences: Preferences,
    is_private: bool,
    link: LinkState,
    is_quiet: bool,
    is_refreshing: bool,
    must_refresh: bool,
    /// When the last key was pressed, if it was one that moves.
    moved_at: Option<Timestamp>,
    notices: Notices,
    site_lines: SiteLines,
    lists: Lists,
    category: Category,
    own_game: Route,
    daily_result: Option<String>,
    /// What is to go to the clipboard with the next frame.
    copied_text: Option<String>,
}

/// The methods that screens use.
impl Context {
    /// Returns the session. Clone it for a task that waits for the database.
    pub fn session(&self) -> &Arc<PlayerSession> {
        &self.session
    }

    pub fn viewer(&self) -> Viewer<'_> {
        self.session.viewer()
    }

    pub fn player(&self) -> PlayerId {
        self.session.player()
    }

    pub fn name(&self) -> &Name {
        &self.frame_info.name
    }

    pub fn connect(&self) -> &ConnectCommand {
        &self.connect
    }

    /// Returns the link to a page, if the site has a web address.
    pub fn link_to(&self, page: WebPath) -> Option<String> {
        self.session.services().settings().link_to(page)
    }

    pub fn language(&self) -> Language {
        self.frame_info.appearance.language
    }

    pub fn now(&self) -> Timestamp {
        self.frame_info.now
    }

    pub fn surface(&self) -> Surface {
        self.frame_info.surface
    }

    /// Returns where a screen that has no board puts its content.
    pub fn page_body(&self) -> Rect {
        self.frame_info.page.body
    }

    pub fn preferences(&self) -> Preferences {
        self.preferences
    }

    /// Changes a preference, with effect from the next key.
    pub fn change_preference(&mut self, change: PreferenceChange) {
        accounts::change_preference(&self.session, change);
        self.preferences.apply(change);
        self.update_appearance();
        self.refresh_next_frame();
    }

    pub fn is_private(&self) -> bool {
        self.is_private
    }

    /// Returns how to animate a move now. A slow link gets no animation, and a busy server gives
    /// less.
    pub fn animation(&self) -> AnimationDetail {
        let is_wanted = self.preferences.animation == Some(true);
        if is_wanted && self.link == LinkState::Fast {
            self.lists.services().affordable_animation()
        } else {
            AnimationDetail::Off
        }
    }

    /// Whether the link and the server can spare a frame that only moves a clock on.
    pub fn can_spare_frames(&self) -> bool {
        let is_busy = self.lists.services().affordable_animation() == AnimationDetail::Off;
        self.link == LinkState::Fast && !is_busy
    }

    /// Whether this update follows only a move or a timer, so that what was read from the services still
    /// holds. Skipping those reads leaves a move with one lock.
    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    /// Whether this update should read leaderboards and other lists again.
    pub fn is_refreshing(&self) -> bool {
        self.is_refreshing
    }

    /// Reads rows of a leaderboard. The screen is woken when they would look different.
    pub fn leaderboard(&self, id: LeaderboardId, rows: Rows) -> Arc<LeaderboardPage> {
        self.lists.leaderboard(id, rows, self.now())
    }

    /// Reads the live games. The screen is woken when any score changes.
    pub fn live_games(&self) -> Vec<LiveGame> {
        self.lists.live_games(self.now())
    }

    /// Has the next update read everything again, however busy the server is.
    pub fn refresh_next_frame(&mut self) {
        self.must_refresh = true;
    }

    /// Whether a key that comes now comes in the midst of moves.
    pub fn has_just_moved(&self) -> bool {
        self.moved_at
            .is_some_and(|at| self.now() - at < BRUSH_WITHIN)
    }

    /// Shows a sentence until the next key.
    pub fn inform(&mut self, text: impl Into<Text>) {
        self.notices.show(MessageKind::Information, text.into());
    }

    pub fn report_success(&mut self, text: impl Into<Text>) {
        self.notices.show(MessageKind::Success, text.into());
    }

    /// Says that something cannot be done. It is shown even over an admin's announcement.
    pub fn warn(&mut self, text: impl Into<Text>) {
        self.notices.show(MessageKind::Warning, text.into());
    }

    pub fn show_error(&mut self, error: &RequestError) {
        self.session.services().metrics().count_error(error);
        self.warn(error.text());
    }

    /// Puts text on the terminal's clipboard.
    pub fn copy(&mut self, text: &str) {
        self.copied_text = Some(text.to_owned());
        self.report_success(Message::Copied);
    }

    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    pub fn pinned_if_cut(&self) -> Option<Text> {
        let appearance = self.frame_info.appearance;
        self.site_lines
            .pinned_if_cut(self.surface().size, appearance)
    }

    pub fn site_lines(&self) -> &SiteLines {
        &self.site_lines
    }

    /// Returns what the player was last playing. The leaderboard and the help open at it.
    pub fn category(&self) -> Category {
        self.category
    }

    pub fn set_category(&mut self, category: Category) {
        self.category = category;
    }

    /// Returns the way back to the game that a race has taken the place of.
    pub fn own_game(&self) -> Route {
        self.own_game.clone()
    }

    /// Returns today's result, which is printed when the session ends.
    pub fn daily_result(&self) -> Option<&str> {
        self.daily_result.as_deref()
    }

    pub fn set_daily_result(&mut self, result: String) {
        self.daily_result = Some(result);
    }
}

/// The methods that the app uses.
impl Context {
    pub fn new(
        session: Arc<PlayerSession>,
        connect: ConnectCommand,
        capabilities: Capabilities,
        locale: ClientLocale,
    ) -> Context {
        let now = session.services().now();
        let mut lists = Lists::new(&session);
        let Overview {
            profile,
            preferences,
            playing,
            site_language,
            site,
            ..
        } = lists.overview(now);
        let appearance = Appearance::new(preferences, capabilities, &locale, site_language);
        let surface = Surface::new(DEFAULT_SIZE, appearance);
        let frame_info = FrameInfo {
            surface,
            page: PageLayout::new(surface),
            appearance,
            key_layout: preferences.keys,
            now,
            player: session.player(),
            name: profile.name,
            playing,
            site_name: site.name,
            open_event: None,
        };
        Context {
            session,
            connect,
            capabilities,
            locale,
            site_language,
            frame_info,
            preferences,
            is_private: profile.private,
            link: LinkState::Fast,
            is_quiet: false,
            is_refreshing: false,
            must_refresh: true,
            moved_at: None,
            notices: Notices::default(),
            site_lines: SiteLines::new(site.welcome),
            lists,
            category: Category::Solo(preferences.mode),
            own_game: Route::Play(None),
            daily_result: None,
            copied_text: None,
        }
    }

    pub fn frame_info(&self) -> &FrameInfo {
        &self.frame_info
    }

    pub fn notices_mut(&mut self) -> &mut Notices {
        &mut self.notices
    }

    pub fn site_lines_mut(&mut self) -> &mut SiteLines {
        &mut self.site_lines
    }

    pub fn set_own_game(&mut self, route: Route) {
        self.own_game = route;
    }

    pub fn set_time(&mut self, now: Timestamp) {
        self.frame_info.now = now;
    }

    /// Records whether a key was one that moves. Call it after each key.
    pub fn note_key(&mut self, key: Key) {
        self.moved_at = key.move_on_board().map(|_| self.now());
        self.is_quiet &= self.moved_at.is_some();
    }

    pub fn begin_pass(&mut self, link: LinkState, has_change: bool) {
        self.link = link;
        self.is_quiet = !has_change;
    }

    pub fn resize(&mut self, size: Size) {
        let appearance = self.frame_info.appearance;
        let surface = Surface {
            banner_rows: self.site_lines.rows(size, appearance),
            ..Surface::new(size, appearance)
        };
        self.frame_info.surface = surface;
        self.frame_info.page = PageLayout::new(surface);
    }

    pub fn learn(&mut self, reply: TerminalReply) {
        self.capabilities.learn(reply);
        self.update_appearance();
    }

    pub fn take_copied_text(&mut self) -> Option<String> {
        self.copied_text.take()
    }

    /// Reads the header again if that is due. Call it before each update of a screen.
    pub fn begin_update(&mut self) {
        let now = self.now();
        self.is_refreshing = self.must_refresh || self.lists.are_due(now);
        self.must_refresh = false;
        if self.is_refreshing {
            self.is_quiet = false;
            self.refresh(now);
        }
        self.notices.expire(now);
        self.site_lines.expire(now);
        if self.site_lines.take_change() {
            self.resize(self.surface().size);
        }
    }

    fn refresh(&mut self, now: Timestamp) {
        let Overview {
            profile,
            preferences,
            playing,
            site,
            announcement,
            pinned,
            open_event,
            is_draining,
            site_language,
        } = self.lists.overview(now);
        self.notices.set_announcement(announcement);
        self.site_lines.set_pinned(pinned);
        self.frame_info.site_name = site.name;
        self.frame_info.open_event = open_event;

        if is_draining {
            self.notices.announce_restart(now);
        }
        self.is_private = profile.private;
        self.frame_info.name = profile.name;
        self.frame_info.playing = playing;
        if (preferences, site_language) != (self.preferences, self.site_language) {
            self.preferences = preferences;
            self.site_language = site_language;
            self.update_appearance();
        }
    }

    fn update_appearance(&mut self) {
        let appearance = Appearance::new(
            self.preferences,
            self.capabilities,
            &self.locale,
            self.site_language,
        );
        self.frame_info.appearance = appearance;
        self.resize(self.surface().size);
        self.frame_info.key_layout = self.preferences.keys;
    }
}
