//! `follow` and `unfollow`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::service::{friends, history};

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

impl Command for FollowCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(name) = &self.name {
            let friend = history::player_named(cx.session.viewer(), name).await?;
            friends::follow(cx.session, friend).await?;
        }
        list(cx).await
    }
}

impl Command for UnfollowCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let friend = history::player_named(cx.session.viewer(), &self.name).await?;
        friends::unfollow(cx.session, friend).await?;
        list(cx).await
    }
}

async fn list(cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
    let friends = friends::list(cx.session.viewer()).await?;
    let names: Vec<_> = friends.iter().map(|friend| friend.name.as_str()).collect();
    let text = match names[..] {
        [] => "You follow nobody. `follow NAME` adds a friend.".to_owned(),
        _ => format!("You follow:\n  {}", names.join("\n  ")),
    };
    let json = Value::from_iter(names.iter().map(|name| json!({ "name": name })));
    Ok(Answer::new(text, json))
}
