package io.github.ffgen.transport;

import io.github.ffgen.FlowFile;
import io.github.ffgen.FlowFileRecord;
import io.github.ffgen.RecordSource;
import io.github.ffgen.RecordWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** How far one send has come through its batch. */
final class BatchCursor implements Closeable {
    /** Runs after each record, which is numbered from 1. */
    interface Boundary {
        void after(long number) throws IOException;
    }

    private final Batch batch;
    private RecordSource source;
    private FlowFileRecord first;
    private boolean started;

    BatchCursor(Batch batch) {
        this.batch = batch;
    }

    boolean canRestart() {
        return batch.replayable || !started;
    }

    /** Goes to the start, and tells whether there is a record. */
    boolean restart() throws IOException {
        if (batch.flowFiles != null) {
            return !batch.flowFiles.isEmpty();
        }
        if (source == null || started) {
            close();
            started = false;
            source = batch.opener.open();
            first = source.next();
        }
        return first != null;
    }

    void writeTo(RecordWriter writer, Boundary boundary) throws IOException {
        started = true;
        long number = 0;
        if (batch.flowFiles != null) {
            for (FlowFile flowFile : batch.flowFiles) {
                writer.write(flowFile);
                boundary.after(++number);
            }
        }
        FlowFileRecord record = first;
        first = null;
        for (; record != null; record = source.next()) {
            try (InputStream content = record.content()) {
                writer.write(record.attributes(), record.size(), content);
            }
            boundary.after(++number);
        }
        writer.flush();
    }

    /** A failure to close is only logged, since it says nothing about what was delivered. */
    @SuppressWarnings("try") // The statement is there to close both, whichever fails.
    @Override
    public void close() {
        try (RecordSource records = source;
                InputStream unread = first == null ? null : first.content()) {
            source = null;
            first = null;
        } catch (IOException e) {
            Sender.LOG.log(System.Logger.Level.WARNING, "a batch failed to close", e);
        }
    }
}
