//! Watches someone play, from one game to their next.

use super::prelude::*;
use crate::game::playback::Playback;
use crate::model::accounts::WatchTarget;
use crate::model::races::{Runner, index_of};
use crate::model::rankings::{Category, LeaderboardPage};
use crate::model::time::{Millis, earliest, next_tick};
use crate::service::play::watch;
use crate::service::{Rows, Subscription, WatchedGame, races};
use crate::text::format::countdown;
use crate::text::names;
use crate::tui::components::{
    BoardPane, Headline, RaceProgress, Standings, race_panel, ranked_game,
};
use crate::tui::layout::PanelWidth;
use crate::tui::popup;

const STANDINGS_KEYS: KeyHints = &[
    keys::SHARE,
    keys::PROFILE,
    keys::TOP,
    keys::MENU,
    keys::BACK,
    keys::QUIT,
];
const KEYS: KeyHints = &[
    keys::INVITE,
    keys::PROFILE,
    keys::TOP,
    keys::MENU,
    keys::BACK,
    keys::QUIT,
];
/// Moves that arrive together, as they do from another server, are shown this far apart.
const MOVE_GAP: Millis = 40;

struct WatchScreen {
    target: WatchTarget,
    _subscription: Subscription,
    watched: WatchedGame,
    /// The playback stands at the shown position, with the moves that have arrived since queued
    /// behind it.
    playback: Playback,
    last_move_at: Timestamp,
    board: BoardPane,
    /// Why there is nothing new to see just now.
    interruption: Option<RequestError>,
    leaderboard: Option<Arc<LeaderboardPage>>,
    /// How many lines of the leaderboard the panel has room for.
    leaderboard_lines: usize,
    race: Option<WatchedRace>,
}

/// The live race that the target is in.
struct WatchedRace {
    progress: RaceProgress,
    /// The runners whom this viewer may see.
    runners: Vec<Runner>,
    /// This is `None` until the race is over.
    standings: Option<Standings>,
}

pub(crate) async fn open(
    session: Arc<PlayerSession>,
    target: WatchTarget,
) -> Result<impl Screen, RequestError> {
    let (subscription, mut playback) = watch::start(&session, target).await?;
    let watched = watch::catch_up(
        session.viewer(),
        target,
        &mut playback,
        session.services().now(),
    )?;
    Ok(WatchScreen {
        target,
        _subscription: subscription,
        watched,
        playback,
        last_move_at: Timestamp::default(),
        board: BoardPane::default(),
        interruption: None,
        leaderboard: None,
        leaderboard_lines: 0,
        race: None,
    })
}

impl Screen for WatchScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if key.lowercase() == Key::Char('r') && self.standings_mut().is_none() {
            return Some(Action::Open(Route::FindRival(Some(self.target.player))));
        }
        self.standings_mut()?.input(key, cx)
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        match self.race.as_ref().and_then(|race| race.standings.as_ref()) {
            Some(standings) => standings.chosen_player(),
            None => Some(self.target.player),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.catch_up_with_game(cx);
        self.catch_up_with_race(cx);
        let panel = match self.race {
            Some(_) => PanelWidth::ForRivals,
            None => PanelWidth::Usual,
        };
        self.board
            .fit(cx.surface(), self.playback.game().board(), panel);
        let room = self.board.area_below(&self.headline(cx.now()));
        let lines = ranked_game::leaderboard_lines(room);
        if cx.is_refreshing() || lines != self.leaderboard_lines {
            let id = Category::of(self.watched.summary.slot).main(cx.now().day());
            let page = cx.leaderboard(id, Rows::top(lines));
            self.leaderboard = Some(page).filter(|page| {
                !page.rows.is_empty() && self.watched.summary.slot.kind.has_leaderboard()
            });
            self.leaderboard_lines = lines;
        }
    }

    fn view(&self, frame: &mut Frame) {
        let title = match self.target.bot {
            true => Message::TitleWatchingBot,
            false => Message::TitleWatching,
        };
        let title = title.with("name", &self.watched.name);
        let labels = |keys| Labels::new(title, keys).with_watchers(self.watched.watchers);
        if let Some(WatchedRace {
            standings: Some(standings),
            progress,
            ..
        }) = &self.race
        {
            frame.page(labels(STANDINGS_KEYS));
            standings.view(frame, progress.race());
            return;
        }
        self.board.view(frame, labels(KEYS), self.playback.game());
        match (&self.race, self.time_left(frame.now())) {
            (Some(race), Some(time_left)) => {
                let focus = index_of(self.target.player, &race.runners).unwrap_or(0);
                race_panel::view(frame, &self.board, &race.runners, focus, time_left);
            }
            _ => self.view_score(frame),
        }
        self.view_interruption(frame);
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let next_move = self.playback.peek().map(|_| self.last_move_at + MOVE_GAP);
        let clock = self.race_ends_at(now).and_then(|end| next_tick(end, now));
        let ghosts = self.race.as_ref().and_then(|race| race.next_frame(now));
        earliest([next_move, clock, ghosts])
    }

    fn is_showing_game(&self) -> bool {
        self.interruption.is_none()
    }
}

