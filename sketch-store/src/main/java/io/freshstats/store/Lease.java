package io.freshstats.store;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The right to write one table's summaries and statistics. It renews itself until it is closed. */
public final class Lease implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final long TERM_MILLIS = Leases.TERM.toMillis();

    private final Store store;
    private final TableName table;
    private final String token;
    private volatile Future<?> renewal = CompletableFuture.completedFuture(null);

    private Lease(Store store, TableName table, String token) {
        this.store = store;
        this.table = table;
        this.token = token;
    }

    /** The lease whose row was just written with this token. Its renewals begin. */
    static Lease taken(Store store, TableName table, String token, ScheduledExecutorService renewals) {
        Lease lease = new Lease(store, table, token);
        long period = TERM_MILLIS / 6;
        lease.renewal = renewals.scheduleWithFixedDelay(lease::tryRenew, period, period, TimeUnit.MILLISECONDS);
        return lease;
    }

    public TableName table() {
        return table;
    }

    /** Fails as BUSY unless the lease is ours for half a term more. Call it before each write to the metastore. */
    public void check() {
        boolean fresh = store.read(handle -> handle.select(
                        "SELECT 1 FROM lease WHERE table_name = ? AND token = ? AND expires > ?",
                        table.toString(),
                        token,
                        store.now(handle) + TERM_MILLIS / 2)
                .mapTo(Integer.class)
                .findOne()
                .isPresent());
        if (!fresh) {
            write(Durability.DEFERRED, handle -> 0);
        }
    }

    /** Runs a transaction that commits only while the lease is ours. Its first statement locks the lease's row. */
    public <T> T write(Function<Handle, T> transaction) {
        return write(Durability.AT_ONCE, transaction);
    }

    <T> T write(Durability durability, Function<Handle, T> transaction) {
        return store.write(durability, handle -> {
            int renewed = handle.execute(
                    "UPDATE lease SET expires = ? WHERE table_name = ? AND token = ?",
                    store.now(handle) + TERM_MILLIS,
                    table.toString(),
                    token);
            if (renewed == 0) {
                throw new FreshstatsException(
                        Kind.BUSY, "Another freshstats took over " + table + " while this one stalled. Try again.");
            }
            return transaction.apply(handle);
        });
    }

    private void tryRenew() {
        try {
            write(Durability.DEFERRED, handle -> 0);
        } catch (FreshstatsException e) {
            LOG.warn("The lease on {} was not renewed: {}", table, e.getMessage());
        }
    }

    @Override
    public void close() {
        renewal.cancel(false);
        // An interrupted thread gets no connection from the pool.
        boolean interrupted = Thread.interrupted();
        try {
            store.write(
                    Durability.DEFERRED,
                    handle -> handle.execute(
                            "DELETE FROM lease WHERE table_name = ? AND token = ?", table.toString(), token));
        } catch (FreshstatsException e) {
            LOG.warn("The lease on {} is left to run out: {}", table, e.getMessage());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
