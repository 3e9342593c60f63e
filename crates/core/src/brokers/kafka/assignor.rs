//! Which member gets which partition.

use alloc::vec;

use crate::Assignor;

/// One topic, with members known by their places in the assignor's order (KAF-31).
pub struct Subscribed<'a> {
    /// In rising order, and not empty.
    pub members: &'a [usize],
    /// For each partition, who has it. The assignor overwrites this.
    pub owners: &'a mut [Option<usize>],
}

impl Assignor {
    /// `topics` are in order of name.
    pub fn assign(self, topics: &mut [Subscribed]) {
        let mut turn = 0;
        for Subscribed { members, owners } in topics {
            let (each, spare) = (owners.len() / members.len(), owners.len() % members.len());
            match self {
                // KAF-32: consecutive runs, and the first members get one more.
                Assignor::Range => {
                    let start = |nth: usize| nth * each + nth.min(spare);
                    for (nth, member) in members.iter().enumerate() {
                        owners[start(nth)..start(nth + 1)].fill(Some(*member));
                    }
                }
                // KAF-33: the turn carries on from one topic to the next.
                Assignor::RoundRobin => {
                    for owner in owners.iter_mut() {
                        let member = members[members.partition_point(|member| *member < turn) % members.len()];
                        *owner = Some(member);
                        turn = member + 1;
                    }
                }
                Assignor::Sticky => assign_sticky(members, owners, each, spare),
            }
        }
    }
}

/// KAF-34: everyone gets `each`, and `spare` of them one more. Within that, partitions stay where they are.
fn assign_sticky(members: &[usize], owners: &mut [Option<usize>], each: usize, mut spare: usize) {
    let mut counts = vec![0; members.len()];
    let mut try_give = |nth: usize| {
        if counts[nth] == each && spare > 0 {
            spare -= 1;
        } else if counts[nth] >= each {
            return false;
        }
        counts[nth] += 1;
        true
    };
    for owner in owners.iter_mut() {
        *owner = owner.filter(|owner| members.binary_search(owner).is_ok_and(&mut try_give));
    }
    let mut turns = (0..members.len()).cycle();
    for owner in owners.iter_mut().filter(|owner| owner.is_none()) {
        *owner = turns.find(|nth| try_give(*nth)).map(|nth| members[nth]);
    }
}
