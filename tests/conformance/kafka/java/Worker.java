import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** One life of one worker. It waits at a gate until the driver names it, so that starting a JVM is off the clock. */
final class Worker {
    /** How long an idle worker may take to notice an order. */
    static final Duration POLL = Duration.ofMillis(400);

    private Worker() {}

    /** A Kafka client, and the way that the job uses it. */
    interface Loop {
        /** Polls once, and handles what comes. */
        void turn() throws IOException, InterruptedException;

        void rewind(long timestamp);

        void close();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BlockingQueue<String> orders = new LinkedBlockingQueue<>();
        Driver.listen(orders::add);
        Job job = new Job(Path.of(arguments[0]));
        // Most of the time to make a first client goes on loading classes. One that never polls joins nothing.
        open(job, "warm-up").close();
        Driver.tell("ready");

        Loop loop = open(job, orders.take());
        for (String order = orders.poll(); !"stop".equals(order); order = orders.poll()) {
            if (order == null) {
                loop.turn();
            } else {
                loop.rewind(Long.parseLong(order.substring("rewind ".length())));
            }
        }
        loop.close();
    }

    static Loop open(Job job, String member) {
        return "share".equals(job.text("protocol")) ? new ShareLoop(job, member) : new GroupLoop(job, member);
    }
}
