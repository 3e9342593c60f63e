//! The store behind every kind of lease: messages in order of arrival, each with its lease and its end of life.

use alloc::collections::VecDeque;
use core::ops::Range;

use crate::collections::{MinQueue, enqueue};
use crate::{BrokerId, MessageCopy, Time, WorkerId};

#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub copy: MessageCopy,
    pub sent_at: Time,
    pub expires_at: Time,
    pub state: State,
    pub receives: u32,
    /// Who received it last.
    pub holder: Option<WorkerId>,
    /// For a dead letter, the queue it came from.
    pub origin: Option<BrokerId>,
    /// Its key where order is kept, and the place of the next message with that key. In a share group, its partition.
    pub group: u32,
    pub next: Option<u32>,
    /// Whether the queue may yet repeat it, or let it be overtaken (SQS-20).
    pub may_repeat: bool,
    pub may_yield: bool,
    /// Hidden, but under nobody's lease: it waits out a back-off, or has been given back.
    pub resting: bool,
}

impl Stored {
    pub fn new(copy: MessageCopy, sent_at: Time, group: u32) -> Self {
        Self {
            copy,
            sent_at,
            expires_at: Time::NEVER,
            state: State::Visible,
            receives: 0,
            holder: None,
            origin: None,
            group,
            next: None,
            may_repeat: true,
            may_yield: true,
            resting: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Visible,
    HiddenUntil(Time),
    /// Acknowledged, and kept in case it must come back.
    Retained,
    Gone,
}

impl State {
    /// Whether the message has yet to be acknowledged.
    pub fn is_outstanding(self) -> bool {
        matches!(self, State::Visible | State::HiddenUntil(_))
    }
}

/// A message's place is its number in order of arrival.
#[derive(Default)]
pub(crate) struct MessageStore {
    messages: VecDeque<Stored>,
    first: u32,
    hidden: MinQueue,
    /// Messages mostly expire in order of arrival. These are the ones that expire before one ahead of them.
    short_lived: MinQueue,
    last_expiry: Time,
    /// The engine's timers to show and to expire. One that rings too soon does no harm, so they are rarely moved.
    timers: (Option<Time>, Option<Time>),
    /// Whether one of them would fire too late, or keep the run going for nothing.
    pub timers_are_stale: bool,
}

impl MessageStore {
    pub fn places(&self) -> Range<u32> {
        self.first..self.first + self.messages.len() as u32
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, message: Stored) -> u32 {
        let place = self.places().end;
        if message.expires_at < self.last_expiry {
            self.short_lived.push(message.expires_at.0, place);
        } else {
            self.last_expiry = message.expires_at;
        }
        self.timers_are_stale |= message.expires_at < self.timers.1.unwrap_or(Time::NEVER);
        enqueue(&mut self.messages, message);
        place
    }

    pub fn state(&self, place: u32) -> State {
        state_in(&self.messages, self.first, place)
    }

    /// A place that is revived holds another copy than before.
    pub fn is_visible_as(&self, place: u32, copy_id: u32) -> bool {
        self.state(place) == State::Visible && self.messages[(place - self.first) as usize].copy.id.0 == copy_id
    }

    /// A place can be looked at until it and all before it are gone.
    pub fn at(&mut self, place: u32) -> &mut Stored {
        &mut self.messages[(place - self.first) as usize]
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn hide(&mut self, place: u32, until: Time) {
        self.at(place).state = State::HiddenUntil(until);
        self.hidden.push(until.0, place);
        self.timers_are_stale |= self.timers.0.is_none_or(|timer| until < timer);
    }

    /// Takes a message out of circulation, for good unless it is `retained`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn settle(&mut self, place: u32, retained: bool) {
        self.at(place).state = if retained { State::Retained } else { State::Gone };
        while self.messages.front().is_some_and(|message| message.state == State::Gone) {
            self.messages.pop_front();
            self.first += 1;
        }
        self.timers_are_stale |= self.next_to_show().is_none();
    }

    /// The times for the engine's timers, of which the one to expire is given.
    pub fn plan_timers(&mut self, expiry: Option<Time>) -> (Option<Time>, Option<Time>) {
        (self.timers, self.timers_are_stale) = ((self.next_to_show().map(|(at, _)| at), expiry), false);
        self.timers
    }

    /// The hidden message that is the next to show, and when.
    #[cfg_attr(for_speed, inline(always))]
    pub fn next_to_show(&mut self) -> Option<(Time, u32)> {
        let stands = |until, place| state_in(&self.messages, self.first, place) == State::HiddenUntil(Time(until));
        self.hidden.first_valid(stands).map(|(until, place)| (Time(until), place))
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn next_to_expire(&mut self) -> Option<(Time, u32)> {
        let stands = |_, place| state_in(&self.messages, self.first, place) != State::Gone;
        let oldest = (self.messages.front()?.expires_at, self.first);
        let next = self.short_lived.first_valid(stands).map_or(oldest, |(at, place)| oldest.min((Time(at), place)));
        Some(next).filter(|(at, _)| *at != Time::NEVER)
    }
}

fn state_in(messages: &VecDeque<Stored>, first: u32, place: u32) -> State {
    messages.get(place.wrapping_sub(first) as usize).map_or(State::Gone, |message| message.state)
}
