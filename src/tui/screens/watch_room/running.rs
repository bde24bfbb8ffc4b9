//! A watched room while its race runs: the leader's board, or on a wide terminal all the leaders'.

use super::clock;
use crate::game::Board;
use crate::model::races::{Race, Runner};
use crate::model::time::countdown_seconds;
use crate::service::play::watch;
use crate::text::{names, race};
use crate::tui::components::{BoardPane, RaceProgress, race_panel, rivals};
use crate::tui::frame::Priority;
use crate::tui::layout::{PageLayout, PanelWidth, below, split_at};
use crate::tui::screens::prelude::*;

const JOIN_NEXT: KeyHint = KeyHint::enter(Message::KeyJoinNext);
const ONLY_WATCH: KeyHint = KeyHint::enter(Message::KeyOnlyWatch);
const KEYS: KeyHints = &[
    JOIN_NEXT,
    keys::PROFILE,
    keys::LEAGUE,
    keys::MENU,
    keys::BACK,
    keys::QUIT,
];
const JOINING_KEYS: KeyHints = &[
    ONLY_WATCH,
    keys::PROFILE,
    keys::LEAGUE,
    keys::MENU,
    keys::BACK,
    keys::QUIT,
];

/// A wide page has the clock and the standings in a column of this width, and a gap before it.
const STANDINGS_WIDTH: u16 = clock::SIZE.width;
const GAP: u16 = 3;

#[derive(Default)]
pub(super) struct RunningView {
    /// The runners whom the viewer may see, with the leader first.
    runners: Vec<Runner>,
    board: BoardPane,
    wide: Option<PageLayout>,
}

impl RunningView {
    pub fn update(&mut self, progress: &mut RaceProgress, wide: Option<PageLayout>, cx: &Context) {
        self.runners = progress.runners_after(0, |runner| watch::may_see(cx.viewer(), runner));
        self.wide = wide;
        let empty = Board::empty(progress.race().format.mode());
        let board = self.leader().map_or(empty, |leader| *leader.game.board());
        self.board.fit(cx.surface(), &board, PanelWidth::ForRivals);
    }

    fn focus(&self) -> usize {
        race_panel::leader_to_watch(&self.runners).unwrap_or(0)
    }

    pub fn leader(&self) -> Option<&Runner> {
        self.runners.get(self.focus())
    }

    pub fn view(&self, frame: &mut Frame, title: Text, race: &Race, joins_next: bool) {
        let keys = if joins_next { JOINING_KEYS } else { KEYS };
        let labels = Labels::new(race::titled(title, race), keys);
        let Some(leader) = self.leader() else {
            let area = frame.page(labels);
            frame.paragraph(area, StyleRole::Plain, Message::WatchAllPrivate);
            return;
        };
        let elapsed = frame.now() - race.starts_at.unwrap_or_default();
        let time_left = race.format.length() - elapsed.max(0);
        let mut notice = None;
        if let Some(page) = self.wide {
            frame.header_and_footer(page, labels);
            let (boards, rest) = split_at(page.body, page.body.width - STANDINGS_WIDTH - GAP);
            let (_, standings) = split_at(rest, GAP);
            rivals::view_leaders(frame, boards, &self.runners);
            clock::view(
                frame,
                standings,
                if elapsed < 0 { -elapsed } else { time_left },
            );
            let rest = below(standings, clock::SIZE.height + 1);
            let about = match elapsed {
                ..0 => Message::CountdownTitle.with("seconds", countdown_seconds(-elapsed)),
                _ => names::format(race.format),
            };
            frame.text(rest, StyleRole::Faint, about);
            rivals::view_list(frame, below(rest, 2), &self.runners);
        } else {
            match elapsed {
                ..0 => {
                    race_panel::view_countdown(frame, &self.board, labels, race.format, -elapsed)
                }
                _ => self.board.view(frame, labels, &leader.game),
            }
            race_panel::view(frame, &self.board, &self.runners, self.focus(), time_left);
            let name = names::runner(leader.role, &leader.name);
            notice = Some([Message::WatchLeader.with("name", name.clone()), name]);
        }
        let private = race.entrants.len().saturating_sub(self.runners.len());
        if private > 0 {
            let short = notice.map_or(Text::EMPTY, |[_, short]| short);
            notice = Some([Message::WatchSomePrivate.with("count", private), short]);
        }
        if joins_next {
            notice = Some([Message::WatchJoinsNext, Message::WatchJoinsNextShort].map(Text::from));
        } else if race.was_cut {
            notice = Some([Message::ReasonOutage, Message::ReasonShort].map(Text::from));
        }
        if let Some(texts) = notice {
            frame.announce_fitting(Priority::Screen, StyleRole::Plain, texts);
        }
    }
}
