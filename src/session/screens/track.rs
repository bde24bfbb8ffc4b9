//! Running a race, against live rivals or recorded ones, and then its standings.

use super::field::Field;
use super::lobby::command_for;
use super::play::taken_card;
use super::{Context, Parting, Screen, Step, next_tick, soonest};
use crate::hub::{Halt, Refusal, Seat, Subscription};
use crate::model::id::RaceId;
use crate::model::race::{Lane, RACE_LENGTH, Race, Role};
use crate::model::ranking::Contest;
use crate::model::time::Timestamp;
use crate::session::destination::Destination;
use crate::ui::board::Motion;
use crate::ui::format::{number, ordinal};
use crate::ui::frame::Frame;
use crate::ui::race::place_of;
use crate::ui::{Key, Keys, Scene, Tone};

pub(super) const KEYS: Keys = &[("←↑↓→", "move"), ("m", "menu"), ("?", "help"), ("q", "quit")];
const RESULT_KEYS: Keys = &[("v", "review"), ("t", "top"), ("r", "rematch"), ("m", "menu"), ("q", "quit")];
const CHALLENGE_RESULT_KEYS: Keys =
    &[("v", "review"), ("t", "top"), ("r", "more races"), ("m", "menu"), ("q", "quit")];
const BLOCKED_KEYS: Keys = &[("m", "menu"), ("q", "quit")];

struct Track {
    field: Field,
    /// `None` for a challenge, in which only the player is live.
    subscription: Option<Subscription>,
    /// `None` for an entrant who is only looking at the standings of a past race.
    seat: Option<Seat>,
    motion: Motion,
}

pub(in crate::session) async fn live(race: Race, cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
    let subscription = Some(cx.visit.subscribe_to_race(race.id));
    let lanes = cx.visit.lanes_of(&race).await?.into_iter().map(|lane| (lane, None)).collect();
    let seat = Some(cx.visit.run_race(&race).await?);
    Ok(Box::new(Track { field: Field::new(race, lanes), subscription, seat, motion: Motion::default() }))
}

pub(in crate::session) async fn challenge(id: RaceId, cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
    let (race, lanes) = cx.visit.finished_race(id).await?;
    let seat = match race.entrant(cx.visit.player) {
        Some(_) => None,
        None => Some(cx.visit.run_race(&race).await?),
    };
    if seat.as_ref().is_none_or(|seat| seat.is_over(cx.now)) {
        cx.say(Tone::Accent, "You have already run this race, and each gets one attempt. Press r for more.");
    }
    cx.contest = Contest::Race;
    Ok(Box::new(Track {
        field: Field::new(race, lanes),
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
    fn running(&self, now: Timestamp) -> Option<&Seat> {
        self.seat
            .as_ref()
            .filter(|seat| if self.is_live() { !self.field.race.is_over(now) } else { !seat.is_over(now) })
    }

    fn command(&self) -> String {
        if self.is_live() { command_for(&self.field.race) } else { self.field.challenge() }
    }

    fn rematch(&self) -> Destination {
        match self.is_live() {
            true => Destination::Race {
                room: self.field.race.room.clone(),
                rematch_of: self.field.race.entrants.len(),
            },
            false => Destination::PastRaces,
        }
    }

    fn draw_race(&self, seat: &Seat, lanes: &[Lane], scene: &mut Scene, cx: &Context) {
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
            lanes,
            cx.visit.player,
            (seat.started_at + RACE_LENGTH - cx.now).min(RACE_LENGTH),
        );
        if audience.is_err() {
            scene.card(&taken_card());
        } else if seat.game.is_over() {
            scene.notice(Tone::Accent, "Your board is blocked. Waiting for the others to finish.");
        }
    }
}

impl Screen for Track {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Step> {
        if self.running(cx.now).is_none() {
            return match (key, key.letter()) {
                (Key::Enter, _) | (_, Some('r')) => Some(Step::Open(self.rematch())),
                (_, Some('v')) => Some(Step::Open(Destination::Review(Some(self.seat.as_ref()?.id)))),
                _ => None,
            };
        }
        let seat = self.seat.as_mut()?;
        if key == Key::Enter && seat.audience().is_err() {
            let (race, live) = (self.field.race.clone(), self.is_live());
            return Some(Step::Open(if live {
                Destination::Track(Box::new(race))
            } else {
                Destination::Challenge(Some(race.id))
            }));
        }
        match seat.play(key.direction()?) {
            Ok(Some(turn)) => self.motion = cx.motion(turn),
            Ok(None) | Err(Halt::Taken) => {}
            Err(halt) => cx.say(Tone::Accent, halt.to_string()),
        }
        Some(Step::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Step {
        let player = cx.visit.player;
        if self.is_live() {
            self.field.follow(&cx.visit);
        } else if let Some(seat) = &self.seat {
            self.field.lanes.retain(|lane| !lane.is(player));
            self.field.lanes.push(Lane {
                role: Role::Challenger(player),
                name: cx.name.clone(),
                game: seat.game,
                scored_after: seat.scored_at - seat.started_at,
                blocked: seat.game.is_over(),
            });
        }
        Step::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (player, live) = (cx.visit.player, self.is_live());
        let elapsed = self.seat.as_ref().map_or(0, |seat| cx.now - seat.started_at);
        let lanes = self.field.at(elapsed, |lane| live || lane.is(player));
        if let Some(seat) = self.running(cx.now) {
            return self.draw_race(seat, &lanes, scene, cx);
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
            scene.notice(Tone::Good, &format!("{waiting} waiting for a rematch. Press r to join."));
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

    fn parting(&self, cx: &Context) -> Option<Parting> {
        let score = number(self.seat.as_ref()?.game.score());
        if self.is_racing(cx.now) {
            let summary = format!("Score {score}, and the race's clock is still running.");
            return Some(Parting { summary, screen: Some(self.command()) });
        }
        let lanes = self.field.standings();
        let place = ordinal(place_of(cx.visit.player, &lanes)?);
        Some(Parting {
            summary: format!("Score {score} in the race, {place} of {}.", lanes.len()),
            screen: None,
        })
    }
}
