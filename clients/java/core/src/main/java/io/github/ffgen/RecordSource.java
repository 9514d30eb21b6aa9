package io.github.ffgen;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Records that come one at a time. The content of each is valid until the next is asked for. */
@FunctionalInterface
public interface RecordSource extends Closeable, Iterable<FlowFileRecord> {
    /** Skips what is left of the last record's content, and returns the next record, or null at the end. */
    FlowFileRecord next() throws IOException;

    @Override
    default void close() throws IOException {}

    /** Iterates once over what {@link #next} returns. An I/O error becomes an {@link UncheckedIOException}. */
    @Override
    default Iterator<FlowFileRecord> iterator() {
        return new Iterator<>() {
            private FlowFileRecord ahead;

            @Override
            public boolean hasNext() {
                try {
                    return ahead != null || (ahead = RecordSource.this.next()) != null;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public FlowFileRecord next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                FlowFileRecord record = ahead;
                ahead = null;
                return record;
            }
        };
    }
}
