//! `news`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::commands::command::table;
use crate::model::news::NamedNews;
use crate::model::time::Day;
use crate::service::news;
use crate::text::news::sentence;

/// Show what has happened to your scores, races and friends
#[derive(clap::Args)]
pub(crate) struct NewsCommand;

impl Command for NewsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let news = news::all(cx.session).await?;
        let today = cx.session.services().now().day();
        let table = table(&news)
            .text("NEWS", |it| text(it, today))
            .text("WHEN (UTC)", |it| it.item.at.to_string())
            .or_else("No news yet.");
        Ok(Answer::list(table, &news, |it| object(it, today)))
    }
}

fn text(news: &NamedNews, today: Day) -> String {
    sentence(news, today).to_string().replace('\n', " ")
}

pub(super) fn object(news: &NamedNews, today: Day) -> Value {
    json!({
        "at": news.item.at.rfc_3339(),
        "kind": news.item.happening.kind(),
        "text": text(news, today),
    })
}
