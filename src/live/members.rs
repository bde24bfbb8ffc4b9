//! The keys and passes that admins have admitted or revoked.

use std::collections::HashMap;

use crate::model::credential::Credential;
use crate::model::membership::Membership;

/// A copy of the stored ones, so that a member gets in while the database is away.
#[derive(Default)]
pub(crate) struct Members(HashMap<Credential, Membership>);

impl Members {
    pub fn get(&self, credential: &Credential) -> Option<&Membership> {
        self.0.get(credential)
    }

    pub fn set(&mut self, credential: Credential, membership: Option<Membership>) {
        match membership {
            Some(membership) => self.0.insert(credential, membership),
            None => self.0.remove(&credential),
        };
    }
}
