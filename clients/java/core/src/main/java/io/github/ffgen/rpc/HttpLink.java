package io.github.ffgen.rpc;

import io.github.ffgen.Bytes;
import io.github.ffgen.Decoder;
import io.github.ffgen.WireWriter;
import io.github.ffgen.net.BoundedBody;
import io.github.ffgen.net.Tasks;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;

/**
 * Posts each message. Handing work between threads is most of the cost of a small call, so the JDK's client
 * gets no threads but its selector. {@code HttpURLConnection} needs none at all, but cannot be interrupted
 * or held to a deadline, and either repeats a POST or waits a millisecond before it.
 */
final class HttpLink implements Link {
    /** The JDK copies all that is left of a piece whenever the socket takes a part of it. */
    private static final int PIECE = 128 << 10;

    private final RpcOptions options;
    private final HttpClient client;
    private final HttpRequest.Builder template;
    private final String server;
    private final boolean looksUpName;

    HttpLink(URI url, RpcOptions options) {
        if (options.tls != null && !"https".equalsIgnoreCase(url.getScheme())) {
            throw new IllegalArgumentException("TLS needs an https URL");
        }
        this.options = options;
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run);
        client = (options.tls == null ? builder : builder.sslContext(options.tls)).build();
        String mediaType = options.protocol.mediaType();
        template = HttpRequest.newBuilder(url).timeout(options.timeout).header("Content-Type", mediaType).header("Accept", mediaType);
        options.headers.forEach(template::setHeader);
        server = url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
        ProxySelector proxies = ProxySelector.getDefault();
        looksUpName = !url.getHost().matches("[0-9.]+|\\[.*]") || proxies != null && !proxies.select(url).equals(List.of(Proxy.NO_PROXY));
    }

    @Override
    public <T> T exchange(WireWriter message, Decoder<T> reply) throws IOException {
        Deadline deadline = new Deadline(server, options.timeout);
        HttpRequest request = template.copy().POST(withoutCopy(message)).build();
        // Nothing can cut a lookup short, so the caller's own thread must not make one.
        Bytes body = looksUpName ? deadline.await(Tasks.submit(Tasks.THREADS, () -> post(request, deadline))) : post(request, deadline);
        return reply == null ? null : options.protocol.borrow(reply, body, options.limits);
    }

    private static HttpRequest.BodyPublisher withoutCopy(WireWriter message) {
        return HttpRequest.BodyPublishers.fromPublisher(network -> {
            try (SubmissionPublisher<ByteBuffer> pieces = new SubmissionPublisher<>(Runnable::run, message.size() / PIECE + 2)) {
                pieces.subscribe(network);
                for (int left = message.size(); left > 0; left -= PIECE) {
                    pieces.submit(ByteBuffer.wrap(message.array(), message.size() - left, Math.min(left, PIECE)));
                }
            }
        }, message.size());
    }

    /** The request's own timeout ends with the answer's headers, so the body is awaited apart. */
    private Bytes post(HttpRequest request, Deadline deadline) throws IOException {
        HttpResponse<Flow.Publisher<List<ByteBuffer>>> answer;
        Bytes whole = Bytes.EMPTY;
        try {
            answer = client.send(request, HttpResponse.BodyHandlers.ofPublisher());
            if (answer.body() != null) { // A proxy's refusal of a tunnel has none.
                BoundedBody body = new BoundedBody(options.limits.messageBytes());
                answer.body().subscribe(body);
                whole = deadline.await(body.getBody());
            }
        } catch (HttpTimeoutException e) {
            throw deadline.missed();
        } catch (InterruptedException e) {
            throw Deadline.interrupted();
        } catch (IOException e) {
            throw e instanceof InterruptedIOException ? e : new IOException("the call to " + server + " failed: " + e, e);
        }
        if (answer.statusCode() / 100 != 2) {
            throw new IOException(server + " answered with HTTP status " + answer.statusCode());
        }
        return whole;
    }

    /** Java 17's client has no way to close, and ends when it is no longer referenced. */
    @Override
    public void close() {}
}
