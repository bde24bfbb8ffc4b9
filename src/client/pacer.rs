//! Keeps frames from piling up on a slow link.
//!
//! That a write has returned says nothing: the SSH window, the kernel and any proxy hold megabytes.
//! So the session sends a *probe* after every few frames. The client answers it once it has read
//! all that came before. An answer that takes longer than a bare round trip has waited in a queue.
//!
//! A late answer makes the link *slow*, which stops animation. If probes then go unanswered, frames
//! are held back, and the next one that is sent covers them all.

use std::collections::VecDeque;

use crate::model::time::{MINUTE, Millis, SECOND};

/// A probe is sent once this many bytes may be queued. That is about three moves, or one with
/// animation.
const BYTES_PER_PROBE: usize = 1500;
/// A link that has kept up is trusted to carry this much, which is 32 kbit/s. So unhurried play
/// needs few probes, each of which costs the server a third of what a move does. A link that falls
/// below that rate is found out within [`MAX_BYTES_PER_PROBE`].
const TRUSTED_BYTES_PER_MILLI: usize = 4;
/// A probe is sent after this many bytes, however slowly they were sent.
const MAX_BYTES_PER_PROBE: usize = 8000;
const PACKET_BYTES: usize = 1400;
/// An answer that takes this much longer than a round trip makes the link slow.
const SLOW_DELAY: Millis = 150;
/// The link is fast again once frames pass at this rate, which is 120 kbit/s.
const FAST_BYTES_PER_MILLI: usize = 15;
/// A longer delay counts as this long, so that one stall is soon forgotten.
const MAX_DELAY: Millis = 500;
/// Frames are held back while this many probes are unanswered.
const SLOW_WINDOW: usize = 2;
const FAST_WINDOW: usize = 32;
/// After this long with nothing sent, the link is taken to be empty.
const QUIET_TIME: Millis = SECOND;
/// A client that has not answered its first probe within this time is not paced until it does.
const FIRST_ANSWER_TIMEOUT: Millis = 3 * SECOND;
/// A client that presses keys for this long while its frames are held back is not reading.
const MAX_BLIND_TYPING: Millis = MINUTE;
/// After a longer gap between keys, the time of blind typing starts again, since the link may have
/// been down.
const MAX_TYPING_GAP: Millis = 10 * SECOND;

/// What a terminal's link can take just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkState {
    Fast,
    /// The link can take frames, but no animation.
    Slow,
    /// The link can take no frame until the client answers, or this much time has passed.
    Full(Option<Millis>),
}

struct Probe {
    sent_at: Millis,
    /// Whether the link was empty, so that the answer waited for no earlier frame.
    is_first: bool,
    /// How much of a frame had to arrive with the probe.
    frame_bytes: usize,
}

/// The quickest answer. Even that one came with some bytes, which took time on a slow link.
#[derive(Clone, Copy)]
struct RoundTrip {
    took: Millis,
    frame_bytes: usize,
}

/// The judge of one client's link. Its times are the server's uptime, and the client answers its
/// probes in order.
#[derive(Default)]
pub(super) struct Pacer {
    unanswered: VecDeque<Probe>,
    bytes_since_probe: usize,
    /// How many of those bytes a link at the trusted rate would not have carried yet.
    queued_bytes: usize,
    last_frame_at: Option<Millis>,
    /// This is `None` until the client has answered once.
    round_trip: Option<RoundTrip>,
    /// The recent averages of how much longer answers took than the quickest, and of how many more bytes
    /// came with them. A few bytes pass quickly on any link, so a delay means nothing without them.
    average_delay: Millis,
    average_frame_bytes: usize,
    is_slow: bool,
    /// How much of [`FAST_WINDOW`] a link that has been slow has yet to earn back. If it only seems fast, it
    /// then gets few frames before that shows.
    distrust: usize,
    is_full: bool,
    typing_blind_since: Option<Millis>,
    last_key_at: Millis,
}

