import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** Formats and runs the KRaft node that a properties file describes. */
final class Broker {
    private Broker() {}

    public static void main(String[] arguments) {
        Driver.listen(line -> {});
        String[] format = {"format", "--standalone", "-t", Uuid.randomUuid().toString(), "-c", arguments[0]};
        if (StorageTool.execute(format, System.out) != 0) {
            throw new IllegalStateException("cannot format the storage");
        }
        Kafka.main(arguments);
    }
}
