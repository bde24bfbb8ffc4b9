//! Running a race, against live rivals or recorded ones, and then its standings.

use super::field::RaceProgress;
use super::lobby::command_for;
use super::play::taken_card;
use super::{Action, Context, ExitSummary, Screen, next_tick, soonest};
use crate::hub::{GameLease, PlayError, RequestError, Subscription};
use crate::model::id::RaceId;
use crate::model::race::{RACE_LENGTH, Race};
use crate::model::ranking::Category;
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::Timestamp;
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
    let subscription = Some(cx.visit.subscribe_to_race(race.id));
    let runners = cx.visit.lanes_of(&race).await?.into_iter().map(|runner| (runner, None)).collect();
    let seat = Some(cx.visit.run_race(&race).await?);
    Ok(Box::new(Track {
        field: RaceProgress::new(race, runners),
        subscription,
        seat,
        motion: Motion::default(),
    }))
}

pub(in crate::session) async fn challenge(
    id: RaceId,
    cx: &mut Context,
) -> Result<Box<dyn Screen>, RequestError> {
    let (race, runners) = cx.visit.finished_race(id).await?;
    let seat = match race.entrant(cx.visit.player) {
        Some(_) => None,
        None => Some(cx.visit.run_race(&race).await?),
    };
    if seat.as_ref().is_none_or(|seat| seat.is_over(cx.now)) {
        cx.say(
            StyleRole::Accent,
            "You have already run this race, and each gets one attempt. Press r for more.",
        );
    }
    cx.category = Category::Race;
    Ok(Box::new(Track {
        field: RaceProgress::new(race, runners),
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
        self.seat
            .as_ref()
            .filter(|seat| if self.is_live() { !self.field.race.is_over(now) } else { !seat.is_over(now) })
    }

    fn command(&self) -> String {
        if self.is_live() { command_for(&self.field.race) } else { self.field.challenge() }
    }

    fn rematch(&self) -> Route {
        match self.is_live() {
            true => {
                Route::Race { room: self.field.race.room.clone(), rematch_of: self.field.race.entrants.len() }
            }
            false => Route::PastRaces,
        }
    }

    fn draw_race(&self, seat: &GameLease, runners: &[Runner], scene: &mut Scene, cx: &Context) {
        let (title, audience) = (self.command(), seat.audience());
        let keys = if seat.game.is_over() { BLOCKED_KEYS } else { KEYS };
        let frame = Frame { watching: audience.unwrap_or(0), ..cx.frame(&title, keys) };
        let stage = match seat.started_at - cx.now {
            wait @ 1.. => scene.starting_line(&frame, wait, cx.now),
            _ => scene.stage(&frame, &seat.game, &self.motion, cx.now),
        };
        let Some(stage) = stage else { return };
        scene.track(
            &stage,
            runners,
            cx.visit.player,
            (seat.started_at + RACE_LENGTH - cx.now).min(RACE_LENGTH),
        );
        if audience.is_err() {
            scene.card(&taken_card());
        } else if seat.game.is_over() {
            scene.notice(StyleRole::Accent, "Your board is blocked. Waiting for the others to finish.");
        }
    }
}

impl Screen for Track {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if self.running(cx.now).is_none() {
            return match (key, key.letter()) {
                (Key::Enter, _) | (_, Some('r')) => Some(Action::Open(self.rematch())),
                (_, Some('v')) => Some(Action::Open(Route::Review(Some(self.seat.as_ref()?.id)))),
                _ => None,
            };
        }
        let seat = self.seat.as_mut()?;
        if key == Key::Enter && seat.audience().is_err() {
            let (race, live) = (self.field.race.clone(), self.is_live());
            return Some(Action::Open(if live {
                Route::Track(Box::new(race))
            } else {
                Route::Challenge(Some(race.id))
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
        let player = cx.visit.player;
        if self.is_live() {
            self.field.follow(&cx.visit);
        } else if let Some(seat) = &self.seat {
            self.field.runners.retain(|runner| !runner.is(player));
            self.field.runners.push(Runner {
                role: RunnerRole::Challenger(player),
                name: cx.name.clone(),
                game: seat.game,
                scored_after: seat.scored_at - seat.started_at,
                blocked: seat.game.is_over(),
            });
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (player, live) = (cx.visit.player, self.is_live());
        let elapsed = self.seat.as_ref().map_or(0, |seat| cx.now - seat.started_at);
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
            &cx.contact.invitation(&self.field.challenge()),
        );
        if let waiting @ 1.. = cx.visit.waiting_for_rematch(&self.field.race)
            && live
        {
            scene.notice(StyleRole::Good, &format!("{waiting} waiting for a rematch. Press r to join."));
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let start = self.running(now)?.started_at;
        soonest([
            self.motion.next_frame(now),
            next_tick(start + RACE_LENGTH, now),
            self.field.next_frame(start, now),
        ])
    }

    fn is_racing(&self, now: Timestamp) -> bool {
        self.running(now).is_some_and(|seat| !seat.is_over(now))
    }

    fn parting(&self, cx: &Context) -> Option<ExitSummary> {
        let score = number(self.seat.as_ref()?.game.score());
        if self.is_racing(cx.now) {
            let summary = format!("Score {score}, and the race's clock is still running.");
            return Some(ExitSummary { summary, screen: Some(self.command()) });
        }
        let runners = self.field.standings();
        let place = ordinal(place_of(cx.visit.player, &runners)?);
        Some(ExitSummary {
            summary: format!("Score {score} in the race, {place} of {}.", runners.len()),
            screen: None,
        })
    }
}
