//! The list of what has happened to the player's scores, races and friends.

use super::prelude::*;
use crate::model::news::{Happening, NamedNews};
use crate::service::news;
use crate::text::news::{headline, sentence};
use crate::text::table::{Medium, Table};
use crate::tui::components::SelectList;
use crate::tui::layout::below;

const KEYS: KeyHints = &[
    hint::CHOOSE,
    KeyHint::enter(Message::KeyView),
    hint::PROFILE,
    hint::BACK,
];
/// On a page narrower than this, the chosen item is also written out below the list.
const MIN_WIDTH_FOR_ONE_ROW: u16 = 64;
const ROWS_FOR_CHOSEN: u16 = 4;

struct NewsScreen {
    items: SelectList<NamedNews>,
    /// The rows that the list takes.
    list_rows: u16,
    /// An admin's reason is shown only below the list, on a page of any width.
    has_reasons: bool,
}

pub(crate) async fn open(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
    let items = news::all(&session).await?;
    Ok(NewsScreen {
        has_reasons: items.iter().any(|news| news.item.reason.text().is_some()),
        items: SelectList::new(items),
        list_rows: 0,
    })
}

impl Screen for NewsScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        if key != Key::Enter {
            return self.items.input(key);
        }
        let route = match self.items.chosen()?.item.happening {
            Happening::RaceEnded(race, _) | Happening::GhostBeaten(race, _) => {
                Route::Challenge(race)
            }
            Happening::DailyEnded(day, _) => Route::PastDaily(day),
            Happening::GameRemoved(game, _) | Happening::GameRestored(game, _) => {
                Route::Replay(game)
            }
            other => Route::Replay(other.overtaker()?.game),
        };
        Some(Action::Open(route))
    }

    fn choose_row(&mut self, index: usize) {
        self.items.choose_row(index);
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.items.chosen()?.item.happening.overtaker()?.player)
    }

    fn update(&mut self, cx: &mut Context) {
        let mut area = cx.page_body();
        let is_narrow = area.width < MIN_WIDTH_FOR_ONE_ROW && self.items.chosen().is_some();
        if is_narrow || self.has_reasons {
            area.height -= ROWS_FOR_CHOSEN;
        }
        self.list_rows = area.height;
        self.items.place(area);
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(Message::TitleNews, KEYS));
        let today = frame.now().day();
        self.items.view(frame, |items| {
            Table::of(Medium::Screen, items)
                .text("", |news| headline(news, today))
                .text("", |news| news.item.at.day().to_string())
                .minor()
                .or_else(Message::NewsEmpty)
        });
        if let Some(chosen) = self.items.chosen() {
            let text = sentence(chosen, today);
            frame.paragraph(below(area, self.list_rows + 1), StyleRole::Plain, text);
        }
    }
}
