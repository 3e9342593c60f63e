//! Which of a job's workers holds the lease on each shard of a stream, and which shards are waiting for theirs.
//!
//! A *holder* is a worker's ordinal. A function has no leases: all its shards wait for holder 0, which stands for
//! whichever environment is free.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use crate::Time;
use crate::collections::get_or_grow;

#[derive(Default)]
pub(super) struct ShardLeases {
    /// For each shard.
    owners: Vec<Option<u16>>,
    is_waiting: Vec<bool>,
    /// For each holder, until when it keeps its leases. A living worker renews them for ever.
    held_until: Vec<Time>,
    /// For each holder, the shards that have a batch ready and wait for it to be free.
    waiting: Vec<VecDeque<u32>>,
    /// Holders that have become free since their shards were last looked at.
    freed: Vec<u16>,
    /// When the leases of a worker that is down next run out.
    pub next_expiry: Option<Time>,
}

impl ShardLeases {
    pub fn owner(&self, shard: u32) -> Option<u16> {
        self.owners[shard as usize]
    }

    /// Returns whether that is a change.
    pub fn set_owner(&mut self, shard: u32, owner: Option<u16>) -> bool {
        mem::replace(&mut self.owners[shard as usize], owner) != owner
    }

    pub fn shards_of(&self, holder: u16) -> impl Iterator<Item = u32> {
        (0..).zip(&self.owners).filter(move |(_, owner)| **owner == Some(holder)).map(|(shard, _)| shard)
    }

    /// The holder is up and has nothing to do. Returns whether it has only now come up.
    pub fn mark_free(&mut self, holder: u16) -> bool {
        self.freed.push(holder);
        mem::replace(get_or_grow(&mut self.held_until, holder.into()), Time::NEVER) != Time::NEVER
    }

    pub fn expire_by(&mut self, holder: u16, at: Time) {
        let held_until = get_or_grow(&mut self.held_until, holder.into());
        *held_until = at.min(*held_until);
    }

    pub fn has_freed_holders(&self) -> bool {
        !self.freed.is_empty()
    }

    pub fn wait_for(&mut self, holder: u16, shard: u32) {
        if !mem::replace(&mut self.is_waiting[shard as usize], true) {
            get_or_grow(&mut self.waiting, holder.into()).push_back(shard);
        }
    }

    /// A shard that was waiting for a holder that is now free.
    pub fn take_waiting(&mut self, is_free: impl Fn(u16) -> bool) -> Option<u32> {
        while let Some(&holder) = self.freed.last() {
            if is_free(holder)
                && let Some(shard) = get_or_grow(&mut self.waiting, holder.into()).pop_front()
            {
                self.is_waiting[shard as usize] = false;
                return Some(shard);
            }
            self.freed.pop();
        }
        None
    }

    /// Makes ready to assign so many shards afresh, and returns the holders whose leases still run.
    pub fn begin_assignment(&mut self, shards: u32, now: Time) -> Vec<u16> {
        self.owners.resize(shards as usize, None);
        self.is_waiting.clear();
        self.is_waiting.resize(shards as usize, false);
        self.waiting.iter_mut().for_each(VecDeque::clear);
        self.next_expiry = self.held_until.iter().copied().filter(|until| now < *until && *until != Time::NEVER).min();
        (0..).zip(&self.held_until).filter(|(_, until)| now < **until).map(|(holder, _)| holder).collect()
    }
}
