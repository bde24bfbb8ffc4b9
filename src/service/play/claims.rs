//! Getting a player's stored game for this server, from another server if one has it open.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use crate::cluster::{self, Claim, ClaimOutcome, PeerRequest};
use crate::model::play::{GameOrigin, GameRecord};
use crate::service::batch::{Batched, until_clash};
use crate::service::{RequestError, Result, Services};
use crate::store::StoreError;

/// The database is asked this often, since the owner may let go without a reply, as when it shuts down.
const POLL_EVERY: Duration = Duration::from_millis(250);
/// How many other servers may be asked in turn.
const MAX_ASKED: usize = 3;

/// Claims the player's stored game in the slot of `new`, or else returns `new` itself.
pub(super) async fn claim(
    services: &Services,
    new: GameRecord,
) -> Result<(GameRecord, GameOrigin)> {
    let claims = &services.batchers.claims;
    // A runner is in their race already, so a refusal would cost them that race.
    if new.kind.race().is_none() {
        claims.check_room()?;
    }
    let release = PeerRequest::Release {
        player: new.player,
        slot: new.slot(),
    };
    let mut claim = Claim {
        new,
        asked: Vec::new(),
    };
    loop {
        let owner = match claims.insist(claim.clone()).await? {
            ClaimOutcome::Claimed(game, origin) => return Ok((*game, origin)),
            ClaimOutcome::HeldBy(owner) if claim.asked.len() < MAX_ASKED => owner,
            ClaimOutcome::HeldBy(_) | ClaimOutcome::Contested => {
                return Err(RequestError::Contested);
            }
        };
        let mut asking = pin!(services.cluster.ask(vec![owner], release.clone()));
        while timeout(POLL_EVERY, &mut asking).await.is_err() {
            if let ClaimOutcome::Claimed(game, origin) = claims.insist(claim.clone()).await? {
                return Ok((*game, origin));
            }
        }
        claim.asked.push(owner);
    }
}

impl Batched for Claim {
    type Answer = ClaimOutcome;
    const TAKES_LOCKS: bool = true;

    async fn serve(
        services: &Arc<Services>,
        batch: &[Claim],
    ) -> Result<Vec<ClaimOutcome>, StoreError> {
        let batch = until_clash(batch, |claim| [claim.new.player]);
        cluster::claim_games(&services.cluster, services.as_ref(), batch).await
    }
}
