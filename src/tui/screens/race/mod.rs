//! Runs a race, against live rivals or recorded ones, and then shows its standings.

mod running;

use self::running::RunningRace;
use super::prelude::*;
use crate::model::id::RaceId;
use crate::model::leaderboard::{Category, Placing};
use crate::model::lobby::Rematch;
use crate::model::race::{Race, RaceKind};
use crate::model::record::GameSummary;
use crate::model::runner::{Runner, RunnerRole, index_of};
use crate::model::time::earliest;
use crate::service::Subscription;
use crate::service::play::GameLease;
use crate::service::race::ghosts::{self, FinishedRace};
use crate::service::race::{self, lobby};
use crate::text::{ExitSummary, names};
use crate::tui::components::{RaceProgress, Standings, race_command, race_title};

const REMATCH: KeyHint = KeyHint::letter("r", Message::KeyRematch).essential();
const RACE_AGAIN: KeyHint = KeyHint::letter("r", Message::KeyRaceAgain).essential();
const MORE_RACES: KeyHint = KeyHint::letter("r", Message::KeyMoreRaces).essential();
const GOOD_GAME: KeyHint = KeyHint::letter("g", Message::KeyGoodGame);
const OWN_GAME: KeyHint = KeyHint::escape(Message::KeyOwnGame);
const REMATCH_KEYS: KeyHints = &[
    REMATCH,
    GOOD_GAME,
    hint::REVIEW,
    hint::PROFILE,
    hint::COPY,
    OWN_GAME,
    hint::QUIT,
];
const QUICK_MATCH_KEYS: KeyHints = &[
    RACE_AGAIN,
    GOOD_GAME,
    hint::REVIEW,
    hint::PROFILE,
    hint::COPY,
    OWN_GAME,
    hint::QUIT,
];
const HOUSE_BOT_KEYS: KeyHints = &[RACE_AGAIN, hint::REVIEW, hint::COPY, OWN_GAME, hint::QUIT];
const CHALLENGE_KEYS: KeyHints = &[MORE_RACES, hint::REVIEW, hint::COPY, OWN_GAME, hint::QUIT];

struct RaceScreen {
    progress: RaceProgress,
    /// `None` for a challenge, in which only the player is live.
    subscription: Option<Subscription>,
    /// `None` for an entrant who is only looking at the standings of a past race.
    lease: Option<GameLease>,
    running: RunningRace,
    /// `None` until the race is over.
    standings: Option<Standings>,
    waiting_for_rematch: usize,
}

pub(crate) async fn open_live(
    session: Arc<PlayerSession>,
    race: Race,
) -> Result<impl Screen, RequestError> {
    let subscription = race::subscribe(&session, race.id);
    let mut runners = Vec::new();
    if race.has_started(session.services().now()) {
        runners = ghosts::runners(session.viewer(), &race).await?;
    }
    let lease = race::open_game(&session, &race).await?;
    let progress = RaceProgress::new(race, runners, Vec::new());
    Ok(RaceScreen::new(progress, Some(subscription), Some(lease)))
}

pub(crate) async fn open_challenge(
    session: Arc<PlayerSession>,
    id: RaceId,
) -> Result<impl Screen, RequestError> {
    let FinishedRace {
        race,
        ghosts,
        others,
    } = ghosts::finished(session.viewer(), id).await?;
    let lease = match race.entrant(session.player()) {
        Some(_) => None,
        None => Some(race::open_game(&session, &race).await?),
    };
    Ok(RaceScreen::new(
        RaceProgress::new(race, others, ghosts),
        None,
        lease,
    ))
}

