package io.github.ffgen;

import java.io.IOException;
import java.io.InputStream;

/**
 * A record of a package: a FlowFile whose content is a stream. The content of one that was read is
 * valid until its reader moves on.
 *
 * @param attributes the attributes
 * @param size how many bytes the content has
 * @param content the bytes, which can be read once
 */
public record FlowFileRecord(Attributes attributes, long size, InputStream content) {
    /** Returns a record whose content is that of a FlowFile in memory. */
    public static FlowFileRecord of(FlowFile flowFile) {
        return new FlowFileRecord(flowFile.getAttributes(), flowFile.getContent().size, flowFile.getContent().open());
    }

    /** Reads what is left of the content into memory. */
    public FlowFile toFlowFile() throws IOException {
        if (size > Words.LONGEST_ARRAY) {
            throw tooLargeToHold();
        }
        return new FlowFile(attributes, Bytes.wrap(content.readAllBytes()));
    }

    static DataException tooLargeToHold() {
        return new DataException(ErrorKind.TOO_LARGE, "content of 2 GiB or more can only be streamed").inField("content");
    }
}
