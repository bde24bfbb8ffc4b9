//! The list of recent races, each of which can be run as a challenge.

use super::prelude::*;
use crate::model::listing::PastRace;
use crate::service::race::results;
use crate::text::format::number;
use crate::tui::components::{ListFormat, ListRow, SelectList};
use crate::tui::widgets::fit;

const KEYS: KeyHints = &[
    ("↑↓", "choose"),
    ("Enter", "run it"),
    ("Esc", "back"),
    ("q", "quit"),
];
const LIST: ListFormat = ListFormat {
    label_width: 26,
    headings: Some([" SCORE TO BEAT", "ROOM        STARTED (UTC)     CODE"]),
    when_empty: "No race has finished yet. \
        Run one from the menu, and it waits here for challengers.",
};

struct ChallengesScreen {
    races: SelectList<PastRace>,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let races = results::recent(session.viewer()).await?;
    Ok(ChallengesScreen {
        races: SelectList::new(&LIST, races),
    })
}

impl Screen for ChallengesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key {
            Key::Enter => Some(Action::Open(Route::Challenge(self.races.chosen()?.race.id))),
            _ => self.races.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.races.place(cx.page_body());
    }

    fn view(&self, frame: &mut Frame) {
        frame.page(Labels::new("challenges", KEYS));
        self.races.view(frame, list_row);
    }
}

fn list_row(
    PastRace {
        race,
        best,
        attempted,
    }: &PastRace,
) -> ListRow {
    let to_beat = format!("{:>6} by {}", number(best.game.score()), best.name);
    let room = race
        .room
        .as_ref()
        .map_or("quick match".to_owned(), ToString::to_string);
    let started = race.starts_at.unwrap_or_default();
    let note = if *attempted { " you ran it" } else { "" };
    let detail = format!("{} {started}  {}{note}", fit(&room, 11), race.id);
    ListRow::new(to_beat, detail)
}
