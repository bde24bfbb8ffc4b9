//! Writing down what admins do.
//!
//! An action that changes the database is logged in the same transaction. One that must work while
//! the database is away, such as an announcement, waits in memory for a save.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use crate::cluster::Event;
use crate::model::accounts::{Credential, Login};
use crate::model::id::LogEntryId;
use crate::model::moderation::{AdminAction, LogEntry};
use crate::model::time::Timestamp;
use crate::service::Services;
use crate::service::accounts::names;
use crate::store::{Sql, StoreError};

/// At most this many actions wait in memory. Past it, the oldest is left only in the server's own
/// log.
const MAX_UNSAVED: usize = 256;
/// How long an admin waits for the database, when their action does not need it.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// The admin's name for actions from the host. No player can have it, since it holds a space.
const HOST_NAME: &str = "the host";

#[derive(Clone)]
pub(in crate::service) enum Actor {
    Key {
        login: Login,
        address: IpAddr,
    },
    /// The server's own user, on its host.
    Host,
}

/// An action, before its admin's name has been looked up.
#[derive(Clone)]
pub(in crate::service) struct DoneAction {
    id: LogEntryId,
    at: Timestamp,
    actor: Actor,
    action: AdminAction,
}

/// The actions that wait for the database, oldest first.
#[derive(Default)]
pub(in crate::service) struct UnsavedActions(VecDeque<DoneAction>);

impl DoneAction {
    pub fn new(services: &Services, actor: Actor, action: AdminAction) -> DoneAction {
        DoneAction {
            id: LogEntryId(services.next_id()),
            at: services.now(),
            actor,
            action,
        }
    }

    pub async fn write(&self, services: &Services, sql: &mut Sql) -> Result<(), StoreError> {
        let admin = match &self.actor {
            Actor::Key { login, .. } => names::of_login(services, sql, login).await?.to_string(),
            Actor::Host => HOST_NAME.to_owned(),
        };
        let entry = LogEntry {
            id: self.id,
            at: self.at,
            admin,
            key: self.key(),
            action: self.action.clone(),
        };
        sql.add_to_log(&entry).await
    }

    /// Writes the action to the server's own log, which restoring a backup does not turn back. A
    /// backup may lack the player concerned, so their keys are logged too.
    pub fn trace<'a>(&self, keys: impl IntoIterator<Item = &'a Credential>) {
        let keys: Vec<_> = keys.into_iter().map(Credential::label).collect();
        let action = &self.action;
        tracing::info!(
            admin = self.key().as_deref().unwrap_or(HOST_NAME),
            action = action.command,
            target = action.target,
            player = action.player.map(tracing::field::display),
            keys = (!keys.is_empty()).then(|| keys.join(" ")),
            detail = Some(action.detail.as_str()).filter(|detail| !detail.is_empty()),
            reason = action.reason.text(),
            "admin action"
        );
    }

    fn key(&self) -> Option<String> {
        match &self.actor {
            Actor::Key { login, .. } => Some(login.credential().label().to_owned()),
            Actor::Host => None,
        }
    }
}

/// Queues an action, and waits a moment for it to be saved. Returns true once the entry is in the
/// database.
pub(in crate::service) async fn save_soon(services: &Arc<Services>, done: DoneAction) -> bool {
    done.trace([]);
    {
        let UnsavedActions(queue) = &mut *services.unsaved_actions.lock();
        if queue.len() == MAX_UNSAVED {
            queue.pop_front();
        }
        queue.push_back(done);
    }
    // In a task of its own, the write is not cancelled during its commit.
    let services = services.clone();
    let saving = tokio::spawn(async move { save(&services).await });
    matches!(timeout(LONGEST_WAIT, saving).await, Ok(Ok(Ok(()))))
}

/// Stores the actions that wait, with what they have announced. Doing this twice is harmless.
pub(in crate::service) async fn save(services: &Services) -> Result<(), StoreError> {
    let unsaved = services.unsaved_actions.lock().0.clone();
    if unsaved.is_empty() {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    for done in &unsaved {
        done.write(services, transaction.sql()).await?;
    }
    let (announced, pinned) = services.directory.announcements();
    transaction.sql().pin(&pinned).await?;
    transaction.publish_to_others(Event::Pinned(pinned));

    if let Some(announcement) = announced {
        transaction.publish_to_others(Event::Announced(announcement));
    }
    transaction.commit().await?;
    let is_unsaved = |queued: &DoneAction| unsaved.iter().all(|saved| saved.id != queued.id);
    services.unsaved_actions.lock().0.retain(is_unsaved);
    Ok(())
}
