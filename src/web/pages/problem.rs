//! The page that says why there is no other.

use askama::Template;

use crate::model::web_path::WebPath;
use crate::text::Message;
use crate::web::context::PageContext;
use crate::web::error::WebError;
use crate::web::layout::{self, PageHead};
use crate::web::query::in_language;
use crate::web::reply::WebReply;

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemHtml<'a> {
    cx: &'a PageContext,
    error: &'a WebError,
}

pub(in crate::web) fn page(cx: &PageContext, error: &WebError, query: &str) -> WebReply {
    let head = PageHead {
        title: Some(error.title().into()),
        description: error.text(),
        path: WebPath::Front,
    };
    // An address of only a query keeps the path, whatever that is.
    let address_in = |language| format!("?{}", in_language(query, language));
    layout::page_with_languages(cx, head, ProblemHtml { cx, error }, address_in)
}
