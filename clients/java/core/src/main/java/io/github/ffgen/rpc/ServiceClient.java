package io.github.ffgen.rpc;

import java.io.Closeable;
import java.io.IOException;

/** The base of generated clients. */
public abstract class ServiceClient implements Closeable {
    private final RpcChannel channel;

    /** Takes over a channel. */
    protected ServiceClient(RpcChannel channel) {
        this.channel = channel;
    }

    /** Returns the channel. */
    protected final RpcChannel rpcChannel() {
        return channel;
    }

    /** Closes the channel. */
    @Override
    public final void close() throws IOException {
        channel.close();
    }
}
