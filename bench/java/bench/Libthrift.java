package bench;

import apache.io.github.ffgen.FlowFileRequest;
import apache.io.github.ffgen.ThriftFlowFile;
import io.github.ffgen.Protocol;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import org.apache.thrift.TBase;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TJSONProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.AutoExpandingBufferWriteTransport;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransport;

/** Apache's generated code at its fastest: binary fields are not copied, and protocols and unsynchronised transports are reused. */
final class Libthrift {
    private final AutoExpandingBufferWriteTransport output = new AutoExpandingBufferWriteTransport(new TConfiguration(), 4096, 0);
    private final TMemoryInputTransport input = new TMemoryInputTransport();
    private final TProtocol writer;
    private final TProtocol reader;

    Libthrift(Protocol protocol) throws TException {
        writer = protocol(protocol, output);
        reader = protocol(protocol, input);
    }

    private static TProtocol protocol(Protocol protocol, TTransport transport) {
        return switch (protocol) {
            case BINARY -> new TBinaryProtocol(transport);
            case COMPACT -> new TCompactProtocol(transport);
            case JSON -> new TJSONProtocol(transport);
        };
    }

    Object encode(TBase<?, ?> value) throws TException {
        output.reset();
        value.write(writer);
        return output;
    }

    <T extends TBase<?, ?>> T decode(T empty, byte[] bytes) throws TException {
        input.reset(bytes);
        empty.read(reader);
        return empty;
    }

    static Row.Operation operation(Row row) throws Exception {
        Libthrift codec = new Libthrift(row.protocol());
        FlowFileRequest[] requests = Arrays.stream(row.requests()).map(Libthrift::convert).toArray(FlowFileRequest[]::new);
        byte[][] encoded = row.encoded();
        String[][] keys = row.keys();
        String[][] pairs = row.pairs();
        return switch (row.verb()) {
            case "build" -> i -> codec.encode(
                    new FlowFileRequest(requests[i].id, new ThriftFlowFile(Row.fill(new HashMap<>(), pairs[i]), requests[i].flowFile.content)));
            case "encode" -> i -> codec.encode(requests[i]);
            case "decode" -> i -> owned(codec.decode(new FlowFileRequest(), encoded[i]), encoded[i]);
            case "borrow" -> i -> codec.decode(new FlowFileRequest(), encoded[i]);
            default -> i -> {
                FlowFileRequest request = owned(codec.decode(new FlowFileRequest(), encoded[i]), encoded[i]);
                Row.edit(request.flowFile.attributes, keys[i]);
                return codec.encode(request);
            };
        };
    }

    static FlowFileRequest convert(io.github.ffgen.FlowFileRequest ours) {
        ByteBuffer content = ByteBuffer.wrap(ours.getFlowFile().getContent().toByteArray());
        return new FlowFileRequest(ours.getId(), new ThriftFlowFile(new HashMap<>(ours.getFlowFile().getAttributes()), content));
    }

    /** Copies the content out, unless the protocol has done so. */
    private static FlowFileRequest owned(FlowFileRequest request, byte[] input) {
        ByteBuffer content = request.flowFile.content;
        if (content.array() == input) {
            request.flowFile.content = ByteBuffer.wrap(Arrays.copyOfRange(input, content.position(), content.limit()));
        }
        return request;
    }
}
