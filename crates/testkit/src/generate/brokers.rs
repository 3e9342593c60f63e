//! Each kind of broker, with all that lies downstream of it.

use queuescope_format::Reads;

use super::jobs::Source;
use super::{Author, Kind, Way};

const SNS_FILTER: &str = "<||;filter.kind = ['a']|filter.kind = ['b']\nfilter_scope = 'body'|created_at = 2>";

impl Author {
    /// The name of a broker of this kind. In wild weather, or once the graph is full, it may be one that has a writer.
    pub(super) fn broker(&mut self, kind: Kind, way: Way) -> String {
        let known: Vec<_> = self.finished.iter().filter(|(_, other)| *other == kind).cloned().collect();
        if self.wild
            && (self.one_in(3) || !self.has_room(way))
            && let Some((name, _)) = self.rng.choice(known)
        {
            return name;
        }
        let way = Way { hops: way.hops + 1, ..way };
        let name = match kind {
            Kind::Queue { fifo } => self.queue(fifo, way),
            Kind::Sns { fifo } => self.topic(fifo, way),
            Kind::Kafka => self.log(way),
            Kind::Kinesis => self.stream(way),
            Kind::Pubsub => self.pubsub(way),
        };
        self.finished.push((name.clone(), kind));
        name
    }

    /// Whether to give something a place for what it gives up on.
    pub(super) fn gives_up(&mut self, way: Way) -> bool {
        self.wild && self.has_room(way) && self.one_in(2)
    }

    fn some(&mut self, way: Way) -> usize {
        match self.has_room(way) {
            true if self.large => self.pick(&[1, 3, 7]),
            true => self.pick(&[1, 1, 2, 3]),
            false => 1,
        }
    }

    /// Jobs on one queue take messages from each other, and a queue with none only fills.
    fn rivals(&mut self) -> usize {
        if self.wild { self.pick(&[0, 1, 1, 1, 1, 1, 2, 2]) } else { 1 }
    }

    fn queue(&mut self, fifo: bool, way: Way) -> String {
        let name = self.name("queue");
        let lease = if self.wild { self.pick(&[0, 1, 2, 5, 5, 30, 30]) } else { 900 };
        let mut template = self.label("label")
            + &format!("fifo = {fifo}\nvisibility_timeout = {lease}\n<||delay = 3;retention = 60>\n");
        template += match fifo {
            true => "<|;quotas = true>\n",
            false => "<|;duplicate_rate = 0.4|reorder_rate = 0.5|stale_delete = 'ignored'>\n",
        };
        if self.gives_up(way) {
            let morgue = self.broker(Kind::Queue { fifo }, way);
            template += &format!("dead_letter = '{morgue}'\nmax_receives = <1|2|5|1000>\n");
            self.hazard(&format!("redrive = '{morgue}'"));
        }
        self.table(&format!("sqs.{name}"), &template);
        self.hazard(&format!("set = {{ 'sqs.{name}.visibility_timeout' = <2|40> }}"));
        for _ in 0..self.rivals() {
            let source = Source { lease, fifo, ..Source::new(&name, Reads::Queue) };
            self.job(&source, Way { in_order: way.in_order && fifo, ..way });
        }
        name
    }

    fn topic(&mut self, fifo: bool, way: Way) -> String {
        let (name, mut targets) = (self.name("topic"), Vec::new());
        let way = Way { in_order: way.in_order && fifo, ..way };
        for _ in 0..self.some(way) {
            let (target, raw) = if !fifo && self.one_in(3) {
                (self.job(&Source::new("", Reads::Events), way), "")
            } else {
                let fifo = fifo && !self.one_in(4);
                (self.broker(Kind::Queue { fifo }, way), "<|raw = true>")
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

    fn log(&mut self, way: Way) -> String {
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
        for _ in 0..self.some(way) {
            self.group(&name, way);
        }
        name
    }

    fn group(&mut self, log: &str, way: Way) {
        let (reads, mut template) = self.pick(&[
            (Reads::Topic, "<|assignor = 'range'|assignor = 'roundrobin'|assignor = 'sticky'>\n<|session_timeout = 6>"),
            (Reads::Topic, "protocol = 'cooperative'\n<|session_timeout = 6>"),
            (Reads::Topic, "protocol = 'consumer'\n<|assignor = 'range'>"),
            (Reads::Shared, "protocol = 'share'\nlock_duration = <60;15|15>\n<|max_attempts = 2>"),
        ]);
        let with_morgue;
        if reads == Reads::Shared && self.gives_up(way) {
            with_morgue = format!("{template}\non_failure = '{}'", self.broker(Kind::Kafka, way));
            template = &with_morgue;
        }
        let settings = self.fill(template) + &format!("group = '{}'\n", self.name("group"));
        let source = Source { settings, ..Source::new(log, reads) };
        for _ in 0..1 + usize::from(self.wild && self.one_in(4)) {
            self.job(&source, Way { in_order: way.in_order && reads == Reads::Topic, ..way });
        }
    }

    fn stream(&mut self, way: Way) -> String {
        let name = self.name("stream");
        let shards: u32 = if self.large { self.pick(&[2, 8, 120]) } else { self.pick(&[1, 2, 3]) };
        let label = self.label("label");
        self.table(&format!("kinesis.{name}"), &format!("{label}shards = {shards}\n<|retention = '2d'>"));
        // Either may follow the other.
        for count in if self.one_in(2) { [shards + 1, 2 * shards] } else { [shards.div_ceil(2), shards] } {
            self.verbs.push(format!("set = {{ 'kinesis.{name}.shards' = {count} }}"));
        }
        for _ in 0..self.some(way) {
            self.job(&Source::new(&name, Reads::Stream), way);
        }
        name
    }

    fn pubsub(&mut self, way: Way) -> String {
        let name = self.name("feed");
        let label = self.label("label");
        self.table(&format!("pubsub.{name}"), &format!("{label}<|retention = '10m'>"));
        for _ in 0..self.some(way) {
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
            if self.gives_up(way) {
                template += &format!("dead_letter = '{}'\n<|max_attempts = 6>", self.broker(Kind::Pubsub, way));
            }
            let path = format!("pubsub.{name}.subscriptions.{inbox}");
            self.table(&path, &template);
            self.hazard(&format!("set = {{ '{path}.ack_deadline' = 25 }}"));
            for _ in 0..self.rivals() {
                self.job(&Source::new(&inbox, Reads::Subscription), Way { in_order: way.in_order && ordering, ..way });
            }
        }
        name
    }
}
