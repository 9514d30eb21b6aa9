package io.github.ffgen;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Writes the records of a package, in constant memory. {@link Format} makes one.
 *
 * <p>A record whose header is refused leaves no trace, and the writer goes on. After a failure in
 * mid-record, that record is incomplete and the writer answers {@link ErrorKind#UNUSABLE}.
 */
public final class RecordWriter implements Closeable, Flushable {
    private static final int BATCH = 64 << 10;

    private final RecordLayout layout;
    private final OutputStream out;

    /** Bytes on their way to the stream, or the stream itself when that is a buffer. */
    private final WireWriter pending;

    private long written;
    private boolean unusable;
    private boolean closed;

    RecordWriter(RecordLayout layout, OutputStream out) {
        this.layout = layout;
        this.out = out;
        this.pending = out instanceof WireWriter buffer ? buffer : new WireWriter();
    }

    /** Writes a FlowFile that is in memory. */
    public void write(FlowFile flowFile) throws IOException {
        Bytes content = flowFile.getContent();
        begin(flowFile.getAttributes(), content == null ? 0 : content.size, content);
        if (pending == out || content.size < BATCH) {
            pending.write(content);
        } else {
            drain();
            content.writeTo(out);
        }
        end(content.size);
    }

    /** Writes a record, reading its content to the end. The content is not closed. */
    public void write(FlowFileRecord record) throws IOException {
        write(record.attributes(), record.size(), record.content());
    }

    /** Writes a record whose content must have exactly {@code size} bytes. The content is not closed. */
    public void write(Attributes attributes, long size, InputStream content) throws IOException {
        begin(attributes, size, content);
        boolean whole = false;
        try {
            copy(size, content);
            whole = true;
        } finally {
            if (!whole && pending.position > 0) {
                pending.position--; // Without its last byte, no reader takes the record for whole.
            }
        }
        end(size);
    }

    /** Passes what has been written on to the stream, and flushes that. */
    @Override
    public void flush() throws IOException {
        drain();
        out.flush();
    }

    /** Flushes and closes the stream. */
    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = unusable = true;
            try (out) {
                flush();
            }
        }
    }

    private void begin(Attributes attributes, long size, Object content) {
        if (unusable) {
            throw new DataException(ErrorKind.UNUSABLE, "the writer is closed, or failed earlier").inRecord(written + 1);
        }
        int start = pending.position;
        try {
            if (attributes == null || content == null) {
                String part = attributes == null ? "attributes" : "content";
                throw new DataException(ErrorKind.MISSING_FIELD, "it is null").inField(part);
            }
            if (size < 0) {
                throw new DataException(ErrorKind.INVALID_VALUE, "the size is negative").inField("content");
            }
            layout.writeHeader(pending, attributes, size);
        } catch (DataException e) {
            pending.position = start;
            throw e.inRecord(written + 1);
        }
        unusable = true;
    }

    /** The record's last byte is still pending when this returns, or finds that the content goes on. */
    private void copy(long size, InputStream content) throws IOException {
        for (long left = size; left > 0; ) {
            if (pending.position >= BATCH) {
                drain();
            }
            int wanted = (int) Math.min(left, BATCH);
            int at = pending.reserve(wanted);
            int got = content.read(pending.buffer, at, wanted);
            if (got < 0) {
                throw wrongSize("the content has " + (size - left) + " bytes, not " + size);
            }
            pending.position += got;
            left -= got;
        }
        if (content.read() >= 0) {
            throw wrongSize("the content has more than " + size + " bytes");
        }
    }

    private DataException wrongSize(String detail) {
        return new DataException(ErrorKind.CONTENT_SIZE, detail).inField("content").inRecord(written + 1);
    }

    private void end(long size) throws IOException {
        layout.writeTrailer(pending, size);
        if (pending.position >= BATCH) {
            drain();
        }
        written++;
        unusable = false;
    }

    private void drain() throws IOException {
        if (pending != out && pending.position > 0) {
            int count = pending.position;
            boolean before = unusable;
            pending.reset();
            unusable = true;
            out.write(pending.buffer, 0, count);
            unusable = before;
        }
    }
}
