//! How the group assigns its partitions: its protocol, its assignor, and static membership.

use queuescope_format::FileUnit;

use super::consumer::{Client, Library};
use crate::Error;
use crate::model::{Resource, SettingState};

const PROTOCOL: &str = "group.protocol";
const STRATEGY: &str = "partition.assignment.strategy";
const REMOTE_ASSIGNOR: &str = "group.remote.assignor";
const INSTANCE: &str = "group.instance.id";

/// What a list of assignors comes to.
struct Strategy {
    assignor: SettingState,
    protocol: SettingState,
}

impl Client {
    pub fn assignment(&self, job: &mut Resource) -> Result<(), Error> {
        // That it is set is all that matters, so `${HOSTNAME}` needs no value.
        let is_static =
            self.get(INSTANCE).map_or(SettingState::Absent, |id| SettingState::Read(true.into(), id.place.clone()));
        job.set("static_members", self.key(INSTANCE), FileUnit::Plain, is_static);
        let protocol = self.state(PROTOCOL, "classic or consumer", |text| {
            Some(text.to_lowercase()).filter(|name| name == "classic" || name == "consumer").map(Into::into)
        })?;
        match protocol {
            SettingState::Read(ref name, _) if name.as_text() == "consumer" => {
                self.refuse_any(&[STRATEGY, "session.timeout.ms"], "left out when `group.protocol` is consumer")?;
                job.settings.retain(|setting| setting.field != "session_timeout");
                job.set("protocol", self.key(PROTOCOL), FileUnit::Plain, protocol);
                job.set(
                    "assignor",
                    self.key(REMOTE_ASSIGNOR),
                    FileUnit::Plain,
                    self.strategy(REMOTE_ASSIGNOR)?.assignor,
                );
            }
            SettingState::Unresolved(..) => job.set("protocol", self.key(PROTOCOL), FileUnit::Plain, protocol),
            _ => {
                self.refuse_any(&[REMOTE_ASSIGNOR], "left out unless `group.protocol` is consumer")?;
                let Strategy { assignor, protocol } = self.strategy(STRATEGY)?;
                job.set("protocol", self.key(STRATEGY), FileUnit::Plain, protocol);
                job.set("assignor", self.key(STRATEGY), FileUnit::Plain, assignor);
            }
        }
        Ok(())
    }

    /// The Java client will not start with these.
    fn refuse_any(&self, names: &[&str], wanted: &str) -> Result<(), Error> {
        match names.iter().find_map(|name| self.get(name)) {
            Some(given) if self.library != Library::Librdkafka => Err(given.refusal(wanted)),
            _ => Ok(()),
        }
    }

    /// The first of the list is used, and the classic protocol is cooperative only if all of them are.
    fn strategy(&self, name: &str) -> Result<Strategy, Error> {
        let state = self.state(name, "a list of assignors", |list| Some(list.into()))?;
        let SettingState::Read(list, place) = state else {
            return Ok(Strategy { assignor: state.clone(), protocol: state });
        };
        let assignors: Vec<_> =
            list.as_text().split(',').filter(|name| !name.trim().is_empty()).map(assignor).collect();
        let Some(Some(first)) = assignors.first() else {
            let custom = SettingState::Unresolved(place, "a custom assignor is not simulated".into());
            return Ok(Strategy { assignor: custom.clone(), protocol: custom });
        };
        let cooperative = assignors.iter().all(|assignor| *assignor == Some("cooperative-sticky"));
        let protocol = if cooperative { "cooperative" } else { "eager" };
        Ok(Strategy {
            assignor: SettingState::Read((*first).into(), place.clone()),
            protocol: SettingState::Read(protocol.into(), place),
        })
    }
}

/// From Java's class name, or librdkafka's or the broker's short one.
fn assignor(name: &str) -> Option<&'static str> {
    let name = name.trim();
    Some(match name.strip_prefix("org.apache.kafka.clients.consumer.").unwrap_or(name) {
        "RangeAssignor" | "range" => "range",
        "RoundRobinAssignor" | "roundrobin" => "roundrobin",
        "StickyAssignor" | "sticky" => "sticky",
        "CooperativeStickyAssignor" | "cooperative-sticky" => "cooperative-sticky",
        "uniform" => "uniform",
        _ => return None,
    })
}
