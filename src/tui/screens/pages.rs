//! The screens that are only read: the help, the news, and a result to share.

use super::prelude::*;
use crate::model::friends::{Happening, NamedNews};
use crate::service::friends::news;
use crate::text::news::{headline, sentence};
use crate::text::table::{Medium, Table};
use crate::text::{names, site};
use crate::tui::components::{SelectList, TextPage};
use crate::tui::keys;
use crate::tui::layout::below;

pub(crate) fn open_help(cx: &Context) -> impl Screen + use<> {
    let mut page = TextPage::new(Message::TitleHelp);
    // A guest comes here for their pass, so it is first, where no terminal is too small for it.
    if cx.connect().has_pass() {
        page = page
            .paragraph(StyleRole::Plain, Message::HelpGuest)
            .paragraph_to_copy(StyleRole::Accent, cx.connect().own())
            .gap();
    }
    page = about_site(page, cx);
    let layout = cx.preferences().keys;
    let letters = keys::move_letters(layout);
    let rules = Message::HelpRules.with("mode", names::category(cx.category()));
    page = page
        .paragraph(StyleRole::Strong, Message::HelpGoal)
        .paragraph(
            StyleRole::Plain,
            rules.with("rules", names::rules(cx.category())),
        )
        .gap()
        .key("←↑↓→", Message::HelpMove.with("letters", letters))
        .key("", Message::HelpMouse)
        .key("n", Message::HelpNew)
        .key("t", Message::HelpTop)
        .key("o", Message::HelpDaily)
        .key("x", Message::HelpOffer)
        .key("r, f", Message::HelpRace)
        .key("p", Message::HelpProfile)
        .key("m, Esc", Message::HelpMenu)
        .key("u, i", Message::HelpPractice)
        .key("Ctrl-L", Message::HelpRedraw)
        .key(keys::quit_key(layout), Message::HelpQuit)
        .gap();
    if !cx.connect().has_pass() {
        page = page
            .paragraph(StyleRole::Faint, Message::HelpAccount)
            .paragraph(StyleRole::Accent, cx.connect().own())
            .gap();
    }
    page.paragraph(StyleRole::Faint, Message::HelpCommands)
        .paragraph(StyleRole::Plain, format!("{} help", cx.connect().public()))
}

pub(crate) fn open_review_help() -> impl Screen {
    TextPage::new(Message::TitleHelp)
        .paragraph(StyleRole::Strong, Message::HelpReview)
        .gap()
        .key("←→", Message::HelpReviewStep)
        .key("↑↓", Message::HelpReviewMistakes)
        .key("[, ]", Message::HelpReviewPages)
        .key("Space", Message::HelpReviewBoards)
        .key("Enter", Message::HelpReviewRetry)
        .key("p", Message::HelpReviewReplay)
        .gap()
        .paragraph(StyleRole::Plain, Message::HelpReviewGrades)
}

pub(crate) fn open_puzzle_help() -> impl Screen {
    TextPage::new(Message::TitleHelp)
        .paragraph(StyleRole::Strong, Message::HelpPuzzle)
        .gap()
        .key("←↑↓→", Message::HelpPuzzleCompare)
        .key("u", Message::HelpPuzzleBefore)
        .key("Enter", Message::HelpPuzzleNext)
        .gap()
        .paragraph(StyleRole::Plain, Message::HelpPuzzleRating)
}

fn about_site(mut page: TextPage, cx: &Context) -> TextPage {
    let settings = cx.session().services().settings();
    let welcome = settings
        .site()
        .welcome
        .as_ref()
        .map(|line| line.to_string().into());
    let paragraphs = [
        (StyleRole::Good, welcome),
        (StyleRole::Accent, cx.pinned_if_cut()),
        (StyleRole::Plain, site::contact(settings.site())),
    ];
    let has_any = paragraphs.iter().any(|(_, text)| text.is_some());
    for (role, text) in paragraphs {
        if let Some(text) = text {
            page = page.paragraph(role, text);
        }
    }
    if has_any { page.gap() } else { page }
}

pub(crate) fn open_share(text: String) -> impl Screen {
    TextPage::new(Message::TitleShare)
        .paragraph_to_copy(StyleRole::Plain, text)
        .gap()
        .paragraph(StyleRole::Faint, Message::ShareHint)
}

/// Opens a page with a link or a command to copy, under a `hint` that says what it leads to.
pub(crate) fn open_share_game(hint: Message, text: String) -> impl Screen {
    TextPage::new(Message::TitleShareGame)
        .paragraph(StyleRole::Plain, hint)
        .gap()
        .paragraph_to_copy(StyleRole::Accent, text)
}

const KEYS: KeyHints = &[
    keys::CHOOSE,
    KeyHint::enter(Message::KeyView),
    keys::PROFILE,
    keys::BACK,
];
/// On a page narrower than this, the chosen item is also written out below the list.
const MIN_WIDTH_FOR_ONE_ROW: u16 = 64;
const ROWS_FOR_CHOSEN: u16 = 4;

struct NewsScreen {
    items: SelectList<NamedNews>,
    /// The rows that the list takes.
    list_rows: u16,
    /// Whether any item has an admin's reason, which is shown only below the list.
    has_reasons: bool,
}

pub(crate) async fn open_news(session: Arc<PlayerSession>) -> Result<impl Screen, RequestError> {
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
