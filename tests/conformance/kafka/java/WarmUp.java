import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Runs the workers of several jobs in one JVM until told to stop, so that it can list the classes they load. */
final class WarmUp {
    private static volatile boolean stopped;

    private WarmUp() {}

    public static void main(String[] arguments) {
        Driver.listen(line -> stopped = true);
        Arrays.stream(arguments).forEach(file -> new Thread(() -> work(Path.of(file))).start());
    }

    private static void work(Path file) {
        try {
            Worker.Loop loop = Worker.open(new Job(file), "warm-up");
            while (!stopped) {
                loop.pollOnce();
            }
            loop.close();
        } catch (IOException | InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }
}
