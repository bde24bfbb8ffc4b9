//! The line that offers a race, or says that the player is waiting for one. `x` answers it.

use crate::model::accounts::Name;
use crate::model::id::PlayerId;
use crate::model::limits::{Rate, RateLimiter};
use crate::model::time::{MINUTE, Millis, SECOND, Timestamp};
use crate::service::races::offers::{self, OfferStatus};
use crate::service::{ShownOffer, friends};
use crate::term::Key;
use crate::text::format::rating;
use crate::text::{Message, Text};
use crate::tui::context::Context;
use crate::tui::frame::{Frame, Priority};
use crate::tui::route::Route;
use crate::tui::screen::{Action, Question};
use crate::tui::theme::StyleRole;

const KEY: Key = Key::Char('x');
/// How many offers to anyone one terminal shows.
const OFFERS_SHOWN: Rate = Rate {
    count: 6,
    per: MINUTE,
};
const RETRY_INTERVAL: Millis = SECOND;

/// Which offers the screen that is shown can take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OfferAudience {
    Closed,
    Invitations,
    AnyOffer,
}

#[derive(Default)]
enum OfferLine {
    #[default]
    Nothing,
    Offered(ShownOffer),
    /// The player waits for this rival, or for anyone.
    Waiting(Option<Name>),
}

#[derive(Default)]
pub(super) struct RaceOffers {
    line: OfferLine,
    shown: RateLimiter,
    /// No offer to anyone is shown before this time.
    quiet_until: Timestamp,
    /// When the race may be opened again, if the last try failed.
    retry_at: Timestamp,
}

pub(super) fn ask(invited: Option<PlayerId>, cx: &Context) -> Action {
    let session = cx.session().clone();
    Action::run(async move {
        offers::ask(&session, invited).await?;
        Ok(Action::AwaitRival(invited))
    })
}

impl RaceOffers {
    pub fn start_waiting(&mut self, invited: Option<PlayerId>, cx: &Context) {
        let name = invited.map(|player| cx.viewer().name_of(player));
        self.line = OfferLine::Waiting(name);
        self.retry_at = Timestamp::default();
    }

    /// Ends the wait when a race opens. The offer has been closed by then.
    pub fn stop_waiting(&mut self) {
        self.line = OfferLine::Nothing;
    }

    pub fn input(&mut self, key: Key, cx: &Context) -> Option<Action> {
        match &self.line {
            _ if key.lowercase() != KEY => None,
            OfferLine::Nothing => None,
            OfferLine::Offered(shown) => Some(ask_to_accept(shown, cx)),
            // The wait goes on until the offer is seen to close, since it may just have been taken.
            OfferLine::Waiting(_) => Some(withdraw(cx).unless_brushed(cx, Message::AskStopWaiting)),
        }
    }

    /// Brings the line up to date, and returns the player's race once they have been paired.
    pub fn update(&mut self, audience: OfferAudience, cx: &mut Context) -> Option<Route> {
        let OfferLine::Waiting(invited) = &self.line else {
            if !cx.is_quiet() || self.has_line() {
                self.look_for_offer(audience, cx);
            }
            return None;
        };
        match offers::status(cx.session()) {
            OfferStatus::Paired(race) if self.retry_at <= cx.now() => {
                self.retry_at = cx.now() + RETRY_INTERVAL;
                return Some(Route::Race(race));
            }
            OfferStatus::Paired(_) | OfferStatus::Open => {}
            OfferStatus::Closed => {
                cx.inform(match invited {
                    Some(name) => Message::OfferUnanswered.with("name", name),
                    None => Message::OfferClosed.into(),
                });
                self.line = OfferLine::Nothing;
            }
        }
        None
    }

    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let is_waiting = matches!(self.line, OfferLine::Waiting(_));
        Some(self.retry_at).filter(|&at| is_waiting && now < at)
    }

    pub fn has_line(&self) -> bool {
        !matches!(self.line, OfferLine::Nothing)
    }

    /// Draws the line. It takes one row on any terminal, and so never covers the board.
    pub fn view(&self, frame: &mut Frame) {
        let (role, texts) = match &self.line {
            OfferLine::Nothing => return,
            OfferLine::Offered(shown) => (StyleRole::Good, texts_for(shown)),
            OfferLine::Waiting(invited) => (StyleRole::Plain, texts_for_waiting(invited.as_ref())),
        };
        frame.announce_fitting(Priority::Offer, role, texts);
    }

    fn look_for_offer(&mut self, audience: OfferAudience, cx: &mut Context) {
        let takes_any = audience == OfferAudience::AnyOffer && self.quiet_until <= cx.now();
        let found = match audience {
            OfferAudience::Closed => None,
            _ => offers::on_offer(cx.session(), takes_any),
        };
        let earlier = std::mem::take(&mut self.line);
        let Some(found) = found else { return };
        let is_new = !matches!(earlier, OfferLine::Offered(shown) if shown.offer == found.offer);
        if is_new
            && found.offer.invited.is_none()
            && let Err(allowed_at) = self.shown.take(OFFERS_SHOWN, cx.now())
        {
            self.quiet_until = allowed_at;
            return;
        }
        // A message waits for a key, and would hide the offer from a player who is idle.
        if is_new {
            cx.notices_mut().clear();
        }
        self.line = OfferLine::Offered(found);
    }
}

/// Asks whether to accept an offer. The key is beside those that move, so it does not accept at
/// once.
fn ask_to_accept(ShownOffer { offer, name }: &ShownOffer, cx: &Context) -> Action {
    let text = match offer.invited {
        Some(_) => Message::AskRaceUnrated,
        None => Message::AskRaceRated,
    };
    let question = Question::new(Message::AskRace.with("name", name), text);
    let question = question.with_inviter(offer.invited.map(|_| offer.asker));
    let (session, offer) = (cx.session().clone(), offer.clone());
    let accepting = async move {
        let race = offers::accept(&session, offer).await?;
        Ok(Action::Open(Route::Race(race)))
    };
    Action::run(accepting).if_confirmed(question)
}

pub(super) fn block(inviter: PlayerId, cx: &Context) -> Action {
    let session = cx.session().clone();
    Action::run(async move {
        friends::block(&session, inviter).await?;
        let name = session.viewer().name_of(inviter);
        Ok(Action::Report(Message::NowBlocking.with("name", &name)))
    })
}

fn withdraw(cx: &Context) -> Action {
    Action::call(
        cx,
        |session| async move { offers::withdraw(&session).await },
    )
}

/// Returns the ways to word an offer, longest first.
fn texts_for(ShownOffer { offer, name }: &ShownOffer) -> [Text; 3] {
    let long = match offer.invited {
        Some(_) => Message::OfferInvitation,
        None => Message::OfferToAnyone,
    };
    [
        long.with("name", name)
            .with("rating", rating(offer.strength)),
        Message::OfferShort.with("name", name),
        Message::OfferShortest.with("name", name),
    ]
}

fn texts_for_waiting(invited: Option<&Name>) -> [Text; 3] {
    let long = match invited {
        Some(name) => Message::OfferWaitingFor.with("name", name),
        None => Message::OfferLooking.into(),
    };
    [
        long,
        Message::OfferWaitingShort.into(),
        Message::OfferWaitingShortest.into(),
    ]
}
