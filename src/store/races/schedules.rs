//! The schedules of rooms.

use std::collections::BTreeMap;

use crate::model::calendar::Zone;
use crate::model::id::ScheduleId;
use crate::model::races::{EventPlan, Repeat, Room, Schedule, StartedRound};
use crate::store::value::{Row, rows_of, values};
use crate::store::{Result, Sql, StoreError};

const COLUMNS: &str = "id, room, first_at, every_days, rounds, format, time_zone, added_at";

rows_of! { StartedRound { evening, number, ends_at } }

fn read_schedule(row: &mut Row) -> Result<Schedule> {
    Ok(Schedule {
        id: row.get()?,
        plan: EventPlan {
            room: row.get()?,
            first_at: row.get()?,
            every: Repeat::from_repr(row.get()?),
            rounds: row.get()?,
            format: row.get()?,
        },
        zone: Zone::named(&row.get::<String>()?).map_err(|_| StoreError::Damaged("time zone"))?,
        added_at: row.get()?,
        last_round: Some(row.get::<StartedRound>()?).filter(|last| last.number > 0),
    })
}

impl Sql {
    /// Reads every schedule. One that cannot be read is left out, so that the site still starts.
    pub async fn schedules(&mut self) -> Result<BTreeMap<Room, Schedule>> {
        let text = format!("SELECT {COLUMNS}, evening, round_number, round_ends_at FROM schedules");
        let found = self.rows(&text, values![], |row| {
            let read = read_schedule(row);
            Ok(read
                .inspect_err(|error| tracing::error!(%error, "skipping an event"))
                .ok())
        });
        let schedules = found.await?.into_iter().flatten();
        Ok(schedules.map(|it| (it.plan.room.clone(), it)).collect())
    }

    /// Stores a schedule that has had no round yet. Its room must have no other.
    pub async fn add_schedule(&mut self, schedule: &Schedule) -> Result<()> {
        let Schedule { plan, zone, .. } = schedule;
        let row = values![
            schedule.id,
            plan.room.clone(),
            plan.first_at,
            plan.every.map(|repeat| repeat as i64),
            plan.rounds,
            plan.format,
            zone.name(),
            schedule.added_at,
        ];
        self.run_many(
            &format!("INSERT INTO schedules ({COLUMNS}) {{rows}}"),
            vec![row],
        )
        .await
    }

    pub async fn delete_schedules(&mut self, rooms: &[Room]) -> Result<()> {
        self.run("DELETE FROM schedules WHERE room = ANY(?)", values![rooms])
            .await
    }

    /// Moves a schedule on to a later round, or to an earlier end of the same round. Returns false if
    /// that changes nothing.
    pub async fn note_round(&mut self, schedule: ScheduleId, round: StartedRound) -> Result<bool> {
        let text = "UPDATE schedules SET evening = ?, round_number = ?, round_ends_at = ?
                    WHERE id = ? AND (evening, round_number, ?) < (?, ?, round_ends_at)";
        let StartedRound {
            evening,
            number,
            ends_at,
        } = round;
        let values = values![evening, number, ends_at, schedule, ends_at, evening, number];
        Ok(self.change(text, values).await? > 0)
    }
}
