package io.github.ffgen.rpc;

import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.Decoder;
import io.github.ffgen.WireWriter;
import io.github.ffgen.net.BoundedBody;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Posts each message. */
final class HttpLink implements Link {
    private final RpcOptions options;
    private final HttpClient client;
    private final HttpRequest.Builder template;
    private final String server;

    HttpLink(URI url, RpcOptions options) {
        if (options.tls != null && !"https".equalsIgnoreCase(url.getScheme())) {
            throw new IllegalArgumentException("TLS needs an https URL");
        }
        this.options = options;
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        client = (options.tls == null ? builder : builder.sslContext(options.tls)).build();
        String mediaType = options.protocol.mediaType();
        template = HttpRequest.newBuilder(url).header("Content-Type", mediaType).header("Accept", mediaType);
        options.headers.forEach(template::setHeader);
        server = url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    @Override
    public <T> T exchange(WireWriter message, Decoder<T> reply) throws IOException {
        HttpResponse<Bytes> answer = post(template.copy().POST(HttpRequest.BodyPublishers.ofByteArray(message.array(), 0, message.size())).build());
        if (answer.statusCode() / 100 != 2) {
            throw new IOException(server + " answered with HTTP status " + answer.statusCode());
        }
        return reply == null ? null : options.protocol.borrow(reply, answer.body(), options.limits);
    }

    private HttpResponse<Bytes> post(HttpRequest request) throws IOException {
        Future<HttpResponse<Bytes>> pending = client.sendAsync(request, info -> new BoundedBody(options.limits.messageBytes()));
        try {
            return pending.get(options.timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new SocketTimeoutException(server + " did not answer within " + options.timeout.toMillis() + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the call was interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof DataException tooLarge) {
                throw tooLarge;
            }
            throw new IOException("the call to " + server + " failed: " + e.getCause(), e.getCause());
        } finally {
            pending.cancel(true);
        }
    }

    /** Java 17's client has no way to close, and ends when it is no longer referenced. */
    @Override
    public void close() {}
}
