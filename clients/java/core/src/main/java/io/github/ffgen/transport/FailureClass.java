package io.github.ffgen.transport;

/** Why a transfer failed. */
public enum FailureClass {
    /** A name does not resolve, or a connection is refused or cut. */
    UNREACHABLE(true),
    /** A deadline passed. */
    TIMEOUT(true),
    /** The server applies back pressure. */
    BUSY(true),
    /** The port or the server cannot serve just now. */
    UNAVAILABLE(true),
    /** The two sides' checksums differ. */
    CHECKSUM(true),
    /** A certificate is not trusted, or has other names. */
    TLS(false),
    /** The client is not known, or no policy allows it. */
    DENIED(false),
    /** There is no such port or path. */
    NOT_FOUND(false),
    /** The server refused the request for another reason. */
    REJECTED(false),
    /** The answer is one that the protocol does not allow. */
    PROTOCOL(false),
    /** The batch or the handler failed, or a record cannot be written. */
    LOCAL(false),
    /** The thread was interrupted. */
    CANCELLED(false);

    private final boolean retried;

    FailureClass(boolean retried) {
        this.retried = retried;
    }

    /** Tells whether the cause may pass. */
    boolean isRetried() {
        return retried;
    }
}
