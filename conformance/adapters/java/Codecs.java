package adapter;

import io.github.ffgen.Bytes;
import io.github.ffgen.Decoder;
import io.github.ffgen.FlowFile;
import io.github.ffgen.FlowFileReply;
import io.github.ffgen.FlowFileRequest;
import io.github.ffgen.InvalidOperationException;
import io.github.ffgen.Limits;
import io.github.ffgen.Protocol;
import io.github.ffgen.RecordSet;
import io.github.ffgen.ResponseCode;
import io.github.ffgen.ThriftValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The requests about the SDK's own Thrift types, and the ways in which any value is decoded and encoded. */
final class Codecs {
    static final String[] MODES = {"buffer", "buffer-borrow", "stream"};

    private record Notation<T extends ThriftValue>(Decoder<T> decoder, Function<Request, T> parse, Function<T, String> show) {
        String decode(String mode, Protocol protocol, byte[] input, Limits limits) throws IOException {
            return show.apply(Codecs.decode(mode, protocol, decoder, input, limits));
        }
    }

    private static final Map<String, Notation<?>> TYPES = Map.of(
            "FlowFile",
            new Notation<>(FlowFile::read, Request::flowFile, Replies::flowFile),
            "FlowFileRequest",
            new Notation<>(
                    FlowFileRequest::read,
                    Request::flowFileRequest,
                    value -> value.getId() + " " + Replies.flowFile(value.getFlowFile())),
            "FlowFileReply",
            new Notation<>(
                    FlowFileReply::read,
                    words -> new FlowFileReply(ResponseCode.of(words.count()), words.number(), words.flowFile()),
                    Replies::flowFileReply),
            "RecordSet",
            new Notation<>(
                    RecordSet::read,
                    words -> new RecordSet(Stream.generate(words::flowFile).limit(words.count()).toList()),
                    value -> Replies.counted(value.getFlowFiles().stream().map(Replies::flowFile).toList())),
            "InvalidOperationException",
            new Notation<>(
                    InvalidOperationException::read,
                    words -> new InvalidOperationException(words.count(), words.text()),
                    value -> value.getCode() + " " + Replies.text(value.getDescription())));

    private Codecs() {}

    static void register(Map<String, Adapter.Handler> handlers) {
        for (String mode : MODES) {
            handlers.put("decode/" + mode, request -> {
                Limits limits = request.limits();
                Protocol protocol = request.protocol();
                return TYPES.get(request.word()).decode(mode, protocol, request.bytes(), limits);
            });
        }
        for (String mode : new String[] {"buffer", "stream"}) {
            handlers.put("encode/" + mode, request -> {
                Protocol protocol = request.protocol();
                return encode(mode, protocol, TYPES.get(request.word()).parse.apply(request));
            });
        }
    }

    static <T> T decode(String mode, Protocol protocol, Decoder<T> type, byte[] input, Limits limits) throws IOException {
        return switch (mode) {
            case "buffer" -> protocol.decode(type, Bytes.wrap(input), limits);
            case "buffer-borrow" -> protocol.borrow(type, Bytes.wrap(input), limits);
            default -> protocol.read(type, Request.trickle(input), limits);
        };
    }

    static String encode(String mode, Protocol protocol, ThriftValue value) throws IOException {
        if (!mode.equals("stream")) {
            return Replies.bytes(value.encode(protocol));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        protocol.write(value, out);
        return Replies.bytes(out.toByteArray());
    }
}
