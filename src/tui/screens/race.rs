//! Runs a race, against live rivals or recorded ones, and then shows its standings.

use super::prelude::*;
use crate::model::id::RaceId;
use crate::model::leaderboard::{Category, Placing};
use crate::model::race::{RACE_LENGTH, Race, Rematch};
use crate::model::record::GameSummary;
use crate::model::runner::{Runner, RunnerRole, place_of};
use crate::model::time::{earliest, next_tick};
use crate::service::Subscription;
use crate::service::play::{GameLease, LeaseStatus};
use crate::service::race::results::{self, FinishedRace};
use crate::service::race::{self, lobby};
use crate::text::{ExitSummary, names};
use crate::tui::components::{
    BoardPane, RaceProgress, Standings, leased_game, race_command, race_panel, race_title,
};
use crate::tui::layout::PanelWidth;

const REMATCH: KeyHint = KeyHint::letter("r", Message::KeyRematch).essential();
const MORE_RACES: KeyHint = KeyHint::letter("r", Message::KeyMoreRaces).essential();
const BLOCKED_KEYS: KeyHints = &[hint::MENU, hint::QUIT];
const RESULT_KEYS: KeyHints = &[
    REMATCH,
    hint::REVIEW,
    hint::COPY_COMMAND,
    hint::TOP,
    hint::MENU,
    hint::QUIT,
];
const CHALLENGE_RESULT_KEYS: KeyHints = &[
    MORE_RACES,
    hint::REVIEW,
    hint::COPY_COMMAND,
    hint::TOP,
    hint::MENU,
    hint::QUIT,
];

struct RaceScreen {
    progress: RaceProgress,
    /// `None` for a challenge, in which only the player is live.
    subscription: Option<Subscription>,
    /// `None` for an entrant who is only looking at the standings of a past race.
    lease: Option<GameLease>,
    board: BoardPane,
    phase: RacePhase,
}

/// What the last update found.
enum RacePhase {
    Running {
        game: GameSummary,
        runners: Vec<Runner>,
        lease_status: LeaseStatus,
    },
    Over {
        standings: Standings,
        waiting_for_rematch: usize,
    },
    /// There has been no update yet.
    Opening,
}

pub(crate) async fn open_live(
    session: Arc<PlayerSession>,
    race: Race,
) -> Result<impl Screen, RequestError> {
    let subscription = race::subscribe(&session, race.id);
    let runners = results::runners(session.viewer(), &race).await?;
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
    } = results::finished(session.viewer(), id).await?;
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
        if self.running_game(cx.now()).is_none() {
            return self.input_on_standings(key);
        }
        let lease = self.lease.as_mut()?;
        if key == Key::Enter && lease.is_taken() {
            return Some(Action::Open(self.own_route()));
        }
        leased_game::make_move(lease, key.move_on_board()?, &mut self.board, cx);
        Some(Action::Stay)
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
        self.phase = match self.running_game(cx.now()) {
            Some(game) => {
                self.board
                    .fit(cx.surface(), game.game.board(), PanelWidth::ForRivals);
                // Other challengers' results have no recording, and show only in the standings.
                let is_shown = |runner: &Runner| is_live || runner.is(player);
                let runners = self
                    .progress
                    .runners_after(cx.now() - game.started_at, is_shown);
                let lease_status = self
                    .lease
                    .as_ref()
                    .map_or(LeaseStatus::Taken, GameLease::status);
                RacePhase::Running {
                    game,
                    runners,
                    lease_status,
                }
            }
            None => RacePhase::Over {
                standings: Standings::new(&self.progress, cx),
                waiting_for_rematch: lobby::waiting_for_rematch(cx.viewer(), self.progress.race()),
            },
        };
    }

    fn view(&self, frame: &mut Frame) {
        match &self.phase {
            RacePhase::Running {
                game,
                runners,
                lease_status,
            } => self.view_race(frame, game, runners, *lease_status),
            RacePhase::Over { standings, .. } if !self.is_live() => {
                standings.view(
                    frame,
                    Labels::new(Message::TitleStandings, CHALLENGE_RESULT_KEYS),
                );
            }
            RacePhase::Over {
                standings,
                waiting_for_rematch,
            } => {
                standings.view(frame, Labels::new(Message::TitleStandings, RESULT_KEYS));
                if *waiting_for_rematch > 0 {
                    let text = Message::WaitingForRematch.with("count", *waiting_for_rematch);
                    frame.notice(StyleRole::Good, text);
                }
            }
            RacePhase::Opening => {}
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let start = self.running_game(now)?.started_at;
        earliest([
            self.board.next_frame(now),
            next_tick(start + RACE_LENGTH, now),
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
        match &self.phase {
            RacePhase::Over { standings, .. } => Some(standings.challenge_command()),
            _ => None,
        }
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
            rank: place_of(cx.player(), &runners)?,
            total: runners.len(),
        };
        let text = Message::FarewellRace.with("score", score);
        Some(ExitSummary::new(text.with(
            "place",
            names::with_placing(Message::PlaceOf, placing),
        )))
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
            board: BoardPane::default(),
            phase: RacePhase::Opening,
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

    fn input_on_standings(&self, key: Key) -> Option<Action> {
        let race = self.progress.race();
        let route = match key.lowercase() {
            Key::Enter | Key::Char('r') if self.is_live() => Route::Lobby {
                room: race.room.clone(),
                rematch: Some(Rematch {
                    runners: race.entrants.len(),
                }),
            },
            Key::Enter | Key::Char('r') => Route::Challenges,
            Key::Char('v') => Route::Review(self.lease.as_ref()?.summary().id),
            _ => return None,
        };
        Some(Action::Open(route))
    }

    fn view_race(
        &self,
        frame: &mut Frame,
        summary: &GameSummary,
        runners: &[Runner],
        lease_status: LeaseStatus,
    ) {
        let is_blocked = summary.game.is_over();
        let keys = if is_blocked {
            BLOCKED_KEYS
        } else {
            race_panel::KEYS
        };
        let labels = Labels::new(self.title(), keys).with_watchers(lease_status.watchers());
        let elapsed = frame.now() - summary.started_at;
        if elapsed < 0 {
            race_panel::view_countdown(frame, &self.board, labels, -elapsed);
        } else {
            self.board.view(frame, labels, &summary.game);
        }
        let time_left = RACE_LENGTH - elapsed.max(0);
        race_panel::view(frame, &self.board, runners, summary.player, time_left);
        if is_blocked {
            frame.notice(StyleRole::Accent, Message::RaceBlocked);
        }
        leased_game::view_status(frame, lease_status);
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
