//! What belongs to the site as a whole: its servers, its secret, who may play, its pinned
//! line, its hidden rooms and its schedules.

mod daily_backup;
pub(super) mod servers;

use super::schema::FIRST_WITH_ACCESS;
use super::value::values;
use super::{Result, Sql, StoreError};
use crate::game::Seed;
use crate::model::id::ServerId;
use crate::model::plain_text::safe_to_show;
use crate::model::races::Room;
use crate::model::site::{PinnedLine, SiteState, StoredSiteState};

/// What a start needs to know of a database before it changes anything.
#[derive(Default)]
pub(crate) struct SiteSummary {
    /// Whether the database has no tables yet.
    pub is_new: bool,
    pub has_players: bool,
    pub is_members_only: bool,
}

impl SiteSummary {
    pub(super) const NEW: SiteSummary = SiteSummary {
        is_new: true,
        has_players: false,
        is_members_only: false,
    };
}

impl Sql {
    /// Reads the summary of a database of any version, even an empty one.
    pub(super) async fn site_summary(&mut self, version: i64) -> Result<SiteSummary> {
        if version == 0 {
            return Ok(SiteSummary::NEW);
        }
        let any_player = self.one::<i64>("SELECT id FROM players LIMIT 1", values![]);
        Ok(SiteSummary {
            is_new: false,
            has_players: any_player.await?.is_some(),
            is_members_only: version >= FIRST_WITH_ACCESS && self.is_members_only().await?,
        })
    }

    pub async fn is_members_only(&mut self) -> Result<bool> {
        let stored = self.one("SELECT members_only FROM site", values![]);
        stored.await?.ok_or(StoreError::Damaged("site"))
    }

    pub async fn set_members_only(&mut self, is_members_only: bool) -> Result<()> {
        self.run("UPDATE site SET members_only = ?", values![is_members_only])
            .await
    }

    /// Returns how much room the database takes, with its indexes.
    pub async fn database_bytes(&mut self) -> Result<u64> {
        let text = if self.is_postgres() {
            "SELECT pg_database_size(current_database())"
        } else {
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        };
        Ok(self.one(text, values![]).await?.unwrap_or(0))
    }

    /// Returns a new number for a starting server, and the site's secret.
    pub async fn register_server(&mut self) -> Result<(ServerId, Seed)> {
        let text = "UPDATE site SET servers = servers + 1 RETURNING servers, secret";
        let registered = self.one(text, values![]).await?;
        registered.ok_or(StoreError::Damaged("site"))
    }

    pub async fn site_state(&mut self) -> Result<StoredSiteState> {
        let rooms: Vec<String> = self.all("SELECT room FROM hidden_rooms", values![]).await?;
        let state = SiteState {
            hidden_rooms: rooms.iter().flat_map(|name| name.parse()).collect(),
            schedules: self.schedules().await?,
        };
        Ok(StoredSiteState {
            state,
            is_members_only: self.is_members_only().await?,
            pinned: self.pinned_line().await?,
        })
    }

    async fn pinned_line(&mut self) -> Result<PinnedLine> {
        let text = "SELECT line, made_at, ends_at FROM pinned";
        let found = self.rows(text, values![], |row| {
            Ok(PinnedLine {
                text: safe_to_show(&row.get::<String>()?).into(),
                made_at: row.get()?,
                until: row.get()?,
            })
        });
        Ok(found.await?.pop().unwrap_or_default())
    }

    /// Stores the pinned line, unless the stored one was made later.
    pub async fn pin(&mut self, line: &PinnedLine) -> Result<()> {
        let text = "INSERT INTO pinned (id, line, made_at, ends_at) VALUES (1, ?, ?, ?)
                    ON CONFLICT (id) DO UPDATE
                    SET line = excluded.line, made_at = excluded.made_at, ends_at = excluded.ends_at
                    WHERE excluded.made_at >= pinned.made_at";

        self.run(text, values![&*line.text, line.made_at, line.until])
            .await
    }

    /// Hides or shows a room. Returns false if it was so already.
    pub async fn set_room_hidden(&mut self, room: &Room, is_hidden: bool) -> Result<bool> {
        let text = if is_hidden {
            "INSERT INTO hidden_rooms (room) VALUES (?) ON CONFLICT DO NOTHING"
        } else {
            "DELETE FROM hidden_rooms WHERE room = ?"
        };
        Ok(self.change(text, values![room.to_string()]).await? > 0)
    }
}
