//! Watching someone play: a feed that their moves are added to.

use super::field::Field;
use super::{Context, Screen, Step, next_tick, soonest};
use crate::game::feed::Feed;
use crate::hub::{Refusal, Showing, Subscription};
use crate::model::player::Performer;
use crate::model::race::RACE_LENGTH;
use crate::model::ranking::{Contest, Excerpt};
use crate::model::run::Kind;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::ui::board::Motion;
use crate::ui::format::clock;
use crate::ui::frame::{Card, Frame};
use crate::ui::stage::Figures;
use crate::ui::{Key, Keys, Scene, Tone};

const KEYS: Keys = &[("t", "top"), ("m", "menu"), ("Esc", "back"), ("q", "quit")];
/// Moves that arrive together, as they do from another server, are shown this far apart.
const MOVE_GAP: Millis = 40;
const PANEL_LINES: usize = 8;

struct Watch {
    performer: Performer,
    _subscription: Subscription,
    feed: Feed,
    showing: Showing,
    /// Why there is nothing to see just now.
    interruption: Option<Refusal>,
    ranking: Option<Excerpt>,
    /// The live race that the performer is in.
    race: Option<(Field, Subscription)>,
    motion: Motion,
    moved_at: Timestamp,
}

pub(in crate::session) fn open(performer: Performer, cx: &Context) -> Result<Box<dyn Screen>, Refusal> {
    let (subscription, mut feed) = cx.visit.watch(performer)?;
    Ok(Box::new(Watch {
        showing: cx.visit.follow(performer, &mut feed, cx.now)?,
        performer,
        _subscription: subscription,
        feed,
        interruption: None,
        ranking: None,
        race: None,
        motion: Motion::default(),
        moved_at: Timestamp::default(),
    }))
}

impl Watch {
    fn follow_race(&mut self, cx: &Context) {
        let id = if let Kind::Race(id) = self.showing.slot.kind { Some(id) } else { None };
        if self.race.as_ref().map(|(field, _)| field.race.id) != id {
            // A challenger runs a race's seed, but is not in that race.
            let race = id
                .and_then(|id| cx.visit.current_race(id))
                .filter(|race| race.entrant(self.performer.player).is_some());
            self.race = race
                .map(|race| (cx.visit.subscribe_to_race(race.id), race))
                .map(|(news, race)| (Field::new(race, Vec::new()), news));
        }
        if let Some((field, _)) = &mut self.race {
            field.follow(&cx.visit);
        }
    }

    fn race_ends_at(&self) -> Option<Timestamp> {
        self.showing.deadline.filter(|_| {
            matches!(self.showing.slot.kind, Kind::Race(_)) && (!self.showing.over || self.race.is_some())
        })
    }
}

impl Screen for Watch {
    fn key(&mut self, _: Key, _: &mut Context) -> Option<Step> {
        None
    }

    fn update(&mut self, cx: &mut Context) -> Step {
        let shown = *self.feed.game();
        self.interruption =
            cx.visit.follow(self.performer, &mut self.feed, cx.now).map(|now| self.showing = now).err();
        if *self.feed.game() != shown {
            self.motion = Motion::default();
        }
        if (cx.now - self.moved_at).abs() >= MOVE_GAP
            && let Some(turn) = self.feed.advance()
        {
            (self.motion, self.moved_at) = (cx.motion(turn), cx.now);
        }
        self.follow_race(cx);
        if cx.refreshing {
            let ladder = Contest::of(self.showing.slot).ladder(false, cx.now.day());
            self.ranking = Some(cx.visit.page(ladder, 0, PANEL_LINES));
        }
        Step::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (game, Showing { name, slot, over, audience, .. }) = (self.feed.game(), &self.showing);
        let title = format!("watching {name}{}", if self.performer.bot { "'s bot" } else { "" });
        let frame = Frame { watching: *audience, ..cx.frame(&title, KEYS) };
        if let Some((field, _)) = self.race.as_ref().filter(|(field, _)| field.race.is_over(cx.now)) {
            let Some(area) = scene.page(&frame) else { return };
            return scene.standings(
                area,
                &field.standings(),
                cx.visit.player,
                &cx.contact.invitation(&field.challenge()),
            );
        }
        let Some(stage) = scene.stage(&frame, game, &self.motion, cx.now) else { return };
        let left = self.race_ends_at().map(|end| (end - cx.now).min(RACE_LENGTH));
        if let (Some((field, _)), Some(left)) = (&mut self.race, left) {
            scene.track(
                &stage,
                &field.at(RACE_LENGTH - left, |lane| cx.visit.may_watch(lane)),
                self.performer.player,
                left,
            );
        } else {
            let beside = left
                .map_or_else(|| ("MODE", slot.title().to_owned()), |left| ("TIME", clock(left + SECOND - 1)));
            let rest = scene.figures(&stage, Figures { game, motion: &self.motion, beside });
            if let Some(ranking) = self.ranking.as_ref().filter(|ranking| !ranking.rows.is_empty()) {
                scene.ranking_panel(rest, ranking);
            }
        }
        match &self.interruption {
            Some(Refusal::Sealed) => {
                scene.card(&Card::new("Sealed", [format!("{name} is playing"), "today's daily.".into()]))
            }
            Some(Refusal::Private(_)) => {
                scene.card(&Card::new("Private", [format!("{name} now"), "plays in private.".into()]))
            }
            Some(_) => scene
                .notice(Tone::Accent, &format!("{name} has left. Stay, and you will see them come back.")),
            None if *over && self.race.is_some() => {
                scene.notice(Tone::Accent, "Blocked. The others are still running.")
            }
            None if *over && self.feed.peek().is_none() => {
                scene.notice(Tone::Accent, "Game over. Their next game will show here.")
            }
            None => {}
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let next_move = self.feed.peek().map(|_| self.moved_at + MOVE_GAP);
        let ghosts = self.race.as_ref().filter(|(field, _)| !field.race.is_over(now));
        let ghosts = ghosts.and_then(|(field, _)| field.next_frame(field.race.starts_at?, now));
        soonest([
            self.motion.next_frame(now),
            next_move,
            ghosts,
            self.race_ends_at().and_then(|end| next_tick(end, now)),
        ])
    }

    fn is_showing(&self) -> bool {
        self.interruption.is_none()
    }
}