impl Pacer {
    pub fn state(&mut self, now: Millis) -> LinkState {
        let state = match self.round_trip {
            Some(round_trip) => self.measured_state(round_trip.took, now),
            None => self.first_state(now),
        };
        self.is_full = matches!(state, LinkState::Full(_));
        state
    }

    fn measured_state(&mut self, round_trip: Millis, now: Millis) -> LinkState {
        let is_late = |probe: &Probe| now - probe.sent_at > round_trip + SLOW_DELAY;
        self.is_slow |= self.unanswered.front().is_some_and(is_late);
        match (self.is_slow, self.unanswered.len()) {
            (true, SLOW_WINDOW..) => LinkState::Full(None),
            (false, count) if count >= FAST_WINDOW - self.distrust => LinkState::Full(None),
            (true, _) => LinkState::Slow,
            (false, _) => LinkState::Fast,
        }
    }

    fn first_state(&self, now: Millis) -> LinkState {
        let first = self.unanswered.front();
        match first.map(|probe| probe.sent_at + FIRST_ANSWER_TIMEOUT) {
            Some(until) if now < until && self.unanswered.len() >= SLOW_WINDOW => {
                LinkState::Full(Some(until - now))
            }
            _ => LinkState::Fast,
        }
    }

    /// Returns true if a probe should go ahead of the next frame, to measure the round trip. A slow
    /// link is measured again, since it may only have become longer.
    pub fn probe_before_frame(&mut self, now: Millis) -> bool {
        let is_quiet = self.last_frame_at.is_none_or(|at| now - at >= QUIET_TIME);
        let needs_measuring = self.round_trip.is_none() || self.is_slow;
        let probes = is_quiet && needs_measuring && self.unanswered.is_empty();
        if probes {
            self.add_probe(now, true, 0);
        }
        probes
    }

    /// Counts a frame that has been sent, and returns true if a probe must follow it.
    pub fn probe_after_frame(&mut self, bytes: usize, now: Millis) -> bool {
        // A probe that goes ahead of a frame shares a packet with the start of it.
        if let Some(probe) = self
            .unanswered
            .back_mut()
            .filter(|probe| probe.frame_bytes == 0)
        {
            probe.frame_bytes = bytes.min(PACKET_BYTES);
        }
        let gap = self.last_frame_at.replace(now).map_or(0, |at| now - at);
        if self.has_kept_up() {
            let carried = (gap as usize).saturating_mul(TRUSTED_BYTES_PER_MILLI);
            self.queued_bytes = self.queued_bytes.saturating_sub(carried);
        }
        self.queued_bytes = self.queued_bytes.saturating_add(bytes);
        self.bytes_since_probe = self.bytes_since_probe.saturating_add(bytes);
        let is_due =
            self.queued_bytes >= BYTES_PER_PROBE || self.bytes_since_probe >= MAX_BYTES_PER_PROBE;
        let may_answer = self.round_trip.is_some() || self.unanswered.len() < SLOW_WINDOW;
        let probes = is_due && may_answer;
        if probes {
            self.add_probe(now, false, bytes);
        }
        probes
    }

    fn has_kept_up(&self) -> bool {
        !self.is_slow && self.unanswered.is_empty()
    }

    fn add_probe(&mut self, sent_at: Millis, is_first: bool, frame_bytes: usize) {
        self.queued_bytes = 0;
        self.bytes_since_probe = 0;
        self.unanswered.push_back(Probe {
            sent_at,
            is_first,
            frame_bytes,
        });
    }

    /// Records the answer to the oldest probe. Returns true if frames were being held back.
    pub fn take_answer(&mut self, now: Millis) -> bool {
        let Some(probe) = self.unanswered.pop_front() else {
            return false;
        };
        let took = now - probe.sent_at;
        let frame_bytes = probe.frame_bytes;
        let quickest = self.round_trip.filter(|_| !probe.is_first);
        if let Some(quickest) = quickest {
            let delay = (took - quickest.took).clamp(0, MAX_DELAY);
            self.note_delay(delay, frame_bytes.saturating_sub(quickest.frame_bytes));
        }
        self.round_trip = quickest
            .filter(|quickest| {
                quickest.took < took
                    || (quickest.took == took && quickest.frame_bytes < frame_bytes)
            })
            .or(Some(RoundTrip { took, frame_bytes }));
        self.typing_blind_since = None;
        self.is_full
    }

