package bench;

import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.FlowFile;
import io.github.ffgen.FlowFileRequest;
import io.github.ffgen.Format;
import io.github.ffgen.Limits;
import io.github.ffgen.Protocol;
import io.github.ffgen.RecordWriter;
import io.github.ffgen.ThriftValue;
import io.github.ffgen.WireWriter;
import java.io.IOException;

/** The Java SDK, through its public API. */
final class Ours {
    private Ours() {}

    static Row.Operation operation(Row row) throws IOException {
        return row.isPackage() ? packages(row) : thrift(row);
    }

    private static Row.Operation thrift(Row row) throws IOException {
        Protocol protocol = row.protocol();
        FlowFileRequest[] requests = row.requests();
        byte[][] encoded = row.encoded();
        String[][] keys = row.keys();
        String[][] pairs = row.pairs();
        WireWriter buffer = new WireWriter();
        return switch (row.verb()) {
            case "build" -> i -> {
                FlowFile flowFile = new FlowFile(Row.fill(new Attributes(), pairs[i]), requests[i].getFlowFile().getContent());
                return encode(protocol, new FlowFileRequest(requests[i].getId(), flowFile), buffer);
            };
            case "encode" -> i -> encode(protocol, requests[i], buffer);
            case "decode" -> i -> FlowFileRequest.decode(protocol, encoded[i]);
            case "borrow" -> i -> protocol.borrow(FlowFileRequest::read, encoded[i]);
            default -> i -> {
                FlowFileRequest request = FlowFileRequest.decode(protocol, encoded[i]);
                Row.edit(request.getFlowFile().getAttributes(), keys[i]);
                return encode(protocol, request, buffer);
            };
        };
    }

    static WireWriter encode(Protocol protocol, ThriftValue value, WireWriter buffer) {
        buffer.reset();
        protocol.append(value, buffer);
        return buffer;
    }

    private static Row.Operation packages(Row row) throws IOException {
        FlowFile[] flowFiles = row.flowFiles();
        byte[][] encoded = row.encoded();
        String[][] keys = row.keys();
        WireWriter buffer = new WireWriter();
        RecordWriter writer = Format.V3.writer(buffer);
        return switch (row.verb()) {
            case "pack" -> i -> pack(flowFiles[i], writer, buffer);
            case "unpack" -> i -> unpack(encoded[i]);
            default -> i -> {
                FlowFile flowFile = unpack(encoded[i]);
                Row.edit(flowFile.getAttributes(), keys[i]);
                return pack(flowFile, writer, buffer);
            };
        };
    }

    private static WireWriter pack(FlowFile flowFile, RecordWriter writer, WireWriter buffer) throws IOException {
        buffer.reset();
        writer.write(flowFile);
        return buffer;
    }

    private static FlowFile unpack(byte[] input) throws IOException {
        return Format.V3.reader(Bytes.wrap(input), Limits.DEFAULT).nextFlowFile();
    }
}
