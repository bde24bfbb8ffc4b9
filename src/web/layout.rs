//! What stands around every page, and what every template may use.

use std::borrow::Cow;
use std::sync::Arc;

use askama::Template;

use super::assets;
use super::query::in_language;
use super::reply::{WebError, WebReply};
use crate::config::PublicAddress;
use crate::model::rankings::{TableChoice, TableSubject};
use crate::model::site::{HostFingerprint, WebPath};
use crate::service::ServerSettings;
use crate::text::{Language, Message, Text, site};

/// What a browser's tab and a chat's preview show.
pub(super) struct PageHead {
    /// The title without the site's name. The front page has none.
    pub title: Option<Text>,
    pub description: Text,
    /// The page's own address.
    pub path: WebPath,
}

pub(super) struct NavLink {
    pub text: String,
    pub address: String,
    pub is_current: bool,
}

struct LanguageLink {
    language: Language,
    address: String,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct LayoutHtml<'a> {
    cx: &'a PageContext,
    title: String,
    description: String,
    full_address: Option<String>,
    sections: Vec<NavLink>,
    languages: Vec<LanguageLink>,
    body: String,
}

pub(super) fn page(cx: &PageContext, head: PageHead, body: impl Template) -> WebReply {
    let path = head.path.clone();
    page_with_languages(cx, head, body, |language| link_in(&path, language))
}

/// Puts a page's body into the layout. `address_in` returns this page's address in a language.
pub(super) fn page_with_languages(
    cx: &PageContext,
    head: PageHead,
    body: impl Template,
    address_in: impl Fn(Language) -> String,
) -> WebReply {
    let title = match head.title {
        Some(title) => format!("{} · {}", cx.text(title), cx.site_name()),
        None => cx.site_name().to_owned(),
    };
    let in_language = |language| LanguageLink {
        language,
        address: address_in(language),
    };
    let html = LayoutHtml {
        cx,
        title,
        description: cx.text(head.description).into(),
        full_address: cx.settings.link_to(head.path.clone()),
        sections: sections(cx, &head.path),
        languages: Language::all().map(in_language).collect(),
        body: body.to_string(),
    };
    WebReply::html(html.to_string())
}

fn sections(cx: &PageContext, here: &WebPath) -> Vec<NavLink> {
    if cx.variant.is_members_only {
        return Vec::new();
    }
    let current = match here {
        WebPath::TablePage(choice, _) if choice.subject() == TableSubject::Daily => {
            Some(Message::MenuDaily)
        }
        WebPath::TablePage(..) => Some(Message::MenuLeaderboard),
        WebPath::LiveGames | WebPath::Watch { .. } => Some(Message::MenuWatch),
        _ => None,
    };
    let link = |(name, page)| NavLink {
        text: cx.text(name).into(),
        address: cx.link(page),
        is_current: Some(name) == current,
    };
    let sections = [
        (
            Message::MenuLeaderboard,
            WebPath::Table(TableChoice::default()),
        ),
        (
            Message::MenuDaily,
            WebPath::Table(TableSubject::Daily.into()),
        ),
        (Message::MenuWatch, WebPath::LiveGames),
    ];
    sections.map(link).into()
}

/// What the web site says about the SSH server beside it.
pub(crate) struct SshDetails {
    pub port: u16,
    pub fingerprints: Vec<HostFingerprint>,
}

/// All that makes two visitors' copies of one page differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PageVariant {
    pub language: Language,
    /// Whether the parameter `lang` chose the language. Links then carry it on, since there are no
    /// cookies.
    pub is_language_chosen: bool,
    pub ssh_address: PublicAddress,
    pub is_members_only: bool,
}

pub(super) struct PageContext {
    pub settings: Arc<ServerSettings>,
    pub ssh: Arc<SshDetails>,
    pub variant: PageVariant,
}

impl PageContext {
    pub fn text(&self, text: impl Into<Text>) -> Cow<'static, str> {
        text.into().translate(self.variant.language)
    }

    pub fn link(&self, page: WebPath) -> String {
        if self.variant.is_language_chosen {
            link_in(&page, self.variant.language)
        } else {
            page.to_string()
        }
    }

    pub fn site_name(&self) -> &str {
        self.settings.site().name_or_default()
    }

    /// Returns the command by which anyone plays, or opens one screen.
    pub fn ssh_command(&self, screen: Option<&str>) -> String {
        self.variant.ssh_address.command(None, screen)
    }
}

pub(super) fn link_in(page: &WebPath, language: Language) -> String {
    page.with_parameter(format!("lang={language}"))
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemHtml<'a> {
    cx: &'a PageContext,
    error: &'a WebError,
}

pub(super) fn error_page(cx: &PageContext, error: &WebError, query: &str) -> WebReply {
    let head = PageHead {
        title: Some(error.title().into()),
        description: error.text(),
        path: WebPath::Front,
    };
    // An address of only a query keeps the path, whatever that is.
    let address_in = |language| format!("?{}", in_language(query, language));
    page_with_languages(cx, head, ProblemHtml { cx, error }, address_in)
}
