package io.github.ffgen.rpc;

import io.github.ffgen.Decoder;
import io.github.ffgen.WireWriter;
import java.io.Closeable;
import java.io.IOException;

/** Carries messages to a server. */
interface Link extends Closeable {
    /** Sends a message and, unless {@code reply} is null, decodes its answer. */
    <T> T exchange(WireWriter message, Decoder<T> reply) throws IOException;
}
