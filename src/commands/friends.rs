//! `follow` and `block`, the commands that undo them, and `news`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, table};
use crate::model::friends::NamedNews;
use crate::model::time::Day;
use crate::service::friends::{self, ListedPlayer, news};
use crate::service::play::history;
use crate::text::news::sentence;

/// Follow a player, or list those whom you follow
#[derive(clap::Args)]
pub(crate) struct FollowCommand {
    name: Option<String>,
}

/// Stop following a player
#[derive(clap::Args)]
pub(crate) struct UnfollowCommand {
    name: String,
}

/// Take no more invitations from a player and never be paired with them, or list those whom you block
#[derive(clap::Args)]
pub(crate) struct BlockCommand {
    name: Option<String>,
}

/// Stop blocking a player
#[derive(clap::Args)]
pub(crate) struct UnblockCommand {
    name: String,
}

impl Command for FollowCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(name) = &self.name {
            let friend = history::player_named(cx.session.viewer(), name).await?;
            friends::follow(cx.session, friend).await?;
        }
        list_friends(cx).await
    }
}

impl Command for UnfollowCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let friend = history::listed_player_named(cx.session, &self.name).await?;
        friends::unfollow(cx.session, friend).await?;
        list_friends(cx).await
    }
}

impl Command for BlockCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(name) = &self.name {
            let other = history::player_named(cx.session.viewer(), name).await?;
            friends::block(cx.session, other).await?;
        }
        list_blocks(cx).await
    }
}

impl Command for UnblockCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let other = history::listed_player_named(cx.session, &self.name).await?;
        friends::unblock(cx.session, other).await?;
        list_blocks(cx).await
    }
}

async fn list_friends(cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
    let friends = friends::list(cx.session.viewer()).await?;
    Ok(names_answer(
        &friends,
        "You follow",
        "`follow NAME` adds a friend.",
    ))
}

async fn list_blocks(cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
    let blocked = friends::blocked(cx.session).await?;
    let hint = "`block NAME` stops a player from racing you.";
    Ok(names_answer(&blocked, "You block", hint))
}

fn names_answer(players: &[ListedPlayer], heading: &str, hint: &str) -> Answer {
    let names: Vec<_> = players.iter().map(|it| it.name.as_str()).collect();
    let text = match names[..] {
        [] => format!("{heading} nobody. {hint}"),
        _ => format!("{heading}:\n  {}", names.join("\n  ")),
    };
    let json = Value::from_iter(names.iter().map(|name| json!({ "name": name })));
    Answer::new(text, json)
}

/// Show what has happened to your scores, races and friends
#[derive(clap::Args)]
pub(crate) struct NewsCommand;

impl Command for NewsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let news = news::all(cx.session).await?;
        let today = cx.session.services().now().day();
        let table = table(&news)
            .text("NEWS", |it| news_text(it, today))
            .text("WHEN (UTC)", |it| it.item.at.to_string())
            .or_else("No news yet.");
        Ok(Answer::list(table, &news, |it| news_json(it, today)))
    }
}

fn news_text(news: &NamedNews, today: Day) -> String {
    sentence(news, today).to_string().replace('\n', " ")
}

pub(super) fn news_json(news: &NamedNews, today: Day) -> Value {
    json!({
        "at": news.item.at.rfc_3339(),
        "kind": news.item.happening.kind(),
        "text": news_text(news, today),
    })
}
