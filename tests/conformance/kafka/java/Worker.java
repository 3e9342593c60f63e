import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** One worker process. It stands by until the driver names it, so that the time to start a JVM is not measured. */
final class Worker {
    /** How long an idle worker may take to notice a command. */
    static final Duration POLL = Duration.ofMillis(400);

    private Worker() {}

    /** A Kafka client, and the way that the job uses it. */
    interface Loop {
        /** Polls once, and handles what comes. */
        void pollOnce() throws IOException, InterruptedException;

        void rewind(long timestamp);

        void close();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        BlockingQueue<String> commands = new LinkedBlockingQueue<>();
        Driver.listen(commands::add);
        Job job = new Job(Path.of(arguments[0]));
        // Most of the time to make a first client goes on loading classes. One that never polls joins nothing.
        open(job, "warm-up").close();
        Driver.send("ready");

        Loop loop = open(job, commands.take());
        for (String command = commands.poll(); !"stop".equals(command); command = commands.poll()) {
            if (command == null) {
                loop.pollOnce();
            } else {
                loop.rewind(Long.parseLong(command.substring("rewind ".length())));
            }
        }
        loop.close();
    }

    static Loop open(Job job, String member) {
        return "share".equals(job.text("protocol")) ? new ShareLoop(job, member) : new GroupLoop(job, member);
    }
}
