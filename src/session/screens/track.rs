//! Running a race, against live rivals or recorded ones, and then its standings.

use super::field::RaceProgress;
use super::lobby::command_for;
use super::play::taken_card;
use super::{Action, Context, ExitSummary, Screen, next_tick, soonest};
use crate::model::id::RaceId;
use crate::model::leaderboard::Category;
use crate::model::race::{RACE_LENGTH, Race};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::Timestamp;
use crate::service::{RequestError, Subscription, play::GameLease, play::PlayError};
use crate::session::destination::Route;
use crate::ui::board::Motion;
use crate::ui::format::{number, ordinal};
use crate::ui::frame::Frame;
use crate::ui::race::place_of;
use crate::ui::{Key, Keys, Scene, StyleRole};

pub(super) const KEYS: Keys = &[("←↑↓→", "move"), ("m", "menu"), ("?", "help"), ("q", "quit")];
const RESULT_KEYS: Keys = &[("v", "review"), ("t", "top"), ("r", "rematch"), ("m", "menu"), ("q", "quit")];
const CHALLENGE_RESULT_KEYS: Keys =
    &[("v", "review"), ("t", "top"), ("r", "more races"), ("m", "menu"), ("q", "quit")];
const BLOCKED_KEYS: Keys = &[("m", "menu"), ("q", "quit")];

struct Track {
    field: RaceProgress,
    /// `None` for a challenge, in which only the player is live.
    subscription: Option<Subscription>,
    /// `None` for an entrant who is only looking at the standings of a past race.
    seat: Option<GameLease>,
    motion: Motion,
}

pub(in crate::session) async fn live(race: Race, cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    let subscription = Some(crate::service::race::subscribe(&cx.visit, race.id));
    let runners = crate::service::race::results::runners(cx.visit.viewer(), &race).await?;
    let seat = Some(crate::service::race::open_game(&cx.visit, &race).await?);
    Ok(Box::new(Track {
        field: RaceProgress::new(race, runners, Vec::new()),
        subscription,
        seat,
        motion: Motion::default(),
    }))
}

pub(in crate::session) async fn challenge(
    id: RaceId,
    cx: &mut Context,
) -> Result<Box<dyn Screen>, RequestError> {
    let crate::service::race::results::FinishedRace { race, ghosts, others } =
        crate::service::race::results::finished(cx.visit.viewer(), id).await?;
    let seat = match race.entrant(cx.visit.player()) {
        Some(_) => None,
        None => Some(crate::service::race::open_game(&cx.visit, &race).await?),
    };
    if seat.as_ref().is_none_or(|seat| seat.summary().is_over(cx.now)) {
        cx.say(
            StyleRole::Accent,
            "You have already run this race, and each gets one attempt. Press r for more.",
        );
    }
    cx.category = Category::Race;
    Ok(Box::new(Track {
        field: RaceProgress::new(race, others, ghosts),
        subscription: None,
        seat,
        motion: Motion::default(),
    }))
}

impl Track {
    fn is_live(&self) -> bool {
        self.subscription.is_some()
    }

    /// The seat, for as long as there is a race to show.
    fn running(&self, now: Timestamp) -> Option<&GameLease> {
        self.seat.as_ref().filter(|seat| {
            if self.is_live() { !self.field.race.is_over(now) } else { !seat.summary().is_over(now) }
        })
    }

    fn command(&self) -> String {
        if self.is_live() { command_for(&self.field.race) } else { self.field.challenge() }
    }

    fn rematch(&self) -> Route {
        match self.is_live() {
            true => {
                Route::Race { room: self.field.race.room.clone(), rematch_of: self.field.race.entrants.len() }
            }
            false => Route::Challenges,
        }
    }

