//! Runs a race, against live rivals or recorded ones, and then shows its standings.

mod after;
mod running;

use self::after::AfterRace;
use self::running::RunningRace;
use super::prelude::*;
use crate::model::id::RaceId;
use crate::model::races::{Race, RaceVerdict, Runner, standings};
use crate::model::rankings::Category;
use crate::model::site::WebPath;
use crate::model::time::earliest;
use crate::service::play::GameLease;
use crate::service::races::ghosts::{self, Field};
use crate::service::races::{self, results, running as runs};
use crate::text::{ExitSummary, race, site};
use crate::tui::components::{RaceProgress, race_command, race_title};

struct RaceScreen {
    progress: RaceProgress,
    /// This is `None` for an entrant whose run was over when the screen opened.
    lease: Option<GameLease>,
    running: RunningRace,
    /// This is `None` until the race is over.
    after: Option<AfterRace>,
}

pub(crate) async fn open_live(
    session: Arc<PlayerSession>,
    id: RaceId,
) -> Result<impl Screen, RequestError> {
    let subscription = races::subscribe(&session, id);
    let race = races::current(session.viewer(), id).ok_or(RequestError::UnknownRace)?;
    let lease = runs::open_game(&session, &race).await?;
    let runners = ghosts::runners_so_far(session.viewer(), &race).await;
    let progress = RaceProgress::live(race, runners, subscription);
    Ok(RaceScreen::new(progress, lease))
}

pub(crate) async fn open_challenge(
    session: Arc<PlayerSession>,
    id: RaceId,
) -> Result<impl Screen, RequestError> {
    let race = results::read_settled(session.viewer(), id).await?;
    let Field { ghosts, others } = ghosts::field(session.viewer(), &race).await?;
    let lease = match race.entrant(session.player()) {
        Some(_) => None,
        None => Some(runs::open_challenge(&session, &race).await?),
    };
    let progress = RaceProgress::challenge(race, others, ghosts);
    Ok(RaceScreen::new(progress, lease))
}

impl Screen for RaceScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let is_racing = self.is_racing(cx.now());
        if key.lowercase() == Key::Char('g') && !is_racing {
            return self.say_good_game(cx);
        }
        if self.run_started_at(cx.now()).is_none() {
            return self.after.as_mut()?.input(key, &self.progress, cx);
        }
        let own_route = self.own_route();
        let lease = self.lease.as_mut().filter(|_| is_racing)?;
        if key == Key::Enter && lease.is_taken() {
            return Some(Action::Open(own_route));
        }
        self.running.input(key, lease, self.progress.race(), cx)
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        self.after.as_ref()?.chosen_player()
    }

    fn update(&mut self, cx: &mut Context) {
        self.catch_up(cx);
        if let Some(start) = self.run_started_at(cx.now()) {
            let (is_live, player) = (self.is_live(), cx.player());
            // Other challengers' results have no recording, and show only in the standings.
            let is_shown = |runner: &Runner| is_live || runner.is(player);
            let runners = self.progress.runners_after(cx.now() - start, is_shown);
            self.running.update(self.lease.as_ref(), runners, cx);
        }
    }

    fn view(&self, frame: &mut Frame) {
        if let Some(after) = &self.after {
            after.view(frame, &self.progress);
        } else if let Some(start) = self.run_started_at(frame.now()) {
            self.running
                .view(frame, self.title(), start, &self.progress);
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let Some(start) = self.run_started_at(now) else {
            return self.after.as_ref()?.next_frame(now);
        };
        earliest([
            self.running
                .next_frame(start + self.progress.race().format.length(), now),
            self.progress.next_frame(start, now),
        ])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(Category::Race);
        if !self.is_live() && self.run_started_at(cx.now()).is_none() {
            cx.warn(Message::RaceAlreadyRun);
        }
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::Race
    }

    fn end_game(&mut self, cx: &mut Context) {
        if let Some(Err(error)) = self.lease.as_mut().map(GameLease::finish) {
            cx.warn(error);
        }
    }

    fn needs_attention(&mut self, cx: &Context) -> bool {
        self.catch_up(cx);
        self.after
            .as_ref()
            .is_some_and(|it| it.needs_attention(cx.now()))
    }

    fn redirect(&mut self, cx: &Context) -> Option<Route> {
        self.after.as_mut()?.redirect(self.progress.race(), cx)
    }

    fn notice_when_hidden(&self, now: Timestamp) -> Option<Text> {
        match &self.after {
            Some(after) => after.notice_when_hidden(now),
            None => self.is_racing(now).then(|| Message::RaceIsRunning.into()),
        }
    }

    fn is_racing(&self, now: Timestamp) -> bool {
        self.lease
            .as_ref()
            .map(GameLease::summary)
            .is_some_and(|game| {
                let race = self.progress.race();
                !game.is_over(now) && (!self.is_live() || race.is_run_by(game.player, now))
            })
    }

    fn exit_summary(&self, cx: &Context) -> Option<ExitSummary> {
        let race = self.progress.race();
        // A shutdown cuts the race, though the race may not have been told yet.
        let is_stopped = cx.session().services().is_closing() && self.is_racing(cx.now());
        let summary = match &self.lease {
            Some(_) if self.is_live() && (race.was_cut || is_stopped) && race.outcome.is_none() => {
                ExitSummary::new(Message::ReasonOutage)
            }
            Some(lease) if self.is_racing(cx.now()) => {
                let score = lease.summary().game.score();
                let summary = ExitSummary::new(Message::FarewellRacing.with("score", score));
                return Some(summary.returning_by(self.command()));
            }
            _ => exit_summary(&self.progress, cx)?,
        };
        Some(match race.room().filter(|_| self.is_live()) {
            Some(_) => summary.returning_by(self.command()),
            None => summary,
        })
    }
}

