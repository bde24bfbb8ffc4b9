//! An `ssh` command, with a button that copies it.

use std::borrow::Cow;

use askama::Template;
use askama::filters::HtmlSafe;

use crate::text::Message;
use crate::web::context::PageContext;

#[derive(Template)]
#[template(path = "parts/command.html")]
pub(in crate::web) struct CommandHtml<'a> {
    cx: &'a PageContext,
    introduction: Cow<'static, str>,
    command: String,
}

impl HtmlSafe for CommandHtml<'_> {}

impl<'a> CommandHtml<'a> {
    pub fn new(cx: &'a PageContext, introduction: Message, command: String) -> CommandHtml<'a> {
        CommandHtml {
            cx,
            introduction: cx.text(introduction),
            command,
        }
    }

    pub fn to_play(cx: &'a PageContext) -> CommandHtml<'a> {
        CommandHtml::new(cx, Message::WebPlay, cx.ssh_command(None))
    }

    pub fn to_play_daily(cx: &'a PageContext) -> CommandHtml<'a> {
        CommandHtml::new(cx, Message::WebPlayDaily, cx.ssh_command(Some("daily")))
    }
}
