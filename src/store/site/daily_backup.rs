//! When the site's last daily backup was made, and when the next is due.

use crate::model::site::DailyBackup;
use crate::model::time::Timestamp;
use crate::store::value::values;
use crate::store::{Result, Sql};

impl Sql {
    /// Returns `None` until a server has first tried to write one.
    pub async fn daily_backup(&mut self) -> Result<Option<DailyBackup>> {
        let text = "SELECT tag, due_at, good_at, error FROM daily_backup";
        let found = self.rows(text, values![], |row| {
            Ok(DailyBackup {
                tag: row.get()?,
                due_at: row.get()?,
                good_at: Some(row.get()?).filter(|&at| at != Timestamp(0)),
                error: Some(row.get::<String>()?).filter(|error| !error.is_empty()),
            })
        });
        Ok(found.await?.pop())
    }

    /// Stores `new` if the stored one is still due at `due_at`. Returns false if another server has
    /// changed it since.
    pub async fn put_daily_backup(&mut self, new: &DailyBackup, due_at: Timestamp) -> Result<bool> {
        let text =
            "INSERT INTO daily_backup (id, tag, due_at, good_at, error) VALUES (1, ?, ?, ?, ?)
                    ON CONFLICT (id) DO UPDATE
                    SET due_at = excluded.due_at, good_at = excluded.good_at, error = excluded.error
                    WHERE daily_backup.due_at = ?";
        let good_at = new.good_at.unwrap_or_default();
        let error = new.error.as_deref().unwrap_or_default();
        let row = values![&*new.tag, new.due_at, good_at, error, due_at];
        Ok(self.change(text, row).await? > 0)
    }
}
