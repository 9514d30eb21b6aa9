package io.github.ffgen.transport;

import io.github.ffgen.DataException;
import io.github.ffgen.ErrorKind;
import io.github.ffgen.FlowFileRecord;
import io.github.ffgen.RecordSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The records that a handler gets. A failure to read them is remembered, whatever the handler makes of it. */
final class Received implements RecordSource {
    private final RecordSource packets;
    private FlowFileRecord first;
    private long count;
    private Exception failure;

    private interface Read<T> {
        T run() throws IOException;
    }

    /** Waits for the first record, so that a handler is called only when there is one. */
    Received(RecordSource packets) throws IOException {
        this.packets = packets;
        this.first = packets.next();
    }

    long count() {
        return count;
    }

    /** Returns the first failure to read, or null. */
    Exception failure() {
        return failure;
    }

    @Override
    public FlowFileRecord next() throws IOException {
        FlowFileRecord record = first != null ? first : watched(packets::next);
        first = null;
        if (record == null) {
            return null;
        }
        count++;
        InputStream content = record.content();
        return new FlowFileRecord(record.attributes(), record.size(), new InputStream() {
            @Override
            public int read() throws IOException {
                return watched(content::read);
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return watched(() -> content.read(target, offset, length));
            }

            @Override
            public byte[] readAllBytes() throws IOException {
                return watched(content::readAllBytes);
            }
        });
    }

    private <T> T watched(Read<T> read) throws IOException {
        try {
            return read.run();
        } catch (IOException | UncheckedIOException | DataException e) {
            boolean handlersFault = e instanceof DataException bad && bad.kind() == ErrorKind.UNUSABLE;
            failure = failure != null || handlersFault ? failure : e;
            throw e;
        }
    }
}
