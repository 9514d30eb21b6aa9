package bench;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.util.FlowFilePackagerV3;
import org.apache.nifi.util.FlowFileUnpackagerV3;

/** NiFi's own V3 classes, on buffers that never have to grow. */
final class Nifi {
    private final FlowFilePackagerV3 packager = new FlowFilePackagerV3();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    private record Unpacked(Map<String, String> attributes, byte[] content) {}

    /** Hands its array over without a copy. */
    private static final class ExactBuffer extends ByteArrayOutputStream {
        ExactBuffer(int size) {
            super(size);
        }

        byte[] array() {
            return buf;
        }
    }

    private Nifi() {}

    static Row.Operation operation(Row row) throws IOException {
        Nifi nifi = new Nifi();
        List<Unpacked> records = Arrays.stream(row.flowFiles())
                .map(flowFile -> new Unpacked(new HashMap<>(flowFile.getAttributes()), flowFile.getContent().toByteArray()))
                .toList();
        byte[][] encoded = row.encoded();
        String[][] keys = row.keys();
        return switch (row.verb()) {
            case "pack" -> i -> nifi.pack(records.get(i));
            case "unpack" -> i -> unpack(encoded[i], records.get(i).content.length);
            default -> i -> {
                Unpacked record = unpack(encoded[i], records.get(i).content.length);
                Row.edit(record.attributes, keys[i]);
                return nifi.pack(record);
            };
        };
    }

    private Object pack(Unpacked record) throws IOException {
        output.reset();
        packager.packageFlowFile(new ByteArrayInputStream(record.content), output, record.attributes, record.content.length);
        return output;
    }

    /** An unpackager remembers that its stream has ended, so each input needs a new one. */
    private static Unpacked unpack(byte[] input, int size) throws IOException {
        ExactBuffer content = new ExactBuffer(size);
        return new Unpacked(new FlowFileUnpackagerV3().unpackageFlowFile(new ByteArrayInputStream(input), content), content.array());
    }
}
