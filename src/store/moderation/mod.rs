//! The admins' log, bans, members, invitations, and the address that each player last came from.

pub(super) mod games;

use std::net::IpAddr;

use super::value::{Row, Value, rows_of, values};
use super::{Result, Sql, StoreError};
use crate::model::accounts::{ADDRESS_KEPT_FOR, Credential, LastAddress, SecretCode};
use crate::model::id::{InvitationId, PlayerId};
use crate::model::moderation::{
    AdminAction, Ban, BanExpiry, BanTarget, Invitation, LogEntry, Membership, StoredMembership,
    erased_name,
};
use crate::model::plain_text::safe_to_show;
use crate::model::time::Timestamp;

const LOG_COLUMNS: &str = "id, made_at, admin, admin_key, command, target, detail, player, reason";
const NEWEST_FIRST: &str = "ORDER BY made_at DESC, id DESC";

rows_of! {
    Invitation { id, made_at, expires_at, uses, used, reason }
    LastAddress { address, at }
}

fn read_entry(row: &mut Row) -> Result<LogEntry> {
    let text = |row: &mut Row| row.get().map(|text: String| safe_to_show(&text));
    Ok(LogEntry {
        id: row.get()?,
        at: row.get()?,
        admin: text(row)?,
        key: Some(text(row)?).filter(|key| !key.is_empty()),
        action: AdminAction {
            command: text(row)?,
            target: text(row)?,
            detail: text(row)?,
            player: row.get()?,
            reason: row.get()?,
        },
    })
}

const BAN_COLUMNS: &str = "target, ends_at, reason";

fn table_for(target: &BanTarget) -> &'static str {
    match target {
        BanTarget::Key(_) => "key_bans",
        BanTarget::Player(_) | BanTarget::Range(_) => "bans",
    }
}

const MEMBER_COLUMNS: &str = "credential, revoked, reason, since, invitation";
const INVITATION_COLUMNS: &str = "id, made_at, expires_at, uses, used, reason, code_hash";
/// The condition that an invitation can still be used. Its parameter is the time.
const USABLE: &str = "used < uses AND expires_at > ?";

fn read_membership(row: &mut Row) -> Result<StoredMembership> {
    let credential = row.get()?;
    let is_revoked = row.get()?;
    let reason = row.get()?;
    Ok(StoredMembership {
        credential,
        membership: if is_revoked {
            Membership::Revoked(reason)
        } else {
            Membership::Admitted
        },
        since: row.get()?,
        invitation: row.get()?,
    })
}

impl Sql {
    /// Adds an entry to the admins' log. Adding the same entry again changes nothing.
    pub async fn add_to_log(&mut self, entry: &LogEntry) -> Result<()> {
        let text = format!(
            "INSERT INTO admin_log ({LOG_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO NOTHING"
        );
        let action = &entry.action;
        let row = values![
            entry.id,
            entry.at,
            &*entry.admin,
            entry.key.as_deref().unwrap_or_default(),
            &*action.command,
            &*action.target,
            &*action.detail,
            action.player,
            action.reason.as_str(),
        ];
        self.run(&text, row).await
    }

    /// Lists the admins' log, newest first.
    pub async fn admin_log(&mut self, limit: usize) -> Result<Vec<LogEntry>> {
        let text = format!("SELECT {LOG_COLUMNS} FROM admin_log {NEWEST_FIRST} LIMIT ?");
        self.rows(&text, values![limit], read_entry).await
    }

    /// Lists what admins have done to a player, newest first.
    pub async fn admin_log_of(&mut self, player: PlayerId) -> Result<Vec<LogEntry>> {
        let text = format!("SELECT {LOG_COLUMNS} FROM admin_log WHERE player = ? {NEWEST_FIRST}");
        self.rows(&text, values![player], read_entry).await
    }

    /// Takes a player's names and scores out of the log. The action, the admin and the reason stay.
    pub async fn erase_from_log(&mut self, player: PlayerId) -> Result<()> {
        let text = "UPDATE admin_log SET target = ?,
                        detail = CASE WHEN command = 'ban' THEN detail ELSE '' END
                    WHERE player = ?";
        self.run(text, values![erased_name(player), player]).await
    }

    pub async fn bans(&mut self) -> Result<Vec<(BanTarget, Ban)>> {
        let text =
            format!("SELECT {BAN_COLUMNS} FROM bans UNION ALL SELECT {BAN_COLUMNS} FROM key_bans");
        self.rows(&text, values![], |row| {
            let target = row.get::<String>()?.parse();
            let ban = Ban {
                expiry: BanExpiry(row.get()?),
                reason: row.get()?,
            };
            Ok((target.map_err(|_| StoreError::Damaged("ban"))?, ban))
        })
        .await
    }

    pub async fn ban(&mut self, target: &BanTarget, ban: &Ban) -> Result<()> {
        let text = format!(
            "INSERT INTO {} ({BAN_COLUMNS}) VALUES (?, ?, ?) ON CONFLICT (target)
             DO UPDATE SET ends_at = excluded.ends_at, reason = excluded.reason",
            table_for(target)
        );

        let row = values![target.to_string(), ban.expiry.0, ban.reason.as_str()];
        self.run(&text, row).await
    }

    pub async fn unban(&mut self, target: &BanTarget) -> Result<()> {
        let text = format!("DELETE FROM {} WHERE target = ?", table_for(target));
        self.run(&text, values![target.to_string()]).await
    }

