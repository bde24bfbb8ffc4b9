//! Where games get their seeds.

use rand::TryRng;
use sha2::{Digest, Sha256};

use crate::game::Seed;
use crate::model::time::Day;

pub(super) enum Seeds {
    Random {
        site_secret: Seed,
    },
    /// For tests that compare screens.
    Fixed(Seed),
}

impl Seeds {
    pub fn for_new_game(&self) -> Seed {
        match self {
            Seeds::Random { .. } => random_seed(),
            Seeds::Fixed(seed) => *seed,
        }
    }

    /// The same on every server of the site, and not to be guessed from the date.
    pub fn for_daily(&self, day: Day) -> Seed {
        let (Seeds::Random {
            site_secret: secret,
        }
        | Seeds::Fixed(secret)) = self;
        let hash = Sha256::new()
            .chain_update(secret.bytes())
            .chain_update(day.0.to_be_bytes());
        <[u8; 32]>::from(hash.finalize()).into()
    }
}

/// A seed from the operating system, or from a generator that it seeded if it fails now.
pub(crate) fn random_seed() -> Seed {
    let mut bytes = [0; 32];
    if rand::rngs::SysRng.try_fill_bytes(&mut bytes).is_err() {
        bytes = rand::random();
    }
    bytes.into()
}
