package io.github.ffgen;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Objects;

/** Reads the records of a package, one at a time and in constant memory. {@link Format} makes one. */
public final class RecordReader implements RecordSource {
    private final RecordLayout layout;
    private final WireReader input;
    private final SeekableByteChannel seekable;

    private long number;
    private long size;
    private long unread;
    private boolean ended;
    private boolean unusable;

    RecordReader(RecordLayout layout, WireReader input, SeekableByteChannel seekable) {
        this.layout = layout;
        this.input = input;
        this.seekable = seekable;
    }

    @Override
    public FlowFileRecord next() throws IOException {
        RecordLayout.Header header = nextHeader();
        return header == null ? null : new FlowFileRecord(header.attributes(), size, new ContentStream());
    }

    /** Returns the next record with its content in memory, or null at the end. */
    public FlowFile nextFlowFile() throws IOException {
        RecordLayout.Header header = nextHeader();
        if (header == null) {
            return null;
        }
        if (size <= input.end - input.position) {
            input.begin(size);
            unread = 0;
            return new FlowFile(header.attributes(), input.readBytes((int) size));
        }
        if (size > Words.LONGEST_ARRAY && input.source != null) {
            throw FlowFileRecord.tooLargeToHold().inRecord(number);
        }
        return new FlowFile(header.attributes(), Bytes.wrap(new ContentStream().readAllBytes()));
    }

    /** Closes the underlying stream. */
    @Override
    public void close() throws IOException {
        unusable = true;
        if (input.source != null) {
            input.source.close();
        }
    }

    private RecordLayout.Header nextHeader() throws IOException {
        if (unusable) {
            throw new DataException(ErrorKind.UNUSABLE, "the reader is closed, or failed earlier").inRecord(number);
        }
        unusable = true;
        try {
            if (number > 0 && !ended) {
                finishRecord();
            }
            RecordLayout.Header header = null;
            if (!ended) {
                number++;
                header = layout.readHeader(input);
                unread = size = header.size();
            }
            unusable = false;
            return header;
        } catch (DataException e) {
            throw e.inRecord(number);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void finishRecord() throws IOException {
        if (unread > 0) {
            skipContent();
        }
        layout.readTrailer(input, size);
        ended = input.atEnd();
    }

    private void skipContent() throws IOException {
        while (unread > 0) {
            if (seekable != null && input.position == input.end) {
                long jump = Math.max(0, Math.min(unread, seekable.size() - seekable.position()));
                seekable.position(seekable.position() + jump);
                input.bypassed(jump);
                unread -= jump;
            }
            consume(unread > 0 ? buffered() : 0);
        }
    }

    /** Returns how many bytes of the content the buffer has, after waiting for one if need be. */
    private int buffered() throws IOException {
        if (input.position == input.end) {
            if (input.source == null) {
                throw cut();
            }
            input.bypassed(0);
            input.end = readSource(input.buffer, 0, input.buffer.length);
        }
        return (int) Math.min(unread, input.end - input.position);
    }

    private int readSource(byte[] target, int offset, int length) throws IOException {
        boolean before = unusable;
        unusable = true;
        int got = input.source.read(target, offset, length);
        if (got < 0) {
            throw cut();
        }
        unusable = before;
        return got;
    }

    private void consume(int count) {
        input.position += count;
        unread -= count;
    }

    private DataException cut() {
        unusable = true;
        return WireReader.truncated(unread, input.offset()).inField("content").inRecord(number);
    }

    private final class ContentStream extends InputStream {
        private final long owner = number;

        private boolean hasMore() {
            if (unusable || ended || owner != number) {
                throw new DataException(ErrorKind.UNUSABLE, "the reader has moved on, is closed, or failed earlier")
                        .inField("content")
                        .inRecord(owner);
            }
            return unread > 0;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, target.length);
            if (!hasMore() || length == 0) {
                return length == 0 ? 0 : -1;
            }
            int wanted = (int) Math.min(length, unread);
            if (input.source != null && input.position == input.end && wanted >= WireReader.STREAM_BUFFER) {
                int got = readSource(target, offset, wanted);
                input.bypassed(got);
                unread -= got;
                return got;
            }
            int count = Math.min(wanted, buffered());
            System.arraycopy(input.buffer, input.position, target, offset, count);
            consume(count);
            return count;
        }

        @Override
        public byte[] readAllBytes() throws IOException {
            return hasMore() ? readNBytes((int) Math.min(unread, Integer.MAX_VALUE)) : new byte[0];
        }

        @Override
        public long transferTo(OutputStream out) throws IOException {
            long total = unread;
            while (hasMore()) {
                int count = buffered();
                out.write(input.buffer, input.position, count);
                consume(count);
            }
            return total;
        }

        @Override
        public int available() {
            return hasMore() ? (int) Math.min(unread, input.end - input.position) : 0;
        }
    }
}
