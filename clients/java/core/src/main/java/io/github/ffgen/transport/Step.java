package io.github.ffgen.transport;

/** A step of a transfer. */
public enum Step {
    /** Exchanging a user and password for a token. */
    LOGIN,
    /** Looking the port up. */
    SITE,
    /** Listing the nodes of the cluster. */
    PEERS,
    /** Asking ListenHTTP what it accepts. */
    NEGOTIATE,
    /** Opening a transaction. */
    CREATE,
    /** Moving the records. */
    TRANSFER,
    /** Confirming them. */
    COMMIT
}
