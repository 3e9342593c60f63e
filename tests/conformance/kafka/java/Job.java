import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** What the driver wrote down for a job's workers. Times are in milliseconds. */
final class Job {
    private static final String CLIENT = "client.";

    private final Properties settings = new Properties();

    Job(Path file) throws IOException {
        try (Reader reader = Files.newBufferedReader(file)) {
            settings.load(reader);
        }
    }

    boolean has(String name) {
        return settings.containsKey(name);
    }

    String text(String name) {
        if (!has(name)) {
            throw new IllegalArgumentException("the job has no " + name);
        }
        return settings.getProperty(name);
    }

    long millis(String name) {
        return Long.parseLong(text(name));
    }

    /** The Kafka client's own settings. */
    Properties client(String member) {
        Properties client = new Properties();
        for (String name : settings.stringPropertyNames()) {
            if (name.startsWith(CLIENT)) {
                client.setProperty(name.substring(CLIENT.length()), text(name));
            }
        }
        client.setProperty("client.id", member);
        if (has("static_members")) {
            client.setProperty("group.instance.id", member);
        }
        return client;
    }
}
