package io.github.ffgen.rpc;

import io.github.ffgen.Bytes;
import io.github.ffgen.Decoder;
import java.io.Closeable;
import java.io.IOException;

/** Carries messages to a server. */
interface Link extends Closeable {
    /** Sends a message and, unless {@code reply} is null, decodes its answer. */
    <T> T exchange(Bytes message, Decoder<T> reply) throws IOException;
}
