//! The `ssh` commands that are shown to a player, ready to paste.

use super::Client;
use crate::config::PublicAddress;
use crate::hub::Hub;
use crate::model::credential::{Login, Pass};

pub(super) struct ConnectCommand {
    address: PublicAddress,
    pass: Option<Pass>,
    /// Whether the pass was made for this connection.
    pub is_new_guest: bool,
}

impl ConnectCommand {
    pub fn new(hub: &Hub, client: &Client) -> ConnectCommand {
        ConnectCommand {
            address: hub.settings().public_address.clone().unwrap_or_else(|| client.local.into()),
            pass: client.login.pass().cloned(),
            is_new_guest: matches!(client.login, Login::NewGuest { .. }),
        }
    }

    pub fn has_pass(&self) -> bool {
        self.pass.is_some()
    }

    /// What brings this player back. A guest's holds their pass.
    pub fn come_back(&self) -> String {
        self.address.command(self.pass.as_ref().map(Pass::reveal), None)
    }

    /// What brings this player back to one screen.
    pub fn come_back_to(&self, screen: &str) -> String {
        self.address.command(self.pass.as_ref().map(Pass::reveal), Some(screen))
    }

    /// What anyone may type.
    pub fn public(&self) -> String {
        self.address.command(None, None)
    }

    /// What anyone may type to open a screen.
    pub fn invitation(&self, screen: &str) -> String {
        self.address.command(None, Some(screen))
    }

    pub fn pass_note(&self) -> String {
        format!(
            "You are playing as a guest. Once you have moved, this command brings you back:\n\n    {}\n\n",
            self.come_back()
        )
    }

    pub fn needs_terminal(&self, command: &[u8], is_dumb: bool) -> String {
        let help = format!("`{} help` lists what works without one.", self.public());
        if is_dumb {
            return format!(
                "This terminal (TERM=dumb) cannot draw a board. Try TERM=xterm, or another terminal.\n{help}"
            );
        }
        let words = String::from_utf8_lossy(command).replace(char::is_control, " ");
        let screen = if words.trim().is_empty() { "play" } else { words.trim() };
        let retry = if self.is_new_guest { self.invitation(screen) } else { self.come_back_to(screen) };
        format!("This needs a terminal. Add -t:\n\n    {retry}\n\n{help}")
    }
}
