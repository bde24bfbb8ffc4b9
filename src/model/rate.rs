//! Rate limits that allow a period's worth at once, and then a steady flow.

use std::collections::HashMap;
use std::hash::Hash;

use super::time::{Millis, Timestamp};

/// More addresses than this in one period are a flood, and new ones are refused.
const MAX_TRACKED: usize = 200_000;
const MICROS: i64 = 1000;

/// So many in a period. A count of 0 is no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub count: u32,
    pub per: Millis,
}

impl Rate {
    /// How long one use takes to come back. The count must not be 0.
    fn micros_each(self) -> i64 {
        self.per * MICROS / i64::from(self.count)
    }
}

/// One client's allowance, kept as the time at which it would be full again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RateLimiter {
    full_at_micros: i64,
}

impl RateLimiter {
    /// Takes one, or says when one can be taken.
    pub fn take(&mut self, rate: Rate, now: Timestamp) -> Result<(), Timestamp> {
        if rate.count == 0 {
            return Ok(());
        }
        let now_micros = now.0 * MICROS;
        let period = rate.per * MICROS;
        self.full_at_micros = self.full_at_micros.max(now_micros);
        let after_taking = self.full_at_micros + rate.micros_each();
        let too_early_by = after_taking - period - now_micros;
        if too_early_by > 0 {
            return Err(now + (too_early_by + MICROS - 1) / MICROS);
        }
        self.full_at_micros = after_taking;
        Ok(())
    }
}

/// An allowance for each of many clients.
pub(crate) struct RateLimiters<K>(HashMap<K, RateLimiter>);

impl<K> Default for RateLimiters<K> {
    fn default() -> Self {
        RateLimiters(HashMap::new())
    }
}

impl<K: Hash + Eq> RateLimiters<K> {
    pub fn take(&mut self, client: K, rate: Rate, now: Timestamp) -> Result<(), Timestamp> {
        if rate.count == 0 {
            return Ok(());
        }
        if self.0.len() >= MAX_TRACKED && !self.0.contains_key(&client) {
            return Err(now + rate.per);
        }
        self.0.entry(client).or_default().take(rate, now)
    }

    /// Undoes one [`RateLimiters::take`].
    pub fn give_back(&mut self, client: &K, rate: Rate) {
        if let Some(allowance) = self.0.get_mut(client).filter(|_| rate.count > 0) {
            allowance.full_at_micros -= rate.micros_each();
        }
    }

    /// Forgets clients whose allowance is full again.
    pub fn drop_expired(&mut self, now: Timestamp) {
        self.0
            .retain(|_, allowance| allowance.full_at_micros > now.0 * MICROS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_the_rest_waits_its_turn() {
        let rate = Rate {
            count: 100,
            per: 1000,
        };
        let now = Timestamp(5000);
        let mut allowance = RateLimiter::default();
        assert_eq!(
            (0..150)
                .filter(|_| allowance.take(rate, now).is_ok())
                .count(),
            100
        );
        assert_eq!(allowance.take(rate, now + 9), Err(now + 10));
        assert_eq!(allowance.take(rate, now + 10), Ok(()));
        assert_eq!(allowance.take(rate, now + 10), Err(now + 20));
    }
}
