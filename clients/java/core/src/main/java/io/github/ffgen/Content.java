package io.github.ffgen;

import java.io.InputStream;
import java.util.Objects;

/**
 * Content that is never held whole.
 *
 * @param size how many bytes the stream has
 * @param stream the bytes, which can be read once
 */
public record Content(long size, InputStream stream) {
    /** Checks that there is a stream. */
    public Content {
        Objects.requireNonNull(stream, "stream");
    }

    /** Returns a stream of bytes that are in memory. */
    public static Content of(Bytes bytes) {
        return new Content(bytes.size, bytes.open());
    }
}
