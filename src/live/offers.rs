//! The offers of a race that are open on any server, and who is shown each on this one.

use std::collections::BTreeSet;

use crate::model::id::{IdMap, PlayerId, SessionId};
use crate::model::offer::Offer;
use crate::model::time::Timestamp;

const FIRST: PlayerId = PlayerId(i64::MIN);
const LAST: PlayerId = PlayerId(i64::MAX);

/// An offer, and the sessions of this server that have been shown it.
pub(crate) struct PostedOffer {
    pub offer: Offer,
    pub audience: Vec<SessionId>,
}

/// - A player has at most one offer.
/// - Each offer is in either `to_anyone` or `invitations`.
/// - `to_anyone` stays short, since two offers of about the same rating are paired at once.
#[derive(Default)]
pub(crate) struct Offers {
    by_asker: IdMap<PlayerId, PostedOffer>,
    /// The askers, oldest first.
    to_anyone: Vec<PlayerId>,
    /// The invited, each with an asker.
    invitations: BTreeSet<(PlayerId, PlayerId)>,
}

impl Offers {
    pub fn count(&self) -> usize {
        self.by_asker.len()
    }

    pub fn of(&self, asker: PlayerId) -> Option<Offer> {
        Some(self.by_asker.get(&asker)?.offer.clone())
    }

    pub fn askers(&self) -> Vec<PlayerId> {
        self.by_asker.keys().copied().collect()
    }

    /// The asker must have no other offer.
    pub fn add(&mut self, offer: Offer) {
        match offer.invited {
            Some(invited) => drop(self.invitations.insert((invited, offer.asker))),
            None => self.to_anyone.push(offer.asker),
        }
        let audience = Vec::new();
        self.by_asker
            .insert(offer.asker, PostedOffer { offer, audience });
    }

    pub fn remove(&mut self, asker: PlayerId) -> Option<PostedOffer> {
        let posted = self.by_asker.remove(&asker)?;
        match posted.offer.invited {
            Some(invited) => drop(self.invitations.remove(&(invited, asker))),
            None => self.to_anyone.retain(|&other| other != asker),
        }
        Some(posted)
    }

    /// The offers that suit this one, nearest in rating first.
    pub fn suiting(&self, offer: &Offer, now: Timestamp) -> Vec<Offer> {
        let askers = offer.invited.iter().chain(&self.to_anyone);
        let others = askers.filter_map(|&asker| self.of(asker));
        let mut suiting: Vec<_> = others.filter(|other| offer.suits(other, now)).collect();
        suiting.sort_by_key(|other| offer.gap_to(other));
        suiting
    }

    /// The oldest invitation to this player.
    pub fn invitation_to(&self, player: PlayerId) -> Option<Offer> {
        let askers = self.invitations.range((player, FIRST)..=(player, LAST));
        let offers = askers.filter_map(|&(_, asker)| self.of(asker));
        let offers = offers.filter(|offer| offer.may_be_accepted_by(player));
        offers.min_by_key(|offer| offer.made_at)
    }

    /// The oldest offer to anyone that the session is being shown, or whose audience has room.
    pub fn show(
        &mut self,
        session: SessionId,
        player: PlayerId,
        max_audience: usize,
    ) -> Option<Offer> {
        for asker in &self.to_anyone {
            let posted = self.by_asker.get_mut(asker)?;
            if !posted.offer.may_be_accepted_by(player) {
                continue;
            }
            if posted.audience.contains(&session) {
                return Some(posted.offer.clone());
            }
            if posted.audience.len() < max_audience {
                posted.audience.push(session);
                return Some(posted.offer.clone());
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::offer::tests::offer;

    #[test]
    fn an_offer_is_shown_to_a_few_and_never_to_its_asker() {
        let mut offers = Offers::default();
        offers.add(offer(1, 1500, None));
        let mut is_shown = |id: i64| offers.show(SessionId(id as u64), PlayerId(id), 2).is_some();
        assert_eq!(
            [1, 2, 3, 4, 2].map(&mut is_shown),
            [false, true, true, false, true]
        );
        let posted = offers.remove(PlayerId(1)).unwrap();
        assert_eq!(posted.audience, [SessionId(2), SessionId(3)]);
        assert!(offers.to_anyone.is_empty());
    }

    #[test]
    fn the_nearest_rating_suits_best_and_an_invitation_reaches_only_the_invited() {
        let mut offers = Offers::default();
        for other in [
            offer(1, 1380, None),
            offer(2, 1600, None),
            offer(3, 1500, Some(4)),
        ] {
            offers.add(other);
        }
        let suiting = offers.suiting(&offer(4, 1500, None), Timestamp(0));
        assert_eq!(suiting, [offer(2, 1600, None), offer(1, 1380, None)]);
        assert_eq!(offers.invitation_to(PlayerId(4)), offers.of(PlayerId(3)));
        assert_eq!(offers.invitation_to(PlayerId(2)), None);
        offers.remove(PlayerId(3));
        assert!(offers.invitations.is_empty());
    }
}
