package io.freshstats.model;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Work that runs on a thread of its own while the caller does something else. */
public final class Background<T> {
    private static final Executor THREADS = Executors.newCachedThreadPool(Daemons.named("background"));

    private final CompletableFuture<T> result;

    private Background(CompletableFuture<T> result) {
        this.result = result;
    }

    /** Starts the work at once, on an idle thread or a new one. */
    public static <T> Background<T> start(Supplier<T> work) {
        return new Background<>(CompletableFuture.supplyAsync(work, THREADS));
    }

    /** Waits for the end, even if the caller is interrupted. Gives the result, or throws what the work threw. */
    public T join() {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
