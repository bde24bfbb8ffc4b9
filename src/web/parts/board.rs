//! A board, as a table that a screen reader can walk.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::game::Game;
use crate::text::Message;
use crate::web::context::PageContext;

#[derive(Template)]
#[template(path = "parts/board.html")]
pub(in crate::web) struct BoardHtml<'a> {
    cx: &'a PageContext,
    rows: Vec<Vec<u64>>,
}

impl HtmlSafe for BoardHtml<'_> {}

impl<'a> BoardHtml<'a> {
    pub fn new(cx: &'a PageContext, game: &Game) -> BoardHtml<'a> {
        let rows = game.board().rows();
        BoardHtml { cx, rows }
    }
}
