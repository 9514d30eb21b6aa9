import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.nifi.util.FlowFilePackager;
import org.apache.nifi.util.FlowFilePackagerV2;
import org.apache.nifi.util.FlowFilePackagerV3;
import org.apache.nifi.util.FlowFileUnpackagerV3;

/**
 * Lists or converts a V3 package with NiFi's classes, several times over, and prints how many nanoseconds each took.
 * The arguments are the work, the input, the output and the number of times.
 */
public final class NifiTool {
    private static final int BUFFER = 128 << 10;

    private NifiTool() {}

    public static void main(String[] args) throws IOException {
        for (int i = Integer.parseInt(args[3]); i > 0; i--) {
            long start = System.nanoTime();
            try (var in = new BufferedInputStream(new FileInputStream(args[1]), BUFFER);
                    var out = new BufferedOutputStream(new FileOutputStream(args[2]), BUFFER)) {
                switch (args[0]) {
                    case "ls" -> list(in, out);
                    case "convert-v3" -> convert(in, out, new FlowFilePackagerV3());
                    case "convert-v2" -> convert(in, out, new FlowFilePackagerV2());
                    default -> throw new IllegalArgumentException(args[0]);
                }
            }
            System.out.println(System.nanoTime() - start);
        }
    }

    private static void list(InputStream in, OutputStream out) throws IOException {
        Writer rows = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8), BUFFER);
        var unpackager = new FlowFileUnpackagerV3();
        var content = new Counter();
        for (long number = 1; unpackager.hasMoreData(); number++) {
            content.size = 0;
            Map<String, String> attributes = unpackager.unpackageFlowFile(in, content);
            rows.write(number + " " + content.size + " " + attributes.size() + " " + attributes.get("path") + attributes.get("filename") + "\n");
        }
        rows.flush();
    }

    private static void convert(InputStream in, OutputStream out, FlowFilePackager packager) throws IOException {
        var unpackager = new FlowFileUnpackagerV3();
        var content = new Content();
        while (unpackager.hasMoreData()) {
            content.reset();
            Map<String, String> attributes = unpackager.unpackageFlowFile(in, content);
            packager.packageFlowFile(content.read(), out, attributes, content.size());
        }
    }

    /** Drops content without copying it. */
    private static final class Counter extends OutputStream {
        long size;

        @Override
        public void write(int b) {
            size++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            size += length;
        }
    }

    /** Holds content in one reused array. */
    private static final class Content extends ByteArrayOutputStream {
        InputStream read() {
            return new ByteArrayInputStream(buf, 0, count);
        }
    }
}
