package adapter;

import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.FlowFile;
import io.github.ffgen.FlowFileRecord;
import io.github.ffgen.Format;
import io.github.ffgen.Limits;
import io.github.ffgen.RecordReader;
import io.github.ffgen.RecordWriter;
import io.github.ffgen.WireWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The requests about packages. */
final class Packages {
    private Packages() {}

    static void register(Map<String, Adapter.Handler> handlers) {
        for (String mode : new String[] {"buffer", "stream", "stream-seek"}) {
            handlers.put("unpack/" + mode, request -> unpack(mode, request));
        }
        handlers.put("pack/buffer", request -> pack(false, request));
        handlers.put("pack/stream", request -> pack(true, request));
    }

    private static String unpack(String mode, Request request) throws IOException {
        Limits limits = request.limits();
        Format format = Request.format(request.word());
        String read = request.word();
        List<String> records = new ArrayList<>();
        try (RecordReader reader = open(mode, format, request.bytes(), limits)) {
            if (mode.equals("buffer") && read.equals("all")) {
                for (FlowFile next; (next = reader.nextFlowFile()) != null; ) {
                    records.add(Replies.record(FlowFileRecord.of(next), next.getContent().toByteArray()));
                }
            }
            for (FlowFileRecord record : reader) {
                int most = read.equals("all") ? Integer.MAX_VALUE : Integer.parseInt(read);
                records.add(Replies.record(record, record.content().readNBytes(most)));
            }
        }
        return Replies.counted(records);
    }

    private static RecordReader open(String mode, Format format, byte[] input, Limits limits) throws IOException {
        if (mode.equals("stream-seek")) {
            Path file = Files.write(Files.createTempFile("ffgen", ".pkg"), input);
            return format.reader(Files.newByteChannel(file, StandardOpenOption.DELETE_ON_CLOSE), limits);
        }
        return mode.equals("buffer") ? format.reader(Bytes.wrap(input), limits) : format.reader(Request.trickle(input), limits);
    }

    private static String pack(boolean streams, Request request) throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        WireWriter buffer = new WireWriter();
        StringBuilder outcomes = new StringBuilder();
        try (RecordWriter writer = Request.format(request.word()).writer(streams ? stream : buffer)) {
            for (Request.Written record : request.records()) {
                try {
                    if (streams) {
                        writer.write(record.attributes(), record.size(), Request.trickle(record.content()));
                    } else {
                        writer.write(record.flowFile());
                    }
                    outcomes.append("ok ");
                } catch (DataException e) {
                    outcomes.append(e.kind()).append(' ');
                }
            }
        }
        return outcomes + Replies.bytes(streams ? stream.toByteArray() : buffer.toByteArray());
    }
}
