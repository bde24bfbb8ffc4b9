//! `admin reload` and `admin drain`, which act on the one server that the admin has reached.

use serde_json::json;

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::{moderate, status};

/// Stop this server once its races have ended
#[derive(clap::Args)]
pub(crate) struct DrainCommand {
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for DrainCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let server = moderate::drain_server(&cx.admin, &reason).await?.0;
        let text = format!(
            "Draining server {server}. It stops once its races have ended and all is saved."
        );
        Ok(Answer::new(text, json!({ "server": server })))
    }
}

/// Read this server's settings and members file again, as SIGHUP does
#[derive(clap::Args)]
pub(crate) struct ReloadCommand {
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for ReloadCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let needing_restart = moderate::reload_server(&cx.admin, &self.reason.read()?).await?;
        let services = cx.admin.services();
        let mut text = if services.settings().is_members_only() {
            "Reloaded the settings. The site is for members.".to_owned()
        } else {
            "Reloaded the settings. The site is open to all.".to_owned()
        };
        if !needing_restart.is_empty() {
            let names = needing_restart.join(", ");
            text += &format!("\nThese changes need a restart: {names}.");
        }
        let status = status::status(services);
        if status.servers > 1 {
            let server = status.server;
            text += &format!("\nThat was only server {server}. Reload each of the others too.");
        }
        Ok(Answer::new(text, json!({ "reloaded": true })))
    }
}
