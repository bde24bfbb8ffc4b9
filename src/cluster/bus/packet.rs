//! Cutting a message into packets that a transport can carry, and joining them again.
//!
//! A packet is a line of text: `SENDER SERIAL INDEX COUNT TEXT`. The serial numbers the sender's
//! messages, and the index counts a message's packets from 0.

use crate::model::id::{IdMap, ServerId};

/// Room for a subject, and the four numbers before the text.
const MAX_HEADER_BYTES: usize = 160;
const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// Past this many, some are from servers that died in mid-message.
const MAX_UNFINISHED: usize = 1024;

pub(super) fn split(sender: ServerId, serial: u64, text: &str, max_bytes: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let part;
        (part, rest) = rest.split_at(rest.floor_char_boundary(max_bytes - MAX_HEADER_BYTES));
        parts.push(part);
    }
    let count = parts.len();
    let packet = |(index, part)| format!("{} {serial} {index} {count} {part}", sender.0);
    parts.into_iter().enumerate().map(packet).collect()
}

#[derive(Default)]
struct Unfinished {
    packets: usize,
    text: String,
}

/// The messages whose packets are still arriving, by sender and serial.
#[derive(Default)]
pub(super) struct Joiner(IdMap<(ServerId, u64), Unfinished>);

impl Joiner {
    /// Gives the sender and the text if this packet ends a message of which none was lost.
    pub fn add(&mut self, packet: &str) -> Option<(ServerId, String)> {
        let mut fields = packet.splitn(5, ' ');
        let sender = ServerId(fields.next()?.parse().ok()?);
        let serial = fields.next()?.parse().ok()?;
        let index: usize = fields.next()?.parse().ok()?;
        let count: usize = fields.next()?.parse().ok()?;

        let mut message = self.0.remove(&(sender, serial)).unwrap_or_default();
        if message.packets != index || message.text.len() > MAX_MESSAGE_BYTES {
            return None;
        }
        message.packets += 1;
        message.text += fields.next()?;
        if message.packets == count {
            return Some((sender, message.text));
        }
        if self.0.len() >= MAX_UNFINISHED {
            self.0.clear();
        }
        self.0.insert((sender, serial), message);
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SENDER: ServerId = ServerId(3);

    #[test]
    fn a_message_arrives_whole_or_not_at_all() {
        let text = "数字 2048 ".repeat(100);
        let packets = split(SENDER, 9, &text, 200);
        assert!(packets.iter().all(|packet| packet.len() <= 200));
        for lost in 0..=packets.len() {
            let mut joiner = Joiner::default();
            let sent = packets.iter().enumerate();
            let arrived = sent.filter(|&(index, _)| index != lost);
            let joined: Vec<_> = arrived.flat_map(|(_, packet)| joiner.add(packet)).collect();
            let whole = (lost == packets.len()).then(|| (SENDER, text.clone()));
            assert_eq!(joined, Vec::from_iter(whole));
        }
    }
}
