import io.github.ffgen.FlowFile;
import io.github.ffgen.Format;
import io.github.ffgen.Protocol;
import java.io.IOException;

/** Copies a V3 package, and passes each FlowFile through the three Thrift protocols. */
final class Relay {
    private Relay() {}

    public static void main(String[] args) throws IOException {
        try (var reader = Format.V3.reader(System.in); var writer = Format.V3.writer(System.out)) {
            for (FlowFile flowFile; (flowFile = reader.nextFlowFile()) != null; ) {
                for (Protocol protocol : Protocol.values()) {
                    flowFile = FlowFile.decode(protocol, flowFile.encode(protocol));
                }
                writer.write(flowFile);
            }
        }
    }
}
