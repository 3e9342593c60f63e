//! The groups in which jobs read a log.

use queuescope_core::{Assignor, BrokerId, Consumer, Duration, Group, GroupId, Node, Protocol, Share, System};

use super::{Builder, Wanted};
use crate::entry::Entry;
use crate::error::{Checked, Error, quoted};

impl Builder<'_> {
    pub(super) fn consumer(&mut self, entry: &Entry<'_>, node: Node, log: BrokerId) -> Checked<Consumer> {
        let name = entry.text_or("group", entry.name);
        let on_kafka = matches!(self.scenario.broker(log).system, System::Kafka(_));
        let protocol = if on_kafka { self.protocol(entry, node)? } else { Protocol::Eager };
        let group = Group { name: name.into(), log, protocol, assignor: assignor(entry, protocol)? };
        let groups = &mut self.scenario.groups;
        let at = groups.iter().position(|other| other.name == name && other.log == log).unwrap_or(groups.len());
        match groups.get(at) {
            None => groups.push(group),
            Some(first) if *first == group => {}
            Some(_) => {
                let hint = "Give them the same protocol, assignor, lock_duration, max_attempts and on_failure.";
                let predicate = format!("is {}, whose other jobs are set up differently", quoted(name));
                return Err(entry.error("group", &predicate).hint(hint));
            }
        }
        check_session(protocol, entry.duration("session_timeout"), &entry.path_of("session_timeout"))?;
        Ok(Consumer {
            group: GroupId(at as u16),
            from_earliest: entry.text("start_from") == "earliest",
            session_timeout: entry.duration("session_timeout"),
            max_poll_interval: entry.duration("max_poll_interval"),
            auto_commit_interval: entry.duration("auto_commit_interval"),
            static_members: entry.flag("static_members"),
        })
    }

    fn protocol(&mut self, entry: &Entry<'_>, node: Node) -> Checked<Protocol> {
        Ok(match entry.text("protocol") {
            // KAF-24: a classic group is cooperative because its assignor is.
            _ if !entry.has("protocol") && entry.text("assignor") == "cooperative-sticky" => Protocol::Cooperative,
            "cooperative" => Protocol::Cooperative,
            "consumer" => Protocol::Consumer,
            "share" => Protocol::Share(Share {
                lock: entry.duration("lock_duration"),
                max_attempts: entry.amount("max_attempts") as u32,
                on_failure: self.on_failure(entry, node, Wanted::Log)?,
            }),
            _ => Protocol::Eager,
        })
    }

    pub(super) fn on_failure(&mut self, entry: &Entry<'_>, node: Node, wanted: Wanted) -> Checked<Option<BrokerId>> {
        let path = entry.path_of("on_failure");
        let to = entry.has("on_failure").then(|| self.names.find(entry.text("on_failure"), &path, wanted));
        let Some(Some(to @ Node::Broker(id))) = to.transpose()? else { return Ok(None) };
        self.connect(node, to, path);
        Ok(Some(id))
    }
}

/// KAF-24, KAF-29, KAF-34.
fn assignor(entry: &Entry<'_>, protocol: Protocol) -> Checked<Assignor> {
    let choices = match (protocol, entry.text("assignor")) {
        (Protocol::Share(_), _) | (Protocol::Eager, "") | (Protocol::Eager | Protocol::Consumer, "range") => {
            return Ok(Assignor::Range);
        }
        (Protocol::Eager, "roundrobin" | "round-robin") => return Ok(Assignor::RoundRobin),
        (Protocol::Eager, "uniform") => "range, roundrobin, sticky, cooperative-sticky",
        (Protocol::Eager, _) | (_, "") | (Protocol::Cooperative, "cooperative-sticky") => return Ok(Assignor::Sticky),
        (Protocol::Consumer, "uniform") => return Ok(Assignor::Sticky),
        (Protocol::Cooperative, _) => "cooperative-sticky",
        (Protocol::Consumer, _) => "uniform, range",
    };
    let predicate = format!("does not go with the {} protocol", quoted(entry.text("protocol")));
    Err(entry.error("assignor", &predicate).hint(&format!("Choose from: {choices}.")))
}

/// KAF-29.
pub(super) fn check_session(protocol: Protocol, timeout: Duration, path: &str) -> Checked<()> {
    if protocol == Protocol::Consumer && !(Duration::seconds(45)..=Duration::minutes(1)).contains(&timeout) {
        let hint = "The broker sets it, and by default allows no other.";
        return Err(Error::at(path, "must be from 45 s to 1 min under the `consumer` protocol").hint(hint));
    }
    Ok(())
}
