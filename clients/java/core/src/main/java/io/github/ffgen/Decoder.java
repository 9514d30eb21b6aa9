package io.github.ffgen;

/**
 * Says which type to decode. Every generated type has one in its {@code read} method, as in
 * {@code FlowFileRequest::read}.
 *
 * @param <T> the type
 */
@FunctionalInterface
public interface Decoder<T> {
    /** Runs the generated codec. */
    T read(Protocol protocol, WireReader reader);
}
