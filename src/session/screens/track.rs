//! Running a race, against live rivals or recorded ones, and then its standings.

use super::lobby::command_for;
use super::play::taken_card;
use super::{Context, Parting, Screen, Step, next_tick, soonest};
use crate::game::feed::Feed;
use crate::hub::{Halt, Recorded, Refusal, Seat, Subscription};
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
/// Ghosts' moves are drawn together, so that seven of them cost no more frames than one.
const GHOST_FRAME: i64 = 100;

/// A recorded run, played back by the race's clock.
struct Ghost {
    finish: Lane,
    feed: Feed,
}

struct Track {
    race: Race,
    /// `None` for a challenge, in which only the player is live.
    subscription: Option<Subscription>,
    /// `None` for an entrant who is only looking at the standings of a past race.
    seat: Option<Seat>,
    /// The player's own lane and those of live rivals. In a challenge, also the earlier challengers'.
    lanes: Vec<Lane>,
    ghosts: Vec<Ghost>,
    motion: Motion,
}

pub(in crate::session) async fn live(race: Race, cx: &mut Context) -> Result<Box<dyn Screen>, Refusal> {
    let subscription = Some(cx.visit.subscribe_to_race(race.id));
    let lanes = cx.visit.lanes_of(&race).await?.into_iter().map(|lane| (lane, None)).collect();
    let seat = Some(cx.visit.run_race(&race).await?);
    Ok(Box::new(Track::new(race, subscription, seat, lanes)))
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
    Ok(Box::new(Track::new(race, None, seat, lanes)))
}

impl Track {
    fn new(
        race: Race,
        subscription: Option<Subscription>,
        seat: Option<Seat>,
        recorded: Vec<Recorded>,
    ) -> Track {
        let (lanes, ghosts, motion) = (Vec::new(), Vec::new(), Motion::default());
        let mut track = Track { race, subscription, seat, lanes, ghosts, motion };
        recorded.into_iter().for_each(|recorded| track.add(recorded));
        track
    }

    fn add(&mut self, recorded: Recorded) {
        match recorded {
            (finish, Some(feed)) => self.ghosts.push(Ghost { finish, feed }),
            (lane, None) => self.lanes.push(lane),
        }
    }

    fn is_live(&self) -> bool {
        self.subscription.is_some()
    }

    /// The seat, for as long as there is a race to show.
    fn running(&self, now: Timestamp) -> Option<&Seat> {
        self.seat
            .as_ref()
            .filter(|seat| if self.is_live() { !self.race.is_over(now) } else { !seat.is_over(now) })
    }

    /// Everyone's final result, in order.
    fn standings(&self) -> Vec<Lane> {
        let mut lanes: Vec<_> =
            self.lanes.iter().chain(self.ghosts.iter().map(|ghost| &ghost.finish)).cloned().collect();
        lanes.sort_by_key(Lane::place);
        lanes
    }

    fn command(&self) -> String {
        if self.is_live() { command_for(&self.race) } else { format!("challenge {}", self.race.id) }
    }

    fn rematch(&self) -> Destination {
        match self.is_live() {
            true => Destination::Race { room: self.race.room.clone(), rematch_of: self.race.entrants.len() },
            false => Destination::PastRaces,
        }
    }

    fn draw_race(&self, seat: &Seat, scene: &mut Scene, cx: &Context) {
        let (title, audience, player) = (self.command(), seat.audience(), cx.visit.player);
        let frame = Frame { watching: audience.unwrap_or(0), ..cx.frame(&title, KEYS) };
        let stage = match seat.started_at - cx.now {
            wait @ 1.. => scene.starting_line(&frame, wait, cx.now),
            _ => scene.stage(&frame, &seat.game, &self.motion, cx.now),
        };
        let Some(stage) = stage else { return };
        let ghosts = self.ghosts.iter().map(|Ghost { finish, feed }| Lane {
            game: *feed.game(),
            blocked: finish.blocked && feed.peek().is_none(),
            ..finish.clone()
        });
        let present = self.lanes.iter().filter(|lane| self.is_live() || lane.is(player));
        let lanes: Vec<_> = present.cloned().chain(ghosts).collect();
        scene.track(&stage, &lanes, player, (seat.started_at + RACE_LENGTH - cx.now).min(RACE_LENGTH));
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
            let (race, live) = (self.race.clone(), self.is_live());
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
            cx.visit.follow_race(&mut self.race, &mut self.lanes);
            if self.race.has_house_bot() == self.ghosts.is_empty() {
                self.ghosts.clear();
                cx.visit.house_bot(&self.race).into_iter().for_each(|bot| self.add(bot));
            }
        } else if let Some(seat) = &self.seat {
            self.lanes.retain(|lane| !lane.is(player));
            let fresh = Lane::at_start(Role::Challenger(player), cx.name.clone(), &self.race);
            self.lanes.push(Lane { game: seat.game, blocked: seat.game.is_over(), ..fresh });
        }
        if let Some(elapsed) = self.running(cx.now).map(|seat| cx.now - seat.started_at) {
            for ghost in &mut self.ghosts {
                ghost.feed.advance_to_time(elapsed.try_into().unwrap_or(0));
            }
        }
        Step::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        if let Some(seat) = self.running(cx.now) {
            return self.draw_race(seat, scene, cx);
        }
        let (lanes, player) = (self.standings(), cx.visit.player);
        let keys = if self.is_live() { RESULT_KEYS } else { CHALLENGE_RESULT_KEYS };
        let Some(area) = scene.page(&cx.frame("standings", keys)) else { return };
        let challenge = cx.contact.invitation(&format!("challenge {}", self.race.id));
        scene.standings(area, &lanes, player, &challenge);
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let start = self.running(now)?.started_at;
        let next_move =
            |Ghost { feed, .. }: &Ghost| Some(start + (feed.ms() + u64::from(feed.peek()?.after_ms)) as i64);
        let ghosts = self.ghosts.iter().filter_map(next_move).min().map(|due| due.max(now + GHOST_FRAME));
        soonest([self.motion.next_frame(now), next_tick(start + RACE_LENGTH, now), ghosts])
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
        let lanes = self.standings();
        let place = ordinal(place_of(cx.visit.player, &lanes)?);
        Some(Parting {
            summary: format!("Score {score} in the race, {place} of {}.", lanes.len()),
            screen: None,
        })
    }
}