    fn note_delay(&mut self, delay: Millis, frame_bytes: usize) {
        self.average_frame_bytes = (3 * self.average_frame_bytes + frame_bytes) / 4;
        if delay > SLOW_DELAY {
            self.is_slow = true;
            self.average_delay = delay;
        } else {
            self.distrust = if self.is_slow {
                FAST_WINDOW - 2 * SLOW_WINDOW
            } else {
                self.distrust.saturating_sub(1)
            };
            self.average_delay = (3 * self.average_delay + delay) / 4;
            let fast_delay = self.average_frame_bytes / FAST_BYTES_PER_MILLI;
            self.is_slow &= self.average_delay >= fast_delay as Millis;
        }
    }

    /// Records a key, and returns true if the client has stopped reading though its link is up. A
    /// silent client may be in a tunnel, and is left to the keepalives.
    pub fn is_typing_blind(&mut self, now: Millis) -> bool {
        if now - self.last_key_at > MAX_TYPING_GAP {
            self.typing_blind_since = None;
        }
        self.last_key_at = now;
        self.is_full && now - *self.typing_blind_since.get_or_insert(now) >= MAX_BLIND_TYPING
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_FRAME: usize = 3000;
    /// Moves change few tiles or many.
    const MOVE_FRAMES: [usize; 7] = [900, 560, 100, 600, 850, 60, 700];
    /// The frames that follow a move's first when it is animated, and their gap.
    const ANIMATION: (Millis, usize, Millis) = (3, 250, 33);
    const PROBE_BYTES: usize = 60;

    /// What a minute of play comes to.
    #[derive(Debug, Default)]
    struct Played {
        /// From a key's press until the frame that shows it has arrived.
        worst_lag: Millis,
        last_animated_at: Option<Millis>,
        last_unanimated_at: Option<Millis>,
    }

    /// Five moves a second, over a link whose speed in kbit/s may change with time.
    fn play(round_trip: Millis, kbits: impl Fn(Millis) -> usize) -> Played {
        play_with_frames(1, round_trip, kbits)
    }

    /// Plays with frames that are this many times the usual size.
    fn play_with_frames(
        scale: usize,
        round_trip: Millis,
        kbits: impl Fn(Millis) -> usize,
    ) -> Played {
        let mut pacer = Pacer::default();
        let mut played = Played::default();
        let mut answers = VecDeque::new();
        let mut free_at = 0;
        let mut unshown_key = None;
        let mut animated_from = None;
        for now in 0..MINUTE {
            while answers.pop_front_if(|at| *at <= now).is_some() {
                pacer.take_answer(now);
            }
            let state = pacer.state(now);
            if now > round_trip && now % 200 == 0 {
                unshown_key.get_or_insert(now - round_trip / 2);
                animated_from = (state == LinkState::Fast).then_some(now);
                match animated_from {
                    Some(_) => played.last_animated_at = Some(now),
                    None => played.last_unanimated_at = Some(now),
                }
            }
            let (frames, frame_bytes, gap) = ANIMATION;
            let is_step = |from| (now - from) % gap == 0 && now - from <= frames * gap;
            let bytes = match state {
                LinkState::Full(_) => continue,
                _ if now == 0 => FIRST_FRAME,
                _ if unshown_key.is_some() => MOVE_FRAMES[now as usize / 200 % MOVE_FRAMES.len()],
                _ if animated_from.is_some_and(is_step) => frame_bytes,
                _ => continue,
            };
            let bytes = scale * bytes;
            let mut send = |bytes: usize| {
                free_at = free_at.max(now) + (8 * bytes / kbits(now)) as Millis;
                free_at
            };
            let mut first_packet = 0;
            if pacer.probe_before_frame(now) {
                first_packet = bytes.min(PACKET_BYTES);
                answers.push_back(send(PROBE_BYTES + first_packet) + round_trip);
            }
            let arrives_at = send(bytes - first_packet) + round_trip / 2;
            if let Some(pressed_at) = unshown_key.take() {
                played.worst_lag = played.worst_lag.max(arrives_at - pressed_at);
            }
            if pacer.probe_after_frame(bytes, now) {
                answers.push_back(send(PROBE_BYTES) + round_trip);
            }
        }
        played
    }

    #[test]
    fn a_slow_link_is_never_far_behind_whenever_it_becomes_slow() {
        for slow_from in (0..4000).step_by(130) {
            for (slow, max_lag) in [(16, 3000), (32, 1500), (48, 1500), (64, 1500)] {
                let played = play(300, |now| if now < slow_from { 10_000 } else { slow });
                assert!(played.worst_lag < max_lag, "{slow} {slow_from} {played:?}");
            }
        }
    }

    #[test]
    fn a_large_terminal_on_a_slow_link_is_never_taken_for_a_fast_one() {
        for scale in [2, 3] {
            let played = play_with_frames(scale, 300, |_| 64);
            assert!(played.last_animated_at < Some(SECOND), "{scale} {played:?}");
        }
    }

    #[test]
    fn unhurried_play_on_a_fast_link_takes_few_probes() {
        let probes_in_100_moves = |gap: Millis| {
            let mut pacer = Pacer::default();
            let probes = (0..100).filter(|turn| {
                let probes = pacer.probe_after_frame(500, turn * gap);
                pacer.take_answer(turn * gap + 1);
                probes
            });
            probes.count()
        };
        assert_eq!([0, 500].map(probes_in_100_moves), [33, 6]);
    }

    #[test]
    fn small_frames_do_not_make_a_slow_link_seem_fast() {
        let mut pacer = Pacer::default();
        assert!(pacer.probe_before_frame(0));
        pacer.take_answer(300);
        // At 32 kbit/s, a byte takes a quarter of a millisecond.
        let mut now = 300;
        for bytes in [FIRST_FRAME].into_iter().chain([40; 1000]) {
            if pacer.probe_after_frame(bytes, now) {
                now += 300 + bytes as Millis / 4;
                pacer.take_answer(now);
                assert_eq!(pacer.state(now), LinkState::Slow);
            }
        }
        assert!(play(300, |_| 32).last_animated_at < Some(SECOND));
    }

    #[test]
    fn a_fast_link_animates_however_long_it_is_and_so_does_one_that_recovers() {
        for round_trip in [0, 300, 900] {
            assert_eq!(play(round_trip, |_| 2000).last_unanimated_at, None);
        }
        let recovered = play(300, |now| if now < 20_000 { 32 } else { 2000 });
        assert!(matches!(recovered.last_unanimated_at, Some(20_000..25_000)));
    }

    #[test]
    fn a_minute_of_typing_without_reading_is_not_a_minute_in_a_tunnel() {
        let mut pacer = Pacer::default();
        pacer.probe_before_frame(0);
        pacer.take_answer(300);
        while pacer.state(SECOND) != LinkState::Full(None) {
            pacer.probe_after_frame(FIRST_FRAME, SECOND);
        }
        assert!(!pacer.is_typing_blind(SECOND));

        let mut keys = (5 * MINUTE..10 * MINUTE).step_by(SECOND as usize);
        assert_eq!(keys.find(|&at| pacer.is_typing_blind(at)), Some(6 * MINUTE));
    }

    #[test]
    fn a_client_that_never_answers_waits_once_and_is_not_asked_again() {
        let mut pacer = Pacer::default();
        assert!(pacer.probe_before_frame(0) && pacer.probe_after_frame(FIRST_FRAME, 0));
        assert_eq!(pacer.state(0), LinkState::Full(Some(FIRST_ANSWER_TIMEOUT)));
        assert_eq!(pacer.state(FIRST_ANSWER_TIMEOUT), LinkState::Fast);
        assert!(!pacer.probe_before_frame(MINUTE) && !pacer.probe_after_frame(FIRST_FRAME, MINUTE));
    }
}
