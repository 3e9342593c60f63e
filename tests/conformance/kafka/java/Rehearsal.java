import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Runs the workers of several jobs in one JVM until told to stop, so that it can list the classes they load. */
final class Rehearsal {
    private static volatile boolean stopped;

    private Rehearsal() {}

    public static void main(String[] arguments) {
        Driver.listen(line -> stopped = true);
        Arrays.stream(arguments).forEach(file -> new Thread(() -> play(Path.of(file))).start());
    }

    private static void play(Path file) {
        try {
            Worker.Loop loop = Worker.open(new Job(file), "rehearsal");
            while (!stopped) {
                loop.turn();
            }
            loop.close();
        } catch (IOException | InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }
}
