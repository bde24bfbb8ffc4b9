//! `link`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::model::credential::SecretCode;
use crate::service::account;
use crate::service::link::{self, LinkOutcome};
use crate::text::format::count;

/// Make a code, or use one to join this key to the player who made it
#[derive(clap::Args)]
pub(crate) struct LinkCommand {
    code: Option<String>,
    /// Agree to move this key's games to that player
    #[arg(long, requires = "code")]
    yes: bool,
}

impl Command for LinkCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let Some(code) = self.code else {
            return make_code(cx).await;
        };
        let joiner = account::profile(cx.session).name;
        match link::use_code(cx.session, &SecretCode::typed(&code), self.yes).await? {
            LinkOutcome::Joined { host } => Ok(Answer::new(
                format!("Linked. You now play as {host}."),
                json!({ "name": host }),
            )),
            LinkOutcome::NeedsConsent { host, games } => Err(CommandError::refused(format!(
                "You already play as {joiner}, with {}. {host} would take in {joiner}: \
                 the results move to {host}, {joiner}'s games in progress end, \
                 and the name {joiner} is given up.\n\
                 Of two attempts at one daily or race, only the earlier will rank.\n\
                 To go ahead, add --yes.",
                count(games as u64, "game")
            ))),
        }
    }
}

async fn make_code(cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
    let code = link::make_code(cx.session).await?;
    let name = account::profile(cx.session).name;
    let mut text = format!(
        "To play as {name} with another key, run this with that key within 10 minutes:\n\n    \
         {} link {code}\n",
        cx.connect.public()
    );
    if cx.session.services().settings().is_members_only() {
        text += "\nThis site is for members, so that key must `join` first.";
    }
    Ok(Answer::new(text, json!({ "code": code.to_string() })))
}