impl WatchScreen {
    fn standings_mut(&mut self) -> Option<&mut Standings> {
        self.race.as_mut()?.standings.as_mut()
    }

    fn catch_up_with_game(&mut self, cx: &Context) {
        let shown = *self.playback.game();
        match watch::catch_up(cx.viewer(), self.target, &mut self.playback, cx.now()) {
            Ok(watched) => {
                self.watched = watched;
                self.interruption = None;
            }
            Err(error) => self.interruption = Some(error),
        }
        if *self.playback.game() != shown {
            self.board.forget_move();
        }
        let is_due = cx.now() - self.last_move_at >= MOVE_GAP;
        if is_due && let Some(turn) = self.playback.advance() {
            self.board.show_move(turn, cx);
            self.last_move_at = cx.now();
        }
    }

    fn catch_up_with_race(&mut self, cx: &Context) {
        let shown = self.race.as_ref().map(|race| race.progress.race().id);
        if shown != self.watched.summary.slot.kind.race() {
            self.race = self.find_race(cx);
        }
        let time_left = self.time_left(cx.now()).unwrap_or(0);
        let Some(WatchedRace {
            progress,
            runners,
            standings,
            ..
        }) = &mut self.race
        else {
            return;
        };
        progress.catch_up(cx.viewer());
        *runners = progress.runners_after(progress.race().format.length() - time_left, |runner| {
            watch::may_see(cx.viewer(), runner)
        });
        if progress.race().is_over(cx.now()) {
            let standings = standings.get_or_insert_default();
            standings.update(progress, cx.page_body(), cx);
        }
    }

    fn find_race(&self, cx: &Context) -> Option<WatchedRace> {
        let race = races::current(cx.viewer(), self.watched.summary.slot.kind.race()?)?;
        // A challenger runs a race's tiles, but is not in that race.
        race.entrant(self.target.player)?;
        Some(WatchedRace {
            progress: RaceProgress::watched(race, cx.session()),
            runners: Vec::new(),
            standings: None,
        })
    }

    /// Returns when the target's run ends, if they are in a live race or still running a challenge.
    fn race_ends_at(&self, now: Timestamp) -> Option<Timestamp> {
        let summary = &self.watched.summary;
        let is_running = summary.slot.kind.race().is_some() && !summary.is_over(now);
        summary
            .deadline()
            .filter(|_| is_running || self.race.is_some())
    }

    fn time_left(&self, now: Timestamp) -> Option<Millis> {
        let format = self.watched.summary.slot.kind.race_format()?;
        Some(format.length().min(self.race_ends_at(now)? - now))
    }

    fn headline(&self, now: Timestamp) -> Headline {
        let mode = names::category(Category::of(self.watched.summary.slot));
        match self.time_left(now) {
            Some(time_left) => Headline::score(Message::LabelTime, countdown(time_left)),
            None => Headline::score(Message::LabelMode, mode),
        }
    }

    fn view_score(&self, frame: &mut Frame) {
        let headline = self.headline(frame.now());
        let rest = self
            .board
            .view_headline(frame, headline, self.playback.game());
        if let Some(page) = &self.leaderboard {
            ranked_game::view_leaderboard(frame, rest, page);
        }
    }

    fn view_interruption(&self, frame: &mut Frame) {
        let name = &self.watched.name;
        let is_over = self.watched.summary.is_over(frame.now());
        match &self.interruption {
            Some(RequestError::DailyHidden) => {
                let text = Message::WatchSealedText.with("name", name);
                popup::view(frame, Message::WatchSealed, text, &[]);
            }
            Some(RequestError::Private(_)) => {
                let text = Message::WatchPrivateText.with("name", name);
                popup::view(frame, Message::WatchPrivate, text, &[]);
            }
            Some(_) => frame.notice(StyleRole::Accent, Message::WatchLeft.with("name", name)),
            None if is_over && self.race.is_some() => {
                let summary = &self.watched.summary;
                match summary.slot.kind.is_goal_reached(&summary.game) {
                    true => frame.notice(StyleRole::Good, Message::WatchAtGoal),
                    false => frame.notice(StyleRole::Accent, Message::WatchBlocked),
                }
            }
            None if is_over && self.playback.peek().is_none() => {
                frame.notice(StyleRole::Accent, Message::WatchOver)
            }
            None => {
                if let Some(format) = self.watched.summary.slot.kind.race_format() {
                    race_panel::view_goal(frame, format);
                }
            }
        }
    }
}

impl WatchedRace {
    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let race = self.progress.race();
        let start = race.starts_at.filter(|_| !race.is_over(now))?;
        self.progress.next_frame(start, now)
    }
}