impl RaceScreen {
    fn new(progress: RaceProgress, lease: Option<GameLease>) -> RaceScreen {
        RaceScreen {
            running: RunningRace::new(progress.is_live()),
            progress,
            lease,
            after: None,
        }
    }

    fn is_live(&self) -> bool {
        self.progress.is_live()
    }

    fn catch_up(&mut self, cx: &Context) {
        if self.is_live() {
            self.progress.catch_up(cx.viewer());
        } else if let Some(lease) = &self.lease {
            let own = Runner::of(lease.summary(), cx.name().clone());
            self.progress.set_runner(cx.player(), own);
        }
        if self.run_started_at(cx.now()).is_none() {
            let after = self.after.get_or_insert_default();
            after.update(&self.progress, cx);
        } else {
            self.after = None;
        }
    }

    /// Returns when the run began, or `None` once there is no race left to show. A live race goes
    /// on for the others after the player's own run has ended.
    fn run_started_at(&self, now: Timestamp) -> Option<Timestamp> {
        let race: &Race = self.progress.race();
        if self.is_live() {
            return race.starts_at.filter(|_| !race.is_over(now));
        }
        let game = self.lease.as_ref()?.summary();
        (!game.is_over(now)).then_some(game.started_at)
    }

    fn title(&self) -> Text {
        let race = self.progress.race();
        if self.is_live() {
            race::titled(race_title(race), race)
        } else {
            Message::TitleChallenge.with("code", race.id.to_string())
        }
    }

    fn command(&self) -> String {
        if self.is_live() {
            race_command(self.progress.race())
        } else {
            self.progress.challenge_command()
        }
    }

    /// Returns the route to this race. Opening it again takes the game back from another terminal.
    fn own_route(&self) -> Route {
        match self.is_live() {
            true => Route::Race(self.progress.race().id),
            false => Route::Challenge(self.progress.race().id),
        }
    }

    fn say_good_game(&self, cx: &Context) -> Option<Action> {
        let race = self.progress.race();
        if !self.is_live() || race.entrants.len() < 2 || race.good_games.contains(&cx.player()) {
            return None;
        }
        let id = race.id;
        let saying = Action::call(cx, |session| async move {
            runs::say_good_game(&session, id).await
        });
        Some(saying.unless_brushed(cx, Message::AskGoodGame))
    }
}

/// Sums the race up for a runner whose own run is over, whether or not the race is.
fn exit_summary(progress: &RaceProgress, cx: &Context) -> Option<ExitSummary> {
    let rows = progress.standings();
    let own = rows.iter().find(|row| row.runner.is(cx.player()))?;
    let verdict = standings::verdict(progress.race(), &rows, Some(cx.player()));
    let text = match (&verdict, race::reason(&verdict)) {
        (RaceVerdict::Pending, _) => Message::FarewellBeforeResult.with("score", own.score),
        (_, Some(reason)) => reason,
        (_, None) => Message::FarewellRace
            .with("score", own.score)
            .with("verdict", race::headline(&verdict)),
    };
    let link = cx.link_to(WebPath::Race(progress.race().id));
    Some(ExitSummary::new(text).with_link(link.map(site::results_link)))
}