impl Screen for RaceScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if key.lowercase() == Key::Char('g') && !self.is_racing(cx.now()) {
            return self.say_good_game(cx);
        }
        if self.running_game(cx.now()).is_none() {
            return self.input_on_standings(key, cx);
        }
        let lease = self.lease.as_mut()?;
        if key == Key::Enter && lease.is_taken() {
            return Some(Action::Open(self.own_route()));
        }
        self.running.make_move(lease, key.move_on_board()?, cx);
        Some(Action::Stay)
    }

    fn choose_row(&mut self, index: usize) {
        if let Some(standings) = &mut self.standings {
            standings.choose_row(index);
        }
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        self.standings.as_ref()?.chosen_player()
    }

    fn update(&mut self, cx: &mut Context) {
        let is_live = self.is_live();
        let player = cx.player();
        if is_live {
            self.progress.follow(cx.viewer());
        } else if let Some(lease) = &self.lease {
            self.progress
                .set_runner(player, challenger(lease.summary(), cx));
        }
        if let (Some(game), Some(lease)) = (self.running_game(cx.now()), &self.lease) {
            // Other challengers' results have no recording, and show only in the standings.
            let is_shown = |runner: &Runner| is_live || runner.is(player);
            let runners = self
                .progress
                .runners_after(cx.now() - game.started_at, is_shown);
            self.running.update(lease, runners, cx);
            self.standings = None;
            return;
        }
        let standings = self
            .standings
            .get_or_insert_with(|| Standings::new(&self.progress, cx));
        standings.update(&self.progress, cx);
        if is_live {
            self.waiting_for_rematch =
                lobby::waiting_for_rematch(cx.viewer(), self.progress.race());
        }
    }

    fn view(&self, frame: &mut Frame) {
        if let Some(standings) = &self.standings {
            standings.view(
                frame,
                Labels::new(Message::TitleStandings, self.standings_keys()),
            );
            if self.waiting_for_rematch > 0 {
                let text = Message::WaitingForRematch.with("count", self.waiting_for_rematch);
                frame.notice(StyleRole::Good, text);
            } else if let Some(text) = self.progress.good_games() {
                frame.notice(StyleRole::Good, text);
            }
        } else if let Some(lease) = &self.lease {
            self.running
                .view(frame, self.title(), lease.summary(), &self.progress);
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let start = self.running_game(now)?.started_at;
        earliest([
            self.running.next_frame(start, now),
            self.progress.next_frame(start, now),
        ])
    }

    fn opened(&mut self, cx: &mut Context) {
        cx.set_category(Category::Race);
        if !self.is_live() && self.running_game(cx.now()).is_none() {
            cx.warn(Message::RaceAlreadyRun);
        }
    }

    fn text_to_copy(&self) -> Option<&str> {
        self.standings.as_ref().map(Standings::text_to_copy)
    }

    fn is_game(&self) -> bool {
        true
    }

    fn is_racing(&self, now: Timestamp) -> bool {
        self.running_game(now)
            .is_some_and(|game| !game.is_over(now))
    }

    fn exit_summary(&self, cx: &Context) -> Option<ExitSummary> {
        let score = self.lease.as_ref()?.summary().game.score();
        if self.is_racing(cx.now()) {
            let summary = ExitSummary::new(Message::FarewellRacing.with("score", score));
            return Some(summary.returning_by(self.command()));
        }
        let runners = self.progress.final_results();
        let placing = Placing {
            rank: index_of(cx.player(), &runners)? + 1,
            total: runners.len(),
        };
        let place = names::with_placing(Message::PlaceOf, placing);
        let text = Message::FarewellRace.with("score", score);
        let link = self.standings.as_ref().and_then(Standings::link_line);
        Some(ExitSummary::new(text.with("place", place)).with_link(link))
    }
}

impl RaceScreen {
    fn new(
        progress: RaceProgress,
        subscription: Option<Subscription>,
        lease: Option<GameLease>,
    ) -> RaceScreen {
        RaceScreen {
            progress,
            subscription,
            lease,
            running: RunningRace::new(),
            standings: None,
            waiting_for_rematch: 0,
        }
    }

    fn is_live(&self) -> bool {
        self.subscription.is_some()
    }

    /// The player's game, for as long as there is a race to show. A live race goes on for the
    /// others after the player's own board blocks.
    fn running_game(&self, now: Timestamp) -> Option<GameSummary> {
        let game = *self.lease.as_ref()?.summary();
        let is_over = if self.is_live() {
            self.progress.race().is_over(now)
        } else {
            game.is_over(now)
        };
        (!is_over).then_some(game)
    }

    fn title(&self) -> Text {
        let race = self.progress.race();
        if self.is_live() {
            race_title(race)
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

    /// Opening it again takes the game back from another terminal.
    fn own_route(&self) -> Route {
        let race = self.progress.race();
        if self.is_live() {
            Route::Race(Box::new(race.clone()))
        } else {
            Route::Challenge(race.id)
        }
    }

    fn standings_keys(&self) -> KeyHints {
        let race = self.progress.race();
        match race.kind {
            _ if !self.is_live() => CHALLENGE_KEYS,
            _ if race.house_run.is_some() => HOUSE_BOT_KEYS,
            RaceKind::Rated => QUICK_MATCH_KEYS,
            RaceKind::Room(_) | RaceKind::Unrated => REMATCH_KEYS,
        }
    }

    fn route_to_next_race(&self, player: PlayerId) -> Route {
        let race = self.progress.race();
        match &race.kind {
            _ if !self.is_live() => Route::Challenges,
            RaceKind::Room(room) => Route::Lobby {
                room: room.name.clone(),
                rematch: Some(Rematch {
                    runners: race.entrants.len(),
                }),
            },
            RaceKind::Rated => Route::FindRival(None),
            RaceKind::Unrated => Route::FindRival(race.players().find(|&other| other != player)),
        }
    }

    fn input_on_standings(&mut self, key: Key, cx: &Context) -> Option<Action> {
        let route = match key.lowercase() {
            Key::Enter | Key::Char('r') => self.route_to_next_race(cx.player()),
            Key::Char('v') => Route::Review(self.lease.as_ref()?.summary().id),
            Key::Escape => cx.own_game(),
            _ => return self.standings.as_mut()?.input(key),
        };
        Some(Action::Open(route))
    }

    fn say_good_game(&self, cx: &Context) -> Option<Action> {
        let race = self.progress.race();
        if !self.is_live() || race.entrants.len() < 2 || race.good_games.contains(&cx.player()) {
            return None;
        }
        let session = cx.session().clone();
        let id = race.id;
        Some(Action::run(async move {
            race::say_good_game(&session, id).await?;
            Ok(Action::Stay)
        }))
    }
}

fn challenger(summary: &GameSummary, cx: &Context) -> Runner {
    Runner {
        role: RunnerRole::Challenger(summary.player),
        name: cx.name().clone(),
        game: summary.game,
        scored_after: summary.scored_at - summary.started_at,
        blocked: summary.game.is_over(),
    }
}
