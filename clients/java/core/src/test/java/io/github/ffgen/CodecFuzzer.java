package io.github.ffgen;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** A Jazzer target. The first byte chooses a codec, whose buffer and stream paths must agree on the rest. */
public final class CodecFuzzer {
    static final int CODECS = Protocol.values().length + 2;

    private CodecFuzzer() {}

    /** Checks one input. */
    public static void fuzzerTestOneInput(byte[] data) throws Exception {
        if (data.length == 0) {
            return;
        }
        int codec = (data[0] & 0xff) % CODECS;
        byte[] input = Arrays.copyOfRange(data, 1, data.length);
        JsonDocument.parse(Bytes.wrap(input)); // It must not throw, whatever it is given.
        if (codec < Protocol.values().length) {
            checkThrift(Protocol.values()[codec], input);
        } else {
            Format format = codec == CODECS - 1 ? Format.V2 : Format.V3;
            agree(outcome(() -> format.unpack(input)), outcome(() -> readAll(format.reader(trickle(input)))));
        }
    }

    private static void checkThrift(Protocol protocol, byte[] input) throws Exception {
        ByteArrayInputStream stream = trickle(input);
        Object streamed = outcome(() -> protocol.read(RecordSet::read, stream));
        if (streamed instanceof RecordSet value) {
            agree(value, RecordSet.decode(protocol, Arrays.copyOf(input, input.length - stream.available())));
            agree(value, RecordSet.decode(protocol, value.encode(protocol)));
        } else {
            agree(streamed, outcome(() -> RecordSet.decode(protocol, input)));
        }
    }

    static List<FlowFile> readAll(RecordReader reader) throws IOException {
        List<FlowFile> flowFiles = new ArrayList<>();
        for (FlowFileRecord record; (record = reader.next()) != null; ) {
            flowFiles.add(new FlowFile(record.attributes(), Bytes.wrap(record.content().readAllBytes())));
        }
        return flowFiles;
    }

    static ByteArrayInputStream trickle(byte[] input) {
        return new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 3));
            }
        };
    }

    private static Object outcome(Callable<?> decode) throws Exception {
        try {
            return decode.call();
        } catch (DataException e) {
            return e.getMessage();
        }
    }

    private static void agree(Object first, Object second) {
        if (!first.equals(second)) {
            throw new AssertionError(first + " differs from " + second);
        }
    }
}
