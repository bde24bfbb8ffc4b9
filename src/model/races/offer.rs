//! A player's request for a race of two, and whom it suits.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rating::{PER_POINT, Strength};
use crate::model::id::{PlayerId, ServerId, SessionId};
use crate::model::time::{Millis, SECOND, Timestamp};

/// How many players one may block.
pub(crate) const MAX_BLOCKS: usize = 200;
/// After this long without a rival, a house bot is chosen. That leaves time to have it there within
/// 10 s.
const WAIT_FOR_ANYONE: Millis = 9300;
const WAIT_FOR_INVITED: Millis = 30 * SECOND;
/// Two ratings this far apart are paired at once. Each second of waiting widens the gap by as much.
const GAP_STEP: i64 = 150 * PER_POINT;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub asker: PlayerId,
    /// The player who is invited, or `None` for a quick match, which anyone may accept.
    pub invited: Option<PlayerId>,
    pub strength: Strength,
    /// The server on which the asker waits. The offer ends with their session.
    pub server: ServerId,
    pub session: SessionId,
    pub made_at: Timestamp,
    /// Those whom the asker blocks, and those who block the asker.
    pub avoids: Arc<[PlayerId]>,
}

impl Offer {
    pub fn ends_at(&self) -> Timestamp {
        match self.invited {
            Some(_) => self.made_at + WAIT_FOR_INVITED,
            None => self.made_at + WAIT_FOR_ANYONE,
        }
    }

    pub fn may_be_accepted_by(&self, player: PlayerId) -> bool {
        let is_for_them = self.invited.is_none_or(|invited| invited == player);
        is_for_them && self.asker != player && !self.avoids.contains(&player)
    }

    pub fn gap_to(&self, other: &Offer) -> u64 {
        self.strength.value.abs_diff(other.strength.value)
    }

    /// Whether two offers should be paired without either asker accepting.
    pub fn suits(&self, other: &Offer, now: Timestamp) -> bool {
        if !self.may_be_accepted_by(other.asker) || !other.may_be_accepted_by(self.asker) {
            return false;
        }
        match (self.invited, other.invited) {
            (None, None) => {
                let longest_wait = (now - self.made_at.min(other.made_at)).max(0);
                let widest_gap = GAP_STEP.saturating_mul(SECOND + longest_wait) / SECOND;
                self.gap_to(other) <= widest_gap.unsigned_abs()
            }
            (Some(_), Some(_)) => true,
            (Some(_), None) | (None, Some(_)) => false,
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn offer(asker: i64, rating: i64, invited: Option<i64>) -> Offer {
        Offer {
            asker: PlayerId(asker),
            invited: invited.map(PlayerId),
            strength: Strength {
                value: rating * PER_POINT,
                deviation: PER_POINT,
            },
            server: ServerId(1),
            session: SessionId(asker as u64),
            made_at: Timestamp(0),
            avoids: Arc::default(),
        }
    }

    #[test]
    fn the_gap_widens_with_the_longer_wait() {
        let first = offer(1, 1500, None);
        assert!(first.suits(&offer(2, 1650, None), Timestamp(0)));
        assert!(!first.suits(&first, Timestamp(0)));
        let stronger = Offer {
            made_at: Timestamp(2900),
            ..offer(2, 2100, None)
        };
        assert!(!stronger.suits(&first, Timestamp(2999)));
        assert!(stronger.suits(&first, Timestamp(3000)));
    }

    #[test]
    fn an_invitation_suits_only_its_answer() {
        let invitation = offer(1, 1500, Some(2));
        assert!(invitation.suits(&offer(2, 3000, Some(1)), Timestamp(0)));
        for other in [
            offer(2, 1500, None),
            offer(2, 1500, Some(3)),
            offer(3, 1500, Some(1)),
        ] {
            assert!(!invitation.suits(&other, Timestamp(0)));
        }
    }
}
