//! The rules, the keys, and how to come back.

use super::prelude::*;
use crate::text::{names, site};
use crate::tui::components::TextPage;
use crate::tui::key_layout;

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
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
    let letters = key_layout::move_letters(layout);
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
        .key(key_layout::quit_key(layout), Message::HelpQuit)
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

pub(crate) fn open_for_review() -> impl Screen {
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
