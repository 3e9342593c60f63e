//! Each kind of broker, with all that lies downstream of it.

use queuescope_format::Reads;

use super::jobs::Source;
use super::{Generator, Kind, Route};

const SNS_FILTER: &str = "<||;filter.kind = ['a']|filter.kind = ['b']\nfilter_scope = 'body'|created_at = 2>";

impl Generator {
    /// The name of a broker of this kind. In wild weather, or once the graph is full, it may be one that has a writer.
    pub(super) fn broker(&mut self, kind: Kind, route: Route) -> String {
        let known: Vec<_> = self.finished.iter().filter(|(_, other)| *other == kind).cloned().collect();
        if self.with_faults
            && (self.one_in(3) || !self.has_room(route))
            && let Some((name, _)) = self.rng.choice(known)
        {
            return name;
        }
        let route = Route { hops: route.hops + 1, ..route };
        let name = match kind {
            Kind::Queue { fifo } => self.queue(fifo, route),
            Kind::Sns { fifo } => self.topic(fifo, route),
            Kind::Kafka => self.log(route),
            Kind::Kinesis => self.stream(route),
            Kind::Pubsub => self.pubsub(route),
        };
        self.finished.push((name.clone(), kind));
        name
    }

    /// Whether to give something a place for what it gives up on.
    pub(super) fn gives_up(&mut self, route: Route) -> bool {
        self.with_faults && self.has_room(route) && self.one_in(2)
    }

    fn some(&mut self, route: Route) -> usize {
        match self.has_room(route) {
            true if self.large => self.pick(&[1, 3, 7]),
            true => self.pick(&[1, 1, 2, 3]),
            false => 1,
        }
    }

    /// Jobs on one queue take messages from each other, and a queue with none only fills.
    fn rivals(&mut self) -> usize {
        if self.with_faults { self.pick(&[0, 1, 1, 1, 1, 1, 2, 2]) } else { 1 }
    }

    fn queue(&mut self, fifo: bool, route: Route) -> String {
        let name = self.name("queue");
        let lease = if self.with_faults { self.pick(&[0, 1, 2, 5, 5, 30, 30]) } else { 900 };
        let mut template = self.label("label")
            + &format!("fifo = {fifo}\nvisibility_timeout = {lease}\n<||delay = 3;retention = 60>\n");
        template += match fifo {
            true => "<|;quotas = true>\n",
            false => "<|;duplicate_rate = 0.4|reorder_rate = 0.5|stale_delete = 'ignored'>\n",
        };
        if self.gives_up(route) {
            let dead_letters = self.broker(Kind::Queue { fifo }, route);
            template += &format!("dead_letter = '{dead_letters}'\nmax_receives = <1|2|5|1000>\n");
            self.hazard(&format!("redrive = '{dead_letters}'"));
        }
        self.table(&format!("sqs.{name}"), &template);
        self.hazard(&format!("set = {{ 'sqs.{name}.visibility_timeout' = <2|40> }}"));
        for _ in 0..self.rivals() {
            let source = Source { lease, fifo, ..Source::new(&name, Reads::Queue) };
            self.job(&source, Route { in_order: route.in_order && fifo, ..route });
        }
        name
    }

    fn topic(&mut self, fifo: bool, route: Route) -> String {
        let (name, mut targets) = (self.name("topic"), Vec::new());
        let route = Route { in_order: route.in_order && fifo, ..route };
        for _ in 0..self.some(route) {
            let (target, raw) = if !fifo && self.one_in(3) {
                (self.job(&Source::new("", Reads::Events), route), "")
            } else {
                let fifo = fifo && !self.one_in(4);
                (self.broker(Kind::Queue { fifo }, route), "<|raw = true>")
            };
            if !targets.contains(&target) {
                let path = format!("sns.{name}.subscriptions.{target}");
                self.table(&path, &format!("{SNS_FILTER}\n{raw}"));
                self.hazard(&format!("set = {{ '{path}.filter' = {{ kind = ['b'] }} }}"));
                targets.push(target);
            }
        }
        let label = self.label("label");
        self.table(
            &format!("sns.{name}"),
            &format!("{label}fifo = {fifo}\n{}", if fifo { "<|;quotas = true>" } else { "" }),
        );
        name
    }

