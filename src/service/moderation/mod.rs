//! What admins can do. Each action reaches every server at once, and is logged with its reason.

pub(crate) mod bans;
pub(crate) mod events;
pub(crate) mod games;
pub(crate) mod keys;
pub(super) mod log;
pub(crate) mod members;
pub(crate) mod players;
pub(crate) mod site;

use std::net::IpAddr;
use std::sync::Arc;

use self::log::{Actor, DoneAction};
use super::error::RequestError;
use super::play::saving;
use super::site::control;
use super::{Result, Services};
use crate::cluster::Transaction;
use crate::model::accounts::Login;
use crate::model::id::ServerId;
use crate::model::moderation::{AdminAction, AdminReason, LogEntry};
use crate::store::StoreError;

/// Proof that a command is an admin's. Every action here takes one.
///
/// It is not a player's session, so it needs no database, and no ban or limit on players stops it.
pub(crate) struct Admin {
    services: Arc<Services>,
    actor: Actor,
    /// Why the admin acts. It goes into the log, and a player whom it concerns is told.
    reason: AdminReason,
}

impl Admin {
    pub fn check(services: &Arc<Services>, login: &Login, address: IpAddr) -> Result<Admin> {
        let credential = login.credential();
        if !services.settings().is_admin(&credential, address) {
            tracing::warn!(key = credential.label(), "refused an admin command");
            return Err(RequestError::refused(
                "`admin` is for this server's admins. `help` lists what you can do.",
            ));
        }
        let login = login.clone();
        Ok(Admin {
            services: services.clone(),
            actor: Actor::Key { login, address },
            reason: AdminReason::default(),
        })
    }

    /// Returns an admin for a command from the host. The caller must have checked that it comes
    /// from the server's own user.
    pub fn on_host(services: &Arc<Services>) -> Admin {
        Admin {
            services: services.clone(),
            actor: Actor::Host,
            reason: AdminReason::default(),
        }
    }

    pub fn set_reason(&mut self, reason: AdminReason) {
        self.reason = reason;
    }

    /// Describes an action of this admin for the log.
    fn action(&self, command: &str, target: impl ToString) -> AdminAction {
        AdminAction::new(command, target, &self.reason)
    }

    pub fn services(&self) -> &Services {
        &self.services
    }

    /// Commits a change together with its entry in the log.
    async fn commit(
        &self,
        mut transaction: Transaction<'_>,
        action: AdminAction,
    ) -> Result<(), StoreError> {
        let players = action.player.as_slice();
        let keys = transaction.sql().credentials_of(players).await?;
        let done = DoneAction::new(&self.services, self.actor.clone(), action);
        done.write(&self.services, transaction.sql()).await?;
        transaction.commit().await?;
        done.trace(keys.iter().map(|(_, key)| key));
        Ok(())
    }

    /// Logs an action that was taken without the database. Returns true once the entry is in the
    /// database.
    async fn log_soon(&self, action: AdminAction) -> bool {
        let done = DoneAction::new(&self.services, self.actor.clone(), action);
        log::save_soon(&self.services, done).await
    }
}

/// Lists the admins' log, newest first.
pub(crate) async fn log(admin: &Admin, limit: usize) -> Result<Vec<LogEntry>> {
    let services = admin.services();
    log::save(services).await?;
    Ok(services.store.read().await?.admin_log(limit).await?)
}

/// Drains the server that the admin has reached, and returns its number.
pub(crate) async fn drain_server(admin: &Admin) -> Result<ServerId> {
    let services = admin.services();
    let server = services.cluster.server();
    let target = format!("server {}", server.0);
    if services.is_draining() {
        return Err(RequestError::NothingToChange(format!(
            "{target} is draining already"
        )));
    }
    control::start_drain(services);
    admin.log_soon(admin.action("drain", target)).await;
    Ok(server)
}

/// Reloads the server that the admin has reached. Returns the changed settings that need a restart.
pub(crate) async fn reload_server(admin: &Admin) -> Result<Vec<&'static str>> {
    let services = admin.services();
    let needing_restart = control::reload(services)
        .map_err(|cause| RequestError::refused(format!("The old settings stay: {cause}")))?;
    let target = format!("server {}", services.cluster.server().0);
    if admin.log_soon(admin.action("reload", target)).await {
        // If this fails, the saver tries again and reports it.
        let _ = saving::save_access(services).await;
    }
    Ok(needing_restart)
}
