package io.freshstats.store;

import io.freshstats.model.Daemons;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jdbi.v3.core.Handle;

/** Gives each table one writer at a time, among all the processes that share a store. */
public final class Leases {
    /** How long a lease outlives its last renewal. */
    static final Duration TERM = Duration.ofSeconds(30);

    private static final String MACHINE = machine();

    private final Store store;
    private final ScheduledThreadPoolExecutor renewals = renewalThread();

    Leases(Store store) {
        this.store = store;
    }

    private static ScheduledThreadPoolExecutor renewalThread() {
        ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, Daemons.named("lease-renewal"));
        thread.setRemoveOnCancelPolicy(true);
        return thread;
    }

    /** Takes the table's lease, or fails as BUSY. */
    public Lease acquire(TableName table) {
        return tryAcquire(table)
                .orElseThrow(() -> new FreshstatsException(
                        Kind.BUSY, "Another freshstats is working on " + table + ". Try again when it has finished."));
    }

    /** Takes the table's lease if it is free, has run out, or belongs to a process on this machine that has ended. */
    public Optional<Lease> tryAcquire(TableName table) {
        String token = UUID.randomUUID().toString();
        boolean taken = store.write(Durability.DEFERRED, handle -> {
            long now = store.now(handle);
            handle.execute("DELETE FROM lease WHERE table_name = ? AND expires <= ?", table.toString(), now);
            releaseIfOrphaned(handle, table);
            return handle.execute(
                            "INSERT INTO lease (table_name, token, machine, process, expires) VALUES (?, ?, ?, ?, ?)"
                                    + " ON CONFLICT (table_name) DO NOTHING",
                            table.toString(),
                            token,
                            MACHINE,
                            ProcessHandle.current().pid(),
                            now + TERM.toMillis())
                    == 1;
        });
        return taken ? Optional.of(Lease.taken(store, table, token, renewals)) : Optional.empty();
    }

    private static void releaseIfOrphaned(Handle handle, TableName table) {
        handle.select("SELECT process FROM lease WHERE table_name = ? AND machine = ?", table.toString(), MACHINE)
                .mapTo(Long.class)
                .findOne()
                .filter(process -> ProcessHandle.of(process).isEmpty())
                .ifPresent(process -> handle.execute(
                        "DELETE FROM lease WHERE table_name = ? AND machine = ? AND process = ?",
                        table.toString(),
                        MACHINE,
                        process));
    }

    /** Equal for processes that can see each other's ids: one boot, one process namespace and one user. */
    private static String machine() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                    + System.getProperty("user.name");
        } catch (IOException notLinux) {
            return UUID.randomUUID().toString();
        }
    }

    void close() {
        renewals.shutdownNow();
    }
}
