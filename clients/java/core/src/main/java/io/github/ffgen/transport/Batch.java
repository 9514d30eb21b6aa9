package io.github.ffgen.transport;

import io.github.ffgen.FlowFile;
import io.github.ffgen.RecordSource;
import java.io.IOException;
import java.util.List;

/** The records of one send, which are delivered all together or not at all. The client closes sources and their contents. */
public final class Batch {
    /** Opens the records of a batch from their start. */
    @FunctionalInterface
    public interface Opener {
        /** Returns the records. */
        RecordSource open() throws IOException;
    }

    final List<FlowFile> flowFiles;
    final Opener opener;
    final boolean replayable;

    private Batch(List<FlowFile> flowFiles, Opener opener, boolean replayable) {
        this.flowFiles = flowFiles;
        this.opener = opener;
        this.replayable = replayable;
    }

    /** Returns a batch of FlowFiles in memory. */
    public static Batch of(List<FlowFile> flowFiles) {
        return new Batch(List.copyOf(flowFiles), null, true);
    }

    /** Returns a batch that is opened anew for each attempt, such as {@code () -> Format.V3.reader(file)}. */
    public static Batch replayable(Opener opener) {
        return new Batch(null, opener, true);
    }

    /** Returns a batch that is tried again only while none of its content has been read. */
    public static Batch once(RecordSource records) {
        return new Batch(null, () -> records, false);
    }
}
