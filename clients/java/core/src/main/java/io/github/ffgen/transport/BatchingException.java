package io.github.ffgen.transport;

import io.github.ffgen.FlowFile;
import java.util.List;

/** The failure that stopped a {@link BatchingSender}, with the FlowFiles that it hands back. */
public final class BatchingException extends TransportException {
    private static final long serialVersionUID = 1;

    private final transient List<FlowFile> flowFiles;

    BatchingException(TransportException failure, List<FlowFile> flowFiles) {
        super(failure);
        this.flowFiles = List.copyOf(flowFiles);
    }

    /** Returns all that was added and is not known to be delivered, in order. */
    public List<FlowFile> flowFiles() {
        return flowFiles;
    }
}
