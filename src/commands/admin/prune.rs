//! `admin prune`.

use serde_json::json;

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::commands::usage::number_in;
use crate::model::time::{DAY, Millis};
use crate::service::Viewer;
use crate::service::moderate::prune;
use crate::text::format::count;

const GUESTS_NAMED: usize = 20;

/// Delete guests who are long gone; without --yes, only show them
#[derive(clap::Args)]
pub(crate) struct PruneCommand {
    /// How many days they must have been away
    #[arg(long, value_name = "N", default_value_t = 90, value_parser = number_in::<0, 65_535>)]
    days: u16,
    /// Really delete them
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for PruneCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let admin = &cx.admin;
        let since = admin.services().now() - Millis::from(self.days) * DAY;
        let guests = prune::absent_guests(admin, since).await?;
        let games: u64 = guests.iter().map(|guest| guest.games).sum();
        let named = guests.iter().take(GUESTS_NAMED);
        let names: Vec<_> = named
            .map(|guest| {
                Viewer::new(admin.services(), None)
                    .name_of(guest.player)
                    .to_string()
            })
            .collect();

        let days = count(self.days.into(), "day");
        let what = format!(
            "{} not seen for {days}, with {}",
            count(guests.len() as u64, "guest"),
            count(games, "game")
        );
        let text = if guests.is_empty() {
            format!("No guest has been away for {days}.")
        } else if self.yes {
            prune::delete(admin, &guests, &reason).await?;
            format!("Deleted {what}.")
        } else {
            let more = if guests.len() > names.len() {
                ", …"
            } else {
                ""
            };
            format!(
                "This would delete {what}:\n{}{more}\nTo go ahead, add --yes.",
                names.join(", ")
            )
        };
        let json = json!({
            "guests": guests.len(),
            "games": games,
            "names": names,
            "deleted": self.yes,
        });
        Ok(Answer::new(text, json))
    }
}
