//! The queue workload in NeXosim: a model each for the producer, the queue and the workers.

use std::collections::VecDeque;
use std::error::Error;
use std::time::Duration;

use nexosim::model::{Context, Model, schedulable};
use nexosim::ports::{EventSinkReader, Output, SinkState, event_queue};
use nexosim::simulation::{Mailbox, SimInit};
use nexosim::time::MonotonicTime;
use queuescope_peers::{CRASH_ONE_IN, EVERY, MESSAGES, RESTART_AFTER, VISIBILITY_TIMEOUT, WORK, WORKERS, report};
use serde::{Deserialize, Serialize};

const AHEAD: &str = "every delay is positive";

#[derive(Default, Serialize, Deserialize)]
struct Producer {
    queue: Output<u32>,
}

#[Model]
impl Producer {
    #[nexosim(init)]
    async fn init(&mut self, context: &Context<Self>) {
        self.publish(0, context).await;
    }

    #[nexosim(schedulable)]
    async fn publish(&mut self, message: u32, context: &Context<Self>) {
        self.queue.send(message).await;
        if message + 1 < MESSAGES {
            let delay = Duration::from_millis(EVERY);
            context.schedule_event(delay, schedulable!(Self::publish), message + 1).expect(AHEAD);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Queue {
    workers: Vec<Output<u32>>,
    idle: VecDeque<usize>,
    visible: VecDeque<u32>,
    deleted: Vec<bool>,
}

#[Model]
impl Queue {
    async fn send(&mut self, message: u32, context: &Context<Self>) {
        self.visible.push_back(message);
        self.serve(context).await;
    }

    /// A worker asks for more, having deleted a message unless it crashed.
    async fn receive(&mut self, (index, done): (usize, Option<u32>), context: &Context<Self>) {
        if let Some(message) = done {
            self.deleted[message as usize] = true;
        }
        self.idle.push_back(index);
        self.serve(context).await;
    }

    #[nexosim(schedulable)]
    async fn end_lease(&mut self, message: u32, context: &Context<Self>) {
        if !self.deleted[message as usize] {
            self.visible.push_front(message);
            self.serve(context).await;
        }
    }

    async fn serve(&mut self, context: &Context<Self>) {
        if let (Some(&index), Some(&message)) = (self.idle.front(), self.visible.front()) {
            self.idle.pop_front();
            self.visible.pop_front();
            let lease = Duration::from_millis(VISIBILITY_TIMEOUT);
            context.schedule_event(lease, schedulable!(Self::end_lease), message).expect(AHEAD);
            self.workers[index].send(message).await;
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Worker {
    index: usize,
    rng: u64,
    queue: Output<(usize, Option<u32>)>,
    effects: Output<u32>,
}

#[Model]
impl Worker {
    fn begin(&mut self, message: u32, context: &Context<Self>) {
        context.schedule_event(Duration::from_millis(WORK), schedulable!(Self::finish), message).expect(AHEAD);
    }

    #[nexosim(schedulable)]
    async fn finish(&mut self, message: u32, context: &Context<Self>) {
        self.effects.send(message).await;
        let mut rng = fastrand::Rng::with_seed(self.rng);
        let crashes = rng.u32(..CRASH_ONE_IN) == 0;
        self.rng = rng.get_seed();
        if crashes {
            context.schedule_event(Duration::from_millis(RESTART_AFTER), schedulable!(Self::restart), ()).expect(AHEAD);
        } else {
            self.queue.send((self.index, Some(message))).await;
        }
    }

    #[nexosim(schedulable)]
    async fn restart(&mut self) {
        self.queue.send((self.index, None)).await;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (queue_box, (sink, mut seen)) = (Mailbox::new(), event_queue(SinkState::Enabled));
    let (idle, deleted) = ((0..WORKERS).collect(), vec![false; MESSAGES as usize]);
    let mut queue = Queue { workers: Vec::new(), idle, visible: VecDeque::new(), deleted };
    // So small a model runs fastest on one thread.
    let mut bench = SimInit::with_num_threads(1);
    for index in 0..WORKERS {
        let (mut worker, mailbox, mut output) =
            (Worker { index, rng: index as u64, ..Worker::default() }, Mailbox::new(), Output::default());
        worker.queue.connect(Queue::receive, &queue_box);
        worker.effects.connect_sink(sink.clone());
        output.connect(Worker::begin, &mailbox);
        queue.workers.push(output);
        bench = bench.add_model(worker, mailbox, &format!("worker {index}"));
    }
    let mut producer = Producer::default();
    producer.queue.connect(Queue::send, &queue_box);
    bench = bench.add_model(producer, Mailbox::new(), "producer").add_model(queue, queue_box, "queue");
    bench.init(MonotonicTime::EPOCH)?.run()?;

    let mut effects = vec![0; MESSAGES as usize];
    while let Some(message) = seen.try_read() {
        effects[message as usize] += 1;
    }
    report(&effects);
    Ok(())
}