    fn log(&mut self, route: Route) -> String {
        let name = self.name("log");
        let partitions = if self.large { self.pick(&[2, 8, 120]) } else { self.pick(&[1, 1, 2, 3, 5]) };
        let template = format!(
            "{}partitions = {partitions}
            <|;retention = 20\nsegment = 1\nretention_check = 5|retention_bytes = '1MiB'\nsegment_bytes = '1MiB'\nretention_check = 5>
            <|partitioner = 'librdkafka'>
            <|;idempotence = false>
            <||;lost_ack_rate = 0.3|lost_write_rate = 0.3>
            <|metadata_refresh = 30|offset_retention = 60>",
            self.label("label")
        );
        self.table(&format!("kafka.{name}"), &template);
        self.hazard(&format!("set = {{ 'kafka.{name}.partitions' = {} }}", partitions + 2));
        for _ in 0..self.some(route) {
            self.group(&name, route);
        }
        name
    }

    fn group(&mut self, log: &str, route: Route) {
        let (reads, mut template) = self.pick(&[
            (Reads::Topic, "<|assignor = 'range'|assignor = 'roundrobin'|assignor = 'sticky'>\n<|session_timeout = 6>"),
            (Reads::Topic, "protocol = 'cooperative'\n<|session_timeout = 6>"),
            (Reads::Topic, "protocol = 'consumer'\n<|assignor = 'range'>"),
            (Reads::Shared, "protocol = 'share'\nlock_duration = <60;15|15>\n<|max_attempts = 2>"),
        ]);
        let with_dead_letters;
        if reads == Reads::Shared && self.gives_up(route) {
            with_dead_letters = format!("{template}\non_failure = '{}'", self.broker(Kind::Kafka, route));
            template = &with_dead_letters;
        }
        let settings = self.fill(template) + &format!("group = '{}'\n", self.name("group"));
        let source = Source { settings, ..Source::new(log, reads) };
        for _ in 0..1 + usize::from(self.with_faults && self.one_in(4)) {
            self.job(&source, Route { in_order: route.in_order && reads == Reads::Topic, ..route });
        }
    }

    fn stream(&mut self, route: Route) -> String {
        let name = self.name("stream");
        let shards: u32 = if self.large { self.pick(&[2, 8, 120]) } else { self.pick(&[1, 2, 3]) };
        let label = self.label("label");
        self.table(&format!("kinesis.{name}"), &format!("{label}shards = {shards}\n<|retention = '2d'>"));
        // Either may follow the other.
        for count in if self.one_in(2) { [shards + 1, 2 * shards] } else { [shards.div_ceil(2), shards] } {
            self.verbs.push(format!("set = {{ 'kinesis.{name}.shards' = {count} }}"));
        }
        for _ in 0..self.some(route) {
            self.job(&Source::new(&name, Reads::Stream), route);
        }
        name
    }

    fn pubsub(&mut self, route: Route) -> String {
        let name = self.name("feed");
        let label = self.label("label");
        self.table(&format!("pubsub.{name}"), &format!("{label}<|retention = '10m'>"));
        for _ in 0..self.some(route) {
            let (inbox, ordering) = (self.name("inbox"), self.one_in(2));
            let mut template = format!(
                "{}ordering = {ordering}
                {}
                <ack_deadline = 600;|>
                <|exactly_once = true;late_ack = 'ignored'|duplicate_rate = 0.4>
                <|min_backoff = 2|max_backoff = 15>
                <|retain_acked = true;retention = '10m'|retention = '10m'\nexpiry = '1d'>
                <||;created_at = 2|filter = 'attributes.kind = \"a\"'>\n",
                self.label("label"),
                if ordering { "" } else { "<|reorder_rate = 0.5>" }
            );
            if self.gives_up(route) {
                template += &format!("dead_letter = '{}'\n<|max_attempts = 6>", self.broker(Kind::Pubsub, route));
            }
            let path = format!("pubsub.{name}.subscriptions.{inbox}");
            self.table(&path, &template);
            self.hazard(&format!("set = {{ '{path}.ack_deadline' = 25 }}"));
            for _ in 0..self.rivals() {
                self.job(
                    &Source::new(&inbox, Reads::Subscription),
                    Route { in_order: route.in_order && ordering, ..route },
                );
            }
        }
        name
    }
}
