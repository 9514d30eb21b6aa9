package io.github.ffgen.net;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** Runs blocking calls in the background. For ffgen's own use. */
public final class Tasks {
    /** Daemon threads, made as needed. */
    public static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "ffgen");
        thread.setDaemon(true);
        return thread;
    });

    private Tasks() {}

    /** Starts a call. Cancelling the result interrupts it. */
    public static <T> CompletableFuture<T> submit(Executor executor, Callable<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        FutureTask<Void> task = new FutureTask<>(() -> {
            try {
                result.complete(call.call());
            } catch (Exception | Error e) {
                result.completeExceptionally(e);
            }
            return null;
        });
        result.whenComplete((value, failure) -> {
            if (result.isCancelled()) {
                task.cancel(true);
            }
        });
        executor.execute(task);
        return result;
    }
}
