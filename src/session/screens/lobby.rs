//! Waiting for a race to start: the lobby, and then the countdown.

use super::{Action, Context, ExitSummary, Screen, next_tick, soonest, track};
use crate::model::leaderboard::Category;
use crate::model::race::{COUNTDOWN, RACE_LENGTH, Race, Room};
use crate::model::runner::Runner;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::{RequestError, Subscription};
use crate::session::destination::{Route, Task};
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[("Enter", "ready or not"), ("m", "menu"), ("q", "quit")];
/// The game is opened this long before the start, so that the first key waits for nothing.
const HEAD_START: Millis = SECOND / 2;

struct Lobby {
    race: Race,
    runners: Vec<Runner>,
    _place: Subscription,
    /// When opening the game may be tried again.
    retry_at: Timestamp,
}

pub(in crate::session) async fn open(
    room: Option<Room>,
    rematch_of: usize,
    cx: &mut Context,
) -> Result<Box<dyn Screen>, RequestError> {
    let (race, place) = crate::service::race::lobby::enter(&cx.visit, room, rematch_of).await?;
    cx.category = Category::Race;
    Ok(Box::new(Lobby { race, runners: Vec::new(), _place: place, retry_at: cx.now }))
}

/// The command that leads to a race, and its screen's title.
pub(super) fn command_for(race: &Race) -> String {
    race.room.as_ref().map_or("race".into(), |room| format!("race {room}"))
}

impl Lobby {
    fn opens_at(&self) -> Option<Timestamp> {
        Some((self.race.starts_at? - HEAD_START).max(self.retry_at))
    }
}

impl Screen for Lobby {
    fn key(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        (key == Key::Enter && self.race.starts_at.is_none())
            .then_some(Action::Do(Task::ToggleReady(self.race.id)))
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        crate::service::race::catch_up(cx.visit.viewer(), &mut self.race, &mut self.runners);
        // A server that was cut off for a while finds its runners' places given up.
        let entered = self.race.entrant(cx.visit.player()).is_some();
        let due = if entered { self.opens_at() } else { Some(self.retry_at) };
        if due.is_none_or(|due| cx.now < due) {
            return Action::Stay;
        }
        self.retry_at = cx.now + SECOND;
        Action::Open(match entered {
            true => Route::Track(Box::new(self.race.clone())),
            false => Route::Race { room: self.race.room.clone(), rematch_of: 0 },
        })
    }

    fn needs_attention(&mut self, cx: &Context) -> bool {
        crate::service::race::catch_up(cx.visit.viewer(), &mut self.race, &mut self.runners);
        self.race.starts_at.is_some()
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (title, player) = (command_for(&self.race), cx.visit.player());
        let wait = self.race.starts_at.map(|start| start - cx.now);
        if self.race.room.is_some() && wait.is_none_or(|wait| wait > COUNTDOWN) {
            let Some(area) = scene.page(&cx.frame(&title, KEYS)) else { return };
            scene.lobby(area, &self.race, &self.runners, player, &cx.contact.public_to(&title));
            if let Some(wait) = wait {
                scene.notice(
                    StyleRole::Strong,
                    &format!("Starting in {}, or when the others are back.", wait / SECOND + 1),
                );
            }
            return;
        }
        let wait = wait.unwrap_or(0).max(1);
        let mut runners = self.runners.clone();
        let bot = crate::service::race::results::house_bot(&self.race).filter(|_| wait <= COUNTDOWN);
        runners.extend(bot.map(|_| Runner::house_bot(&self.race)));
        if let Some(stage) = scene.starting_line(&cx.frame(&title, track::KEYS), wait, cx.now) {
            scene.track(&stage, &runners, player, RACE_LENGTH);
            if wait > COUNTDOWN && runners.len() == 1 {
                scene.notice(StyleRole::Plain, "Looking for rivals…");
            }
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let tick = self.race.starts_at.and_then(|start| next_tick(start, now));
        soonest([tick, self.opens_at(), Some(self.retry_at).filter(|&retry_at| retry_at > now)])
    }

    fn is_racing(&self, _: Timestamp) -> bool {
        self.race.starts_at.is_some()
    }

    fn parting(&self, _: &Context) -> Option<ExitSummary> {
        Some(ExitSummary {
            summary: "You left before the start.".into(),
            screen: Some(command_for(&self.race)),
        })
    }
}
