package io.github.ffgen.net;

import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.ErrorKind;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** Collects the body of an HTTP answer, and fails with {@link ErrorKind#TOO_LARGE} beyond a limit. For ffgen's own use. */
public final class BoundedBody implements HttpResponse.BodySubscriber<Bytes> {
    private final CompletableFuture<Bytes> body = new CompletableFuture<>();
    private final List<ByteBuffer> collected = new ArrayList<>();
    private final int mostBytes;
    private int size;
    private Flow.Subscription subscription;

    /** Makes a subscriber for one answer. */
    public BoundedBody(int mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Returns the whole body. Cancelling it drops the connection. */
    @Override
    public CompletableFuture<Bytes> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Flow.Subscription granted) {
        subscription = granted;
        body.whenComplete((bytes, failure) -> {
            if (body.isCancelled()) {
                granted.cancel();
            }
        });
        granted.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> parts) {
        for (ByteBuffer part : parts) {
            if (body.isDone() || part.remaining() > mostBytes - size) {
                onError(new DataException(ErrorKind.TOO_LARGE, "the answer has more than " + mostBytes + " bytes"));
                subscription.cancel();
                return;
            }
            size += part.remaining();
            collected.add(part);
        }
    }

    @Override
    public void onError(Throwable failure) {
        body.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        ByteBuffer whole = ByteBuffer.allocate(size);
        collected.forEach(whole::put);
        body.complete(Bytes.wrap(whole.array()));
    }
}
