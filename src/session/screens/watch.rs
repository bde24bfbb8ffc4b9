//! Watching someone play: a feed that their moves are added to.

use super::field::RaceProgress;
use super::{Action, Context, Screen, next_tick, soonest};
use crate::game::playback::Playback;
use crate::model::leaderboard::{Category, LeaderboardPage};
use crate::model::player::WatchTarget;
use crate::model::race::RACE_LENGTH;
use crate::model::record::GameKind;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::{RequestError, Subscription, watch::WatchedGame};
use crate::ui::board::Motion;
use crate::ui::format::clock;
use crate::ui::frame::{Card, Frame};
use crate::ui::stage::Stats;
use crate::ui::{Key, Keys, Scene, StyleRole};

const KEYS: Keys = &[("t", "top"), ("m", "menu"), ("Esc", "back"), ("q", "quit")];
/// Moves that arrive together, as they do from another server, are shown this far apart.
const MOVE_GAP: Millis = 40;
const PANEL_LINES: usize = 8;

struct Watch {
    watch_target: WatchTarget,
    _subscription: Subscription,
    playback: Playback,
    showing: WatchedGame,
    /// Why there is nothing to see just now.
    interruption: Option<RequestError>,
    ranking: Option<LeaderboardPage>,
    /// The live race that the performer is in.
    race: Option<(RaceProgress, Subscription)>,
    motion: Motion,
    moved_at: Timestamp,
}

pub(in crate::session) fn open(
    watch_target: WatchTarget,
    cx: &Context,
) -> Result<Box<dyn Screen>, RequestError> {
    let (subscription, mut playback) = crate::service::watch::start(&cx.visit, watch_target)?;
    Ok(Box::new(Watch {
        showing: crate::service::watch::catch_up(cx.visit.viewer(), watch_target, &mut playback, cx.now)?,
        watch_target,
        _subscription: subscription,
        playback,
        interruption: None,
        ranking: None,
        race: None,
        motion: Motion::default(),
        moved_at: Timestamp::default(),
    }))
}

impl Watch {
    fn follow_race(&mut self, cx: &Context) {
        let id = if let GameKind::Race(id) = self.showing.summary.slot.kind { Some(id) } else { None };
        if self.race.as_ref().map(|(field, _)| field.race.id) != id {
            // A challenger runs a race's seed, but is not in that race.
            let race = id
                .and_then(|id| crate::service::race::current(cx.visit.viewer(), id))
                .filter(|race| race.entrant(self.watch_target.player).is_some());
            self.race = race
                .map(|race| (crate::service::race::subscribe(&cx.visit, race.id), race))
                .map(|(news, race)| (RaceProgress::new(race, Vec::new(), Vec::new()), news));
        }
        if let Some((field, _)) = &mut self.race {
            field.follow(&cx.visit);
        }
    }

    fn race_ends_at(&self, now: Timestamp) -> Option<Timestamp> {
        self.showing.summary.deadline().filter(|_| {
            matches!(self.showing.summary.slot.kind, GameKind::Race(_))
                && (!self.showing.summary.is_over(now) || self.race.is_some())
        })
    }
}

impl Screen for Watch {
    fn key(&mut self, _: Key, _: &mut Context) -> Option<Action> {
        None
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        let shown = *self.playback.game();
        self.interruption =
            crate::service::watch::catch_up(cx.visit.viewer(), self.watch_target, &mut self.playback, cx.now)
                .map(|now| self.showing = now)
                .err();
        if *self.playback.game() != shown {
            self.motion = Motion::default();
        }
        if (cx.now - self.moved_at).abs() >= MOVE_GAP
            && let Some(turn) = self.playback.advance()
        {
            (self.motion, self.moved_at) = (cx.motion(turn), cx.now);
        }
        self.follow_race(cx);
        if cx.refreshing {
            let leaderboard = Category::of(self.showing.summary.slot).main(cx.now.day());
            self.ranking =
                Some(crate::service::leaderboard::page(cx.visit.viewer(), leaderboard, 0, PANEL_LINES));
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let (game, WatchedGame { name, summary, watchers: audience }) = (self.playback.game(), &self.showing);
        let (slot, over) = (summary.slot, &summary.is_over(cx.now));
        let title = format!("watching {name}{}", if self.watch_target.bot { "'s bot" } else { "" });
        let frame = Frame { watching: *audience, ..cx.frame(&title, KEYS) };
        if let Some((field, _)) = self.race.as_ref().filter(|(field, _)| field.race.is_over(cx.now)) {
            let Some(area) = scene.page(&frame) else { return };
            return scene.standings(
                area,
                &field.standings(),
                cx.visit.player(),
                &cx.contact.public_to(&field.challenge()),
            );
        }
        let Some(stage) = scene.stage(&frame, game, &self.motion, cx.now) else { return };
        let left = self.race_ends_at(cx.now).map(|end| (end - cx.now).min(RACE_LENGTH));
        if let (Some((field, _)), Some(left)) = (&mut self.race, left) {
            scene.track(
                &stage,
                &field.at(RACE_LENGTH - left, |runner| {
                    crate::service::watch::may_see(cx.visit.viewer(), runner)
                }),
                self.watch_target.player,
                left,
            );
        } else {
            let beside = left
                .map_or_else(|| ("MODE", slot.title().to_owned()), |left| ("TIME", clock(left + SECOND - 1)));
            let rest = scene.figures(&stage, Stats { game, motion: &self.motion, beside });
            if let Some(ranking) = self.ranking.as_ref().filter(|ranking| !ranking.rows.is_empty()) {
                scene.ranking_panel(rest, ranking);
            }
        }
        match &self.interruption {
            Some(RequestError::Sealed) => {
                scene.card(&Card::new("Sealed", [format!("{name} is playing"), "today's daily.".into()]))
            }
            Some(RequestError::Private(_)) => {
                scene.card(&Card::new("Private", [format!("{name} now"), "plays in private.".into()]))
            }
            Some(_) => scene.notice(
                StyleRole::Accent,
                &format!("{name} has left. Stay, and you will see them come back."),
            ),
            None if *over && self.race.is_some() => {
                scene.notice(StyleRole::Accent, "Blocked. The others are still running.")
            }
            None if *over && self.playback.peek().is_none() => {
                scene.notice(StyleRole::Accent, "Game over. Their next game will show here.")
            }
            None => {}
        }
    }

    fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        let next_move = self.playback.peek().map(|_| self.moved_at + MOVE_GAP);
        let ghosts = self.race.as_ref().filter(|(field, _)| !field.race.is_over(now));
        let ghosts = ghosts.and_then(|(field, _)| field.next_frame(field.race.starts_at?, now));
        soonest([
            self.motion.next_frame(now),
            next_move,
            ghosts,
            self.race_ends_at(now).and_then(|end| next_tick(end, now)),
        ])
    }

    fn is_showing(&self) -> bool {
        self.interruption.is_none()
    }
}
