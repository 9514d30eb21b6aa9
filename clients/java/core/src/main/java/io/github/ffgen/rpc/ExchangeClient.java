package io.github.ffgen.rpc;

import io.github.ffgen.FlowFileReply;
import io.github.ffgen.FlowFileRequest;
import io.github.ffgen.WireWriter;
import io.github.ffgen.net.Tasks;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Posts a bare {@link FlowFileRequest} and reads a bare {@link FlowFileReply}. It is safe for concurrent use. */
public final class ExchangeClient {
    private final RpcOptions options;
    private final Link link;

    /** Makes a client of one URL. */
    public ExchangeClient(URI url, RpcOptions options) {
        this.options = options.copy();
        this.link = new HttpLink(url, this.options);
    }

    /** Sends a request once, and returns the reply whatever its response code. */
    public FlowFileReply exchange(FlowFileRequest request) throws IOException {
        WireWriter body = new WireWriter(options.limits);
        options.protocol.append(request, body);
        return link.exchange(body, FlowFileReply::read);
    }

    /** Calls {@link #exchange} on the executor. */
    public CompletableFuture<FlowFileReply> exchangeAsync(FlowFileRequest request) {
        return Tasks.submit(options.executor, () -> exchange(request));
    }
}