    pub async fn delete_ended_bans(&mut self, now: Timestamp) -> Result<()> {
        for table in ["bans", "key_bans"] {
            let text = format!("DELETE FROM {table} WHERE ends_at BETWEEN 1 AND ?");
            self.run(&text, values![now]).await?;
        }
        Ok(())
    }

    pub async fn memberships(&mut self) -> Result<Vec<StoredMembership>> {
        let text = format!("SELECT {MEMBER_COLUMNS} FROM members");
        self.rows(&text, values![], read_membership).await
    }

    pub async fn membership(
        &mut self,
        credential: &Credential,
    ) -> Result<Option<StoredMembership>> {
        let text = format!("SELECT {MEMBER_COLUMNS} FROM members WHERE credential = ?");
        let found = self.rows(&text, values![credential], read_membership);
        Ok(found.await?.pop())
    }

    pub async fn put_membership(&mut self, stored: &StoredMembership) -> Result<()> {
        let text = format!(
            "INSERT INTO members ({MEMBER_COLUMNS}) VALUES (?, ?, ?, ?, ?) ON CONFLICT (credential)
             DO UPDATE SET revoked = excluded.revoked, reason = excluded.reason,
                since = excluded.since, invitation = excluded.invitation"
        );
        let (is_revoked, reason) = match &stored.membership {
            Membership::Admitted => (false, ""),
            Membership::Revoked(reason) => (true, reason.as_str()),
        };

        let row = values![
            &stored.credential,
            is_revoked,
            reason,
            stored.since,
            stored.invitation
        ];
        self.run(&text, row).await
    }

    pub async fn delete_membership(&mut self, credential: &Credential) -> Result<()> {
        let text = "DELETE FROM members WHERE credential = ?";
        self.run(text, values![credential]).await
    }

    /// Stores an invitation, and deletes those that can no longer be used.
    pub async fn add_invitation(
        &mut self,
        invitation: &Invitation,
        code: &SecretCode,
    ) -> Result<()> {
        let Invitation {
            id,
            made_at,
            expires_at,
            uses,
            used,
            ..
        } = *invitation;
        let text = format!("DELETE FROM invitations WHERE NOT ({USABLE})");
        self.run(&text, values![made_at]).await?;
        let text =
            format!("INSERT INTO invitations ({INVITATION_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)");
        let reason = invitation.reason.as_str();
        self.run(
            &text,
            values![id, made_at, expires_at, uses, used, reason, code.hash()],
        )
        .await
    }

    /// Lists the invitations that can still be used, oldest first.
    pub async fn invitations(&mut self, now: Timestamp) -> Result<Vec<Invitation>> {
        self.invitations_where(USABLE, values![now]).await
    }

    /// Returns the invitation with this code, if it can still be used.
    pub async fn invitation_with(
        &mut self,
        code: &SecretCode,
        now: Timestamp,
    ) -> Result<Option<Invitation>> {
        let condition = format!("{USABLE} AND code_hash = ?");
        let found = self.invitations_where(&condition, values![now, code.hash()]);
        Ok(found.await?.pop())
    }

    async fn invitations_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<Invitation>> {
        let text = format!(
            "SELECT {INVITATION_COLUMNS} FROM invitations WHERE {condition} ORDER BY made_at, id"
        );
        self.all(&text, values).await
    }

    /// Counts one use of an invitation. Returns false if it had none left.
    pub async fn use_invitation(&mut self, id: InvitationId, now: Timestamp) -> Result<bool> {
        let text = format!("UPDATE invitations SET used = used + 1 WHERE id = ? AND {USABLE}");
        Ok(self.change(&text, values![id, now]).await? > 0)
    }

    /// Deletes an invitation. Returns false if it could no longer be used anyway.
    pub async fn delete_invitation(&mut self, id: InvitationId, now: Timestamp) -> Result<bool> {
        let text = format!("DELETE FROM invitations WHERE id = ? AND {USABLE}");
        Ok(self.change(&text, values![id, now]).await? > 0)
    }

    pub(super) async fn put_addresses(
        &mut self,
        addresses: &[(PlayerId, IpAddr)],
        now: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO last_addresses (player, address, seen_at) {rows}
                    ON CONFLICT (player)
                    DO UPDATE SET address = excluded.address, seen_at = excluded.seen_at";
        let rows = addresses
            .iter()
            .map(|&(player, address)| values![player, address, now]);
        self.run_many(text, rows.collect()).await
    }

    pub async fn last_address(
        &mut self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Option<LastAddress>> {
        let text = "SELECT address, seen_at FROM last_addresses WHERE player = ? AND seen_at > ?";
        self.one(text, values![player, now - ADDRESS_KEPT_FOR])
            .await
    }

    /// Lists the players who last came from this address, latest first.
    pub async fn players_last_at(
        &mut self,
        address: IpAddr,
        now: Timestamp,
    ) -> Result<Vec<PlayerId>> {
        let text = "SELECT player FROM last_addresses WHERE address = ? AND seen_at > ?
                    ORDER BY seen_at DESC";
        self.all(text, values![address, now - ADDRESS_KEPT_FOR])
            .await
    }

    /// Deletes the addresses that have been kept for long enough. A row that a save has locked is
    /// skipped.
    pub async fn delete_old_addresses(&mut self, now: Timestamp) -> Result<()> {
        let text = format!(
            "DELETE FROM last_addresses WHERE player IN
                (SELECT player FROM last_addresses WHERE seen_at <= ? {})",
            self.for_update_unless_locked()
        );
        self.run(&text, values![now - ADDRESS_KEPT_FOR]).await
    }
}
