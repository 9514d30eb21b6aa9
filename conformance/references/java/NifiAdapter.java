import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Map;
import org.apache.nifi.util.FlowFilePackager;
import org.apache.nifi.util.FlowFilePackagerV1;
import org.apache.nifi.util.FlowFilePackagerV2;
import org.apache.nifi.util.FlowFilePackagerV3;
import org.apache.nifi.util.FlowFileUnpackager;
import org.apache.nifi.util.FlowFileUnpackagerV1;
import org.apache.nifi.util.FlowFileUnpackagerV2;
import org.apache.nifi.util.FlowFileUnpackagerV3;

/** NiFi's packagers, driven as MergeContent and UnpackContent drive them. */
final class NifiAdapter {
    private record Record(Map<String, String> attributes, byte[] content) {}

    public static void main(String[] arguments) throws IOException {
        Words.serve((request, words) -> {
            switch (request) {
                case "hello" -> words.say("pack/stream unpack/stream null");
                case "pack" -> pack(words);
                case "unpack" -> unpack(words);
                default -> throw new Words.Unsupported();
            }
        });
    }

    private static void pack(Words words) throws IOException {
        FlowFilePackager packager = switch (words.next()) {
            case "v3" -> new FlowFilePackagerV3();
            case "v2" -> new FlowFilePackagerV2();
            default -> new FlowFilePackagerV1();
        };
        var out = new ByteArrayOutputStream();
        for (long left = words.number(); left > 0; left--) {
            Map<String, String> attributes = words.attributes();
            long size = words.number();
            packager.packageFlowFile(new ByteArrayInputStream(words.bytes()), out, attributes, size);
            words.say("ok");
        }
        words.sayBytes(out.toByteArray());
    }

    private static void unpack(Words words) throws IOException, Words.Unsupported {
        words.defaultLimits();
        FlowFileUnpackager unpackager = switch (words.next()) {
            case "v3" -> new FlowFileUnpackagerV3();
            case "v2" -> new FlowFileUnpackagerV2();
            default -> new FlowFileUnpackagerV1();
        };
        if (!words.skip("all")) {
            throw new Words.Unsupported();
        }
        var in = new ByteArrayInputStream(words.bytes());
        var records = new ArrayList<Record>();
        while (unpackager.hasMoreData()) {
            var content = new ByteArrayOutputStream();
            Map<String, String> attributes = unpackager.unpackageFlowFile(in, content);
            if (attributes == null) {
                throw new IOException("no record");
            }
            records.add(new Record(attributes, content.toByteArray()));
        }
        words.say(records.size());
        records.forEach(record -> words.sayAttributes(record.attributes).say(record.content.length).sayBytes(record.content));
    }
}
