package io.github.ffgen;

/** The bytes around a record's content. All layouts but V1's are generated from the wire spec. */
public interface RecordLayout {
    /**
     * What comes before the content.
     *
     * @param attributes the record's attributes
     * @param size how many bytes of content follow
     */
    record Header(Attributes attributes, long size) {}

    /** Returns the media type, which is empty when the layout is not a package format. */
    String mediaType();

    /** Writes what comes before the content. */
    void writeHeader(WireWriter writer, Attributes attributes, long size);

    /** Reads what comes before the content. */
    Header readHeader(WireReader reader);

    /** Writes what follows content of this size. */
    default void writeTrailer(WireWriter writer, long size) {}

    /** Reads what lies between content of this size and the next record or the end of the input. */
    default void readTrailer(WireReader reader, long size) {}
}
