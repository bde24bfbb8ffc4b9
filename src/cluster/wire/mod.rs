//! Events and messages as servers exchange them: JSON lists, in types of their own.
//!
//! Releases share a site while it is upgraded. A reader skips fields and kinds that it does not
//! know, and items that name a mode or a reason that it does not know. So a later release may add
//! any of these, with a default for each new field, and may never rename or remove one.

mod events;
mod messages;
mod races;
#[cfg(test)]
mod tests;
mod values;

use serde::Serialize;

use self::events::WireEvent;
use self::messages::WireMessage;
use super::event::Event;
use super::message::BusMessage;

fn encode<T: Serialize>(items: impl Iterator<Item = T>) -> String {
    // These types have no map and no float, so this cannot fail.
    serde_json::to_string(&items.collect::<Vec<_>>()).unwrap_or_default()
}

pub(super) fn encode_events(events: &[Event]) -> String {
    encode(events.iter().map(WireEvent::from))
}

pub(super) fn decode_events(json: &str) -> serde_json::Result<Vec<Event>> {
    let events: Vec<WireEvent> = serde_json::from_str(json)?;
    Ok(events.into_iter().filter_map(WireEvent::read).collect())
}

pub(super) fn encode_messages(messages: &[BusMessage]) -> String {
    encode(messages.iter().map(WireMessage::from))
}

pub(super) fn decode_messages(json: &str) -> serde_json::Result<Vec<BusMessage>> {
    let messages: Vec<WireMessage> = serde_json::from_str(json)?;
    Ok(messages.into_iter().filter_map(WireMessage::read).collect())
}
