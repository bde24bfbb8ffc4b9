//! The offers of a race that are open on any server, and who is shown each on this one.

use super::{Core, State};
use crate::model::accounts::Name;
use crate::model::id::{IdMap, Index, PlayerId, SessionId};
use crate::model::races::Offer;
use crate::model::time::{Millis, SECOND, Timestamp};

/// An offer, and the sessions of this server that have been shown it.
pub(super) struct PostedOffer {
    pub offer: Offer,
    pub audience: Vec<SessionId>,
}

/// The open offers.
///
/// A player has at most one offer, and each offer is in either `to_anyone` or `invitations`.
/// `to_anyone` stays short, since two offers of about the same rating are paired at once.
#[derive(Default)]
pub(super) struct Offers {
    by_asker: IdMap<PlayerId, PostedOffer>,
    /// The askers of the offers to anyone, oldest first.
    to_anyone: Vec<PlayerId>,
    /// Each invited player's askers.
    invitations: Index<PlayerId, PlayerId>,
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

    /// Adds an offer. Its asker must have no other.
    pub fn add(&mut self, offer: Offer) {
        match offer.invited {
            Some(invited) => self.invitations.insert(invited, offer.asker),
            None => self.to_anyone.push(offer.asker),
        }
        let audience = Vec::new();
        self.by_asker
            .insert(offer.asker, PostedOffer { offer, audience });
    }

    pub fn remove(&mut self, asker: PlayerId) -> Option<PostedOffer> {
        let posted = self.by_asker.remove(&asker)?;
        match posted.offer.invited {
            Some(invited) => self.invitations.remove(invited, asker),
            None => self.to_anyone.retain(|&other| other != asker),
        }
        Some(posted)
    }

    /// Lists the offers that suit this one, nearest in rating first.
    pub fn suiting(&self, offer: &Offer, now: Timestamp) -> Vec<Offer> {
        let askers = offer.invited.iter().chain(&self.to_anyone);
        let others = askers.filter_map(|&asker| self.of(asker));
        let mut suiting: Vec<_> = others.filter(|other| offer.suits(other, now)).collect();
        suiting.sort_by_key(|other| offer.gap_to(other));
        suiting
    }

    /// Returns the oldest invitation to this player.
    pub fn invitation_to(&self, player: PlayerId) -> Option<Offer> {
        let offers = self
            .invitations
            .get(player)
            .filter_map(|asker| self.of(asker));
        let offers = offers.filter(|offer| offer.may_be_accepted_by(player));
        offers.min_by_key(|offer| offer.made_at)
    }

    /// Returns the oldest offer to anyone that the session is being shown, or whose audience has
    /// room for it.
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

/// An offer to anyone is shown on this many of the site's boards.
const AUDIENCE: usize = 24;
/// An offer is shown on at least this many boards of each server, however many servers there are.
const MIN_AUDIENCE_HERE: usize = 3;
/// An offer that its server has not closed this long after its end is dropped from memory.
const OVERDUE_AFTER: Millis = 5 * SECOND;

/// Another player's offer, as a board shows it.
#[derive(Clone, Debug)]
pub(crate) struct ShownOffer {
    pub offer: Offer,
    pub name: Name,
}

impl Core {
    /// Lists the open offers of the whole site.
    pub fn offers(&self) -> Vec<Offer> {
        let offers = &self.lock().offers;
        offers
            .by_asker
            .values()
            .map(|posted| posted.offer.clone())
            .collect()
    }

    pub fn offer_count(&self) -> usize {
        self.lock().offers.count()
    }

    pub fn offer_of(&self, asker: PlayerId) -> Option<Offer> {
        self.lock().offers.of(asker)
    }

    /// Whether the asker is still there, and free to run the race.
    pub fn can_be_paired(&self, offer: &Offer, now: Timestamp) -> bool {
        self.lock().can_be_paired(offer, now)
    }

    /// Lists the open offers that can be paired with this one.
    pub fn rivals_for(&self, offer: &Offer, now: Timestamp) -> Vec<Offer> {
        let state = self.lock();
        let mut suiting = state.offers.suiting(offer, now);
        suiting.retain(|other| state.can_be_paired(other, now));
        suiting
    }

    /// Picks the offer that a session shows: an invitation to its player, or else an offer to anyone
    /// if the session `takes_any`.
    pub fn offer_to_show(
        &self,
        session: SessionId,
        player: PlayerId,
        takes_any: bool,
        now: Timestamp,
    ) -> Option<ShownOffer> {
        let mut state = self.lock();
        // The player may have left a race whose clock is still running.
        if state.offers.count() == 0
            || state.is_draining
            || state.races.run_by(player, now).is_some()
        {
            return None;
        }
        let mut offer = state.offers.invitation_to(player);
        if offer.is_none() && takes_any {
            let max_audience = state.audience_here();
            offer = state.offers.show(session, player, max_audience);
        }
        let offer = offer?;
        Some(ShownOffer {
            name: state.directory.visible(offer.asker)?.name,
            offer,
        })
    }

    /// Drops an offer from memory if its server has died, or has failed to close it in time.
    pub fn drop_offer_if_stale(&self, offer: &Offer, now: Timestamp) {
        let mut state = self.lock();
        let is_overdue = offer.ends_at() + OVERDUE_AFTER < now;
        let is_orphaned = offer.server != state.here && !state.peers.is_alive(offer.server);
        if (is_overdue || is_orphaned) && state.offers.of(offer.asker).as_ref() == Some(offer) {
            state.close_offer(offer.asker);
        }
    }
}

impl State {
    /// Adds a committed offer, and wakes some sessions that may want it.
    pub(super) fn post_offer(&mut self, offer: Offer) {
        let invited = offer.invited;
        self.close_offer(offer.asker);
        self.offers.add(offer);
        match invited {
            Some(invited) => self.sessions.wake_player(invited),
            // Some of those who are woken will not be on a board.
            None => self.sessions.wake_sample(2 * self.audience_here()),
        }
    }

    /// Closes a player's offer, and tells its asker and those who are shown it.
    pub(super) fn close_offer(&mut self, asker: PlayerId) {
        let Some(PostedOffer { offer, audience }) = self.offers.remove(asker) else {
            return;
        };
        for session in audience {
            self.sessions.wake(session);
        }
        for player in offer.invited.into_iter().chain([asker]) {
            self.sessions.wake_player(player);
        }
    }

    /// Closes the offers that a server cannot be sure of after it has missed events, which are all that
    /// is stored of offers. Its own are still open, unless their askers are in races.
    pub(super) fn close_doubtful_offers(&mut self, now: Timestamp) {
        for asker in self.offers.askers() {
            let is_ours = self
                .offers
                .of(asker)
                .is_some_and(|offer| offer.server == self.here);
            if !is_ours || self.races.run_by(asker, now).is_some() {
                self.close_offer(asker);
            }
        }
    }

    fn can_be_paired(&self, offer: &Offer, now: Timestamp) -> bool {
        // A server that started after the offer was made has not closed it on letting its asker into a race.
        let mut entered = self.races.entered_by(offer.asker);
        if entered.any(|race| race.is_gathering() || race.is_run_by(offer.asker, now)) {
            false
        } else if offer.server == self.here {
            self.sessions.is_playing(offer.session) && !self.is_draining
        } else {
            self.peers.is_alive(offer.server)
        }
    }

    fn audience_here(&self) -> usize {
        MIN_AUDIENCE_HERE.max(AUDIENCE / (1 + self.peers.count()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::races::offer::tests::offer;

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
        assert_eq!(offers.invitations.ids().count(), 0);
    }
}
