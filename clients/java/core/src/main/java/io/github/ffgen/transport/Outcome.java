package io.github.ffgen.transport;

/** What became of a batch whose send or receive failed. */
public enum Outcome {
    /** Nothing was committed. The server keeps a batch that was being received. */
    NOT_DELIVERED,
    /** The commit's answer was lost. Sending again may duplicate, and a stored batch may be offered again. */
    UNKNOWN
}
