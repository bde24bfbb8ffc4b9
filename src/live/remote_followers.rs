//! The topics that other servers follow, and the games that they must be sent.

use std::collections::hash_map::Entry;

use crate::model::id::{GameId, IdMap, IdSet, ServerId};
use crate::model::topic::Topic;

/// - `totals` is the sum of `by_server`, so a move looks up one entry for any number of servers.
/// - Neither holds a zero.
#[derive(Default)]
pub(crate) struct RemoteFollowers {
    by_server: IdMap<ServerId, IdMap<Topic, usize>>,
    totals: IdMap<Topic, usize>,
    to_send: IdSet<(Topic, GameId)>,
}

impl RemoteFollowers {
    /// How many people follow a topic on other servers.
    pub fn count(&self, topic: Topic) -> usize {
        self.totals.get(&topic).copied().unwrap_or(0)
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.totals.keys().copied().collect()
    }

    /// Notes a server's first follower of a topic.
    pub fn add(&mut self, server: ServerId, topic: Topic) {
        let topics = self.by_server.entry(server).or_default();
        if let Entry::Vacant(count) = topics.entry(topic) {
            count.insert(1);
            *self.totals.entry(topic).or_default() += 1;
        }
    }

    /// Replaces all that a server follows, and returns the topics whose counts have changed.
    pub fn replace(&mut self, server: ServerId, following: &[(Topic, usize)]) -> Vec<Topic> {
        let followed = following.iter().filter(|(_, people)| *people > 0);
        let new: IdMap<_, _> = followed.copied().collect();
        let mut old = self.by_server.remove(&server).unwrap_or_default();
        let mut changed = Vec::new();
        for (&topic, &people) in &new {
            let before = old.remove(&topic).unwrap_or(0);
            if before != people {
                self.change_total(topic, before, people);
                changed.push(topic);
            }
        }
        for (topic, before) in old {
            self.change_total(topic, before, 0);
            changed.push(topic);
        }
        if !new.is_empty() {
            self.by_server.insert(server, new);
        }
        changed
    }

    fn change_total(&mut self, topic: Topic, before: usize, after: usize) {
        match self
            .count(topic)
            .saturating_sub(before)
            .saturating_add(after)
        {
            0 => self.totals.remove(&topic),
            total => self.totals.insert(topic, total),
        };
    }

    pub fn mark_to_send(&mut self, topic: Topic, game: GameId) {
        self.to_send.insert((topic, game));
    }

    pub fn has_any_to_send(&self) -> bool {
        !self.to_send.is_empty()
    }

    pub fn take_to_send(&mut self) -> Vec<(Topic, GameId)> {
        self.to_send.drain().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::RaceId;

    const FIRST: Topic = Topic::Race(RaceId(1));
    const SECOND: Topic = Topic::Race(RaceId(2));

    #[test]
    fn counts_add_up_over_servers_and_go_with_them() {
        let mut followers = RemoteFollowers::default();
        followers.add(ServerId(2), FIRST);
        assert_eq!(followers.replace(ServerId(3), &[(FIRST, 2)]), [FIRST]);
        assert_eq!(followers.count(FIRST), 3);
        let both = [(FIRST, 1), (SECOND, 5)];
        assert_eq!(followers.replace(ServerId(2), &both), [SECOND]);
        followers.replace(ServerId(2), &[]);
        assert_eq!(followers.topics(), [FIRST]);
        assert_eq!(followers.count(FIRST), 2);
    }
}
