//! Who follows whom.

use super::value::{Value, values};
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::news::{Friendship, MAX_FRIENDS};

fn write_friendship(friendship: &Friendship) -> Vec<Value> {
    let modes: Vec<_> = friendship.ahead_in.iter().map(|mode| mode.name()).collect();
    values![friendship.player, friendship.friend, modes.join(" ")]
}

impl Sql {
    pub async fn friendships_of(&mut self, players: &[PlayerId]) -> Result<Vec<Friendship>> {
        let text = "SELECT player, friend, ahead_in FROM follows WHERE player = ANY(?)";
        self.rows(text, values![players], |row| {
            Ok(Friendship {
                player: row.get()?,
                friend: row.get()?,
                ahead_in: row
                    .get::<String>()?
                    .split(' ')
                    .flat_map(str::parse)
                    .collect(),
            })
        })
        .await
    }

    pub async fn friends_of(&mut self, player: PlayerId) -> Result<Vec<PlayerId>> {
        self.column(
            "SELECT friend FROM follows WHERE player = ?",
            values![player],
        )
        .await
    }

    pub async fn follow(&mut self, friendship: &Friendship) -> Result<()> {
        let text = "INSERT INTO follows (player, friend, ahead_in) VALUES (?, ?, ?)
                    ON CONFLICT DO NOTHING";
        self.run(text, write_friendship(friendship)).await
    }

    pub async fn unfollow(&mut self, player: PlayerId, friend: PlayerId) -> Result<()> {
        let text = "DELETE FROM follows WHERE player = ? AND friend = ?";
        self.run(text, values![player, friend]).await
    }

    /// Writes `ahead_in`, for those of the friendships that still exist.
    pub async fn update_friendships(&mut self, friendships: &[Friendship]) -> Result<()> {
        let text = "UPDATE follows SET ahead_in = v.column3 FROM ({rows}) AS v
                    WHERE player = v.column1 AND friend = v.column2";
        let rows = friendships.iter().map(write_friendship).collect();
        self.run_many(text, rows).await.map(drop)
    }

    /// The host gets the joiner's followers, and as many of their friends as there is room for.
    pub(super) async fn merge_follows(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let text = "INSERT INTO follows (player, friend, ahead_in)
                    SELECT player, ?, ahead_in FROM follows WHERE friend = ? AND player <> ?
                    ON CONFLICT DO NOTHING";
        self.run(text, values![host, joiner, host]).await?;
        let room = MAX_FRIENDS.saturating_sub(self.friends_of(host).await?.len());
        let text = "INSERT INTO follows (player, friend, ahead_in)
                    SELECT ?, friend, ahead_in FROM follows WHERE player = ? AND friend <> ?
                    AND friend NOT IN (SELECT friend FROM follows WHERE player = ?) LIMIT ?";
        self.run(text, values![host, joiner, host, host, room])
            .await
    }
}
