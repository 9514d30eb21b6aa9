package io.github.ffgen;

/** A generated struct, union or exception. */
public interface ThriftValue {
    /** Runs the generated codec. Programs call {@link #encode} or {@link Protocol#write}. */
    void write(Protocol protocol, WireWriter writer);

    /** Returns the value's bytes. */
    default byte[] encode(Protocol protocol) {
        WireWriter writer = new WireWriter();
        write(protocol, writer);
        return writer.toByteArray();
    }
}
