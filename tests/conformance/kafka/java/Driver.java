import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** The Python process at the other end of standard input and output. */
final class Driver {
    private Driver() {}

    /** Hands over each line that it sends, and ends this process when it goes, so that none is left behind. */
    static void listen(Consumer<String> listener) {
        Thread thread = new Thread(() -> {
            try {
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(listener);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    static void send(String... words) {
        System.out.println(String.join(" ", words));
    }
}
