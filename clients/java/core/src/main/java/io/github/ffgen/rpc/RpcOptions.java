package io.github.ffgen.rpc;

import io.github.ffgen.Limits;
import io.github.ffgen.Protocol;
import io.github.ffgen.net.Tasks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;

/** How a client of a service or of the FlowFile exchange talks. Each client takes a copy. */
public final class RpcOptions {
    Protocol protocol = Protocol.BINARY;
    Duration timeout = Duration.ofSeconds(30);
    Limits limits = Limits.DEFAULT;
    SSLContext tls;
    Executor executor = Tasks.THREADS;
    final Map<String, String> headers = new LinkedHashMap<>();

    /** Starts with the binary protocol and a deadline of 30 seconds. */
    public RpcOptions() {}

    /** Sets the protocol. */
    public RpcOptions protocol(Protocol chosen) {
        protocol = chosen;
        return this;
    }

    /** Sets the deadline of each call, from connecting to the last byte of the reply. */
    public RpcOptions timeout(Duration most) {
        if (most.isNegative() || most.isZero()) {
            throw new IllegalArgumentException("the timeout must be positive");
        }
        timeout = most;
        return this;
    }

    /** Sets the limits on values. */
    public RpcOptions limits(Limits chosen) {
        limits = chosen;
        return this;
    }

    /** Turns TLS on for a socket, or sets the trust and identity of an {@code https} URL. Host names are checked. */
    public RpcOptions tls(SSLContext context) {
        tls = context;
        return this;
    }

    /** Sets where the calls that return a {@code CompletableFuture} run. Each holds a thread until it ends. */
    public RpcOptions executor(Executor chosen) {
        executor = chosen;
        return this;
    }

    /** Adds a header to each HTTP request. */
    public RpcOptions header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    RpcOptions copy() {
        RpcOptions copy = new RpcOptions().protocol(protocol).timeout(timeout).limits(limits).tls(tls).executor(executor);
        copy.headers.putAll(headers);
        return copy;
    }
}
