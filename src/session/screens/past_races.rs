//! The list of recent races, each a challenge.

use super::chooser::Choices;
use super::{Action, Context, Screen};
use crate::model::listing::PastRace;
use crate::service::RequestError;
use crate::session::destination::Route;
use crate::ui::format::{fit, number};
use crate::ui::list::Item;
use crate::ui::{Key, Keys};

struct PastRaces;

pub(in crate::session) async fn open(cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
    Ok(PastRaces.screen(crate::service::race::results::recent(cx.visit.viewer()).await?, 0))
}

impl Choices for PastRaces {
    type Choice = PastRace;
    const TITLE: &'static str = "challenges";
    const KEYS: Keys = &[("↑↓", "choose"), ("Enter", "run it"), ("Esc", "back"), ("q", "quit")];
    const LABEL_WIDTH: u16 = 26;
    const HEADINGS: Option<(&'static str, &'static str)> =
        Some((" SCORE TO BEAT", "ROOM           STARTED (UTC)     CODE"));
    const EMPTY: &'static str =
        "No race has finished yet. Run one from the menu, and it waits here for challengers.";

    fn item(&self, PastRace { race, winner, attempted }: &PastRace, _: &Context) -> Item {
        let (score, name) =
            winner.as_ref().map_or((0, "nobody"), |runner| (runner.game.score(), runner.name.as_str()));
        let room = race.room.as_ref().map_or("quick match".into(), ToString::to_string);
        let last = if *attempted { "you ran it".into() } else { race.id.to_string() };
        Item {
            label: format!("{:>6} by {name}", number(score)),
            detail: format!("{} {}  {last}", fit(&room, 14), race.starts_at.unwrap_or_default()),
        }
    }

    fn key(&self, past: &PastRace, key: Key, _: &mut Context) -> Option<Action> {
        (key == Key::Enter).then_some(Action::Open(Route::Challenge(past.race.id)))
    }
}
