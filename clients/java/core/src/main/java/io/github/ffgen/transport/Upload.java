package io.github.ffgen.transport;

import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A request's body that the caller's thread writes, waiting at most the timeout for the network to take each piece. */
final class Upload extends OutputStream implements HttpRequest.BodyPublisher, Flow.Subscription {
    private static final int PIECE = 128 << 10;

    private final long timeoutNanos;
    private ByteBuffer piece;
    private boolean finished;
    private Exception stall;

    private Flow.Subscriber<? super ByteBuffer> subscriber;
    private long demand;
    private boolean stopped;

    Upload(Duration timeout) {
        timeoutNanos = timeout.toNanos();
    }

    @Override
    public long contentLength() {
        return -1;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> network) {
        network.onSubscribe(this);
        synchronized (this) {
            subscriber = network;
            notifyAll();
        }
    }

    @Override
    public synchronized void request(long count) {
        demand = demand + count < 0 ? Long.MAX_VALUE : demand + count;
        notifyAll();
    }

    @Override
    public void cancel() {
        stop();
    }

    /** Notes that the request has ended, with an answer or a failure of its own. */
    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    synchronized boolean wasStopped() {
        return stopped;
    }

    /** Tells whether the last byte was handed to the network. */
    boolean isFinished() {
        return finished;
    }

    /** Returns the timeout or interrupt that ended a wait, or null. */
    Exception stall() {
        return stall;
    }

    synchronized void awaitDemand() throws IOException {
        long deadline = System.nanoTime() + timeoutNanos;
        try {
            while (!stopped && (subscriber == null || demand == 0)) {
                if (deadline - System.nanoTime() <= 0) {
                    throw new TimeoutException();
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (TimeoutException | InterruptedException e) {
            stall = e;
        }
        if (stopped || stall != null) {
            throw new IOException("the request has ended");
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int at = offset, end = offset + length; at < end; ) {
            if (piece == null || !piece.hasRemaining()) {
                publish();
                piece = ByteBuffer.allocate(PIECE);
            }
            int count = Math.min(end - at, piece.remaining());
            piece.put(bytes, at, count);
            at += count;
        }
    }

    void finish() throws IOException {
        publish();
        awaitDemand();
        finished = true;
        subscriber.onComplete();
    }

    private void publish() throws IOException {
        if (piece != null) {
            synchronized (this) {
                awaitDemand();
                demand--;
            }
            subscriber.onNext(piece.flip());
        }
    }
}