    fn draw_race(&self, seat: &GameLease, runners: &[Runner], scene: &mut Scene, cx: &Context) {
        let (title, audience) =
            (self.command(), seat.watchers().ok_or(crate::service::play::PlayError::Taken));
        let keys = if seat.summary().game.is_over() { BLOCKED_KEYS } else { KEYS };
        let frame = Frame { watching: audience.unwrap_or(0), ..cx.frame(&title, keys) };
        let stage = match seat.summary().started_at - cx.now {
            wait @ 1.. => scene.starting_line(&frame, wait, cx.now),
            _ => scene.stage(&frame, &seat.summary().game, &self.motion, cx.now),
        };
        let Some(stage) = stage else { return };
        scene.track(
            &stage,
            runners,
            cx.visit.player(),
            (seat.summary().started_at + RACE_LENGTH - cx.now).min(RACE_LENGTH),
        );
        if audience.is_err() {
            scene.card(&taken_card());
        } else if seat.summary().game.is_over() {
            scene.notice(StyleRole::Accent, "Your board is blocked. Waiting for the others to finish.");
        }
    }
}

impl Screen for Track {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if self.running(cx.now).is_none() {
            return match (key, key.letter()) {
                (Key::Enter, _) | (_, Some('r')) => Some(Action::Open(self.rematch())),
                (_, Some('v')) => Some(Action::Open(Route::Review(self.seat.as_ref()?.summary().id))),
                _ => None,
            };
        }
        let seat = self.seat.as_mut()?;
        if key == Key::Enter && seat.watchers().ok_or(crate::service::play::PlayError::Taken).is_err() {
            let (race, live) = (self.field.race.clone(), self.is_live());
            return Some(Action::Open(if live {
                Route::Track(Box::new(race))
            } else {
                Route::Challenge(race.id)
            }));
        }
        match seat.play(key.direction()?) {
            Ok(Some(turn)) => self.motion = cx.motion(turn),
            Ok(None) | Err(PlayError::Taken) => {}
            Err(halt) => cx.say(StyleRole::Accent, halt.to_string()),
        }
        Some(Action::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        let player = cx.visit.player();
        if self.is_live() {
            self.field.follow(&cx.visit);
        } else if let Some(seat) = &self.seat {
            self.field.runners.retain(|runner| !runner.is(player));
            self.field.runners.push(Runner {
                role: RunnerRole::Challenger(player),
                name: cx.name.clone(),
                game: seat.summary().game,
                scored_after: seat.summary().scored_at - seat.summary().started_at,
                blocked: seat.summary().game.is_over(),
            });
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (player, live) = (cx.visit.player(), self.is_live());
        let elapsed = self.seat.as_ref().map_or(0, |seat| cx.now - seat.summary().started_at);
        let runners = self.field.at(elapsed, |runner| live || runner.is(player));
        if let Some(seat) = self.running(cx.now) {
            return self.draw_race(seat, &runners, scene, cx);
        }
        let keys = if live { RESULT_KEYS } else { CHALLENGE_RESULT_KEYS };
        let Some(area) = scene.page(&cx.frame("standings", keys)) else { return };
        scene.standings(
            area,
            &self.field.standings(),
            player,
            &cx.contact.public_to(&self.field.challenge()),
        );
        if let waiting @ 1.. =
            crate::service::race::lobby::waiting_for_rematch(cx.visit.viewer(), &self.field.race)
            && live
        {
            scene.notice(StyleRole::Good, &format!("{waiting} waiting for a rematch. Press r to join."));
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let start = self.running(now)?.summary().started_at;
        soonest([
            self.motion.next_frame(now),
            next_tick(start + RACE_LENGTH, now),
            self.field.next_frame(start, now),
        ])
    }

    fn is_racing(&self, now: Timestamp) -> bool {
        self.running(now).is_some_and(|seat| !seat.summary().is_over(now))
    }

    fn parting(&self, cx: &Context) -> Option<ExitSummary> {
        let score = number(self.seat.as_ref()?.summary().game.score());
        if self.is_racing(cx.now) {
            let summary = format!("Score {score}, and the race's clock is still running.");
            return Some(ExitSummary { summary, screen: Some(self.command()) });
        }
        let runners = self.field.standings();
        let place = ordinal(place_of(cx.visit.player(), &runners)?);
        Some(ExitSummary {
            summary: format!("Score {score} in the race, {place} of {}.", runners.len()),
            screen: None,
        })
    }
}
