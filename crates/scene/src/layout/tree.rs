//! Each lane's graph as trees, which is what both flows place.

use std::collections::HashMap;

use queuescope_core::Node;

use super::Shown;
use crate::run::PreparedRun;

/// A broker or a job, with all that hangs under it. A node with several sources hangs under the furthest downstream.
pub(super) struct Tree {
    pub node: Node,
    /// 0 for a root.
    pub depth: usize,
    pub children: Vec<Tree>,
}

impl Tree {
    /// This tree and all those below it.
    pub fn subtrees(&self) -> Vec<&Tree> {
        let mut all = vec![self];
        all.extend(self.children.iter().flat_map(Tree::subtrees));
        all
    }
}

/// The roots of each lane: its brokers that only producers write to.
pub(super) fn lanes(run: &PreparedRun, shown: &Shown) -> Vec<Vec<Tree>> {
    let edges: Vec<(Node, Node)> =
        run.topology.edges.iter().copied().filter(|(from, _)| !matches!(from, Node::Producer(_))).collect();
    let parents = parents(&edges);
    let roots = shown.lanes.iter().map(|lane| {
        let brokers = run.topology.lanes[*lane].brokers.iter().map(|id| Node::Broker(*id));
        brokers.filter(|node| !parents.contains_key(node)).map(|node| grow(node, 0, &edges, &parents)).collect()
    });
    roots.collect()
}

/// For each node that has a source, the one on its longest path from a root.
fn parents(edges: &[(Node, Node)]) -> HashMap<Node, Node> {
    let mut parents = HashMap::new();
    let mut depths: HashMap<Node, usize> = HashMap::new();
    // A scenario has no cycles, so the depths stop growing.
    let mut changed = true;
    while changed {
        changed = false;
        for &(from, to) in edges {
            let [from_depth, to_depth] = [from, to].map(|node| depths.get(&node).copied().unwrap_or(0));
            if to_depth <= from_depth {
                depths.insert(to, from_depth + 1);
                parents.insert(to, from);
                changed = true;
            }
        }
    }
    parents
}

fn grow(node: Node, depth: usize, edges: &[(Node, Node)], parents: &HashMap<Node, Node>) -> Tree {
    let mut children: Vec<Tree> = Vec::new();
    for &(from, to) in edges {
        let is_child = from == node && parents.get(&to) == Some(&node);
        if is_child && children.iter().all(|child| child.node != to) {
            children.push(grow(to, depth + 1, edges, parents));
        }
    }
    Tree { node, depth, children }
}
