package io.freshstats.catalog;

import io.freshstats.audit.Auditor;
import io.freshstats.history.Rollback;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.refresh.Refresher;
import io.freshstats.sample.Sample;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.run.ThreadRunner;
import io.freshstats.storage.Storage;
import io.freshstats.store.Lease;
import io.freshstats.store.Store;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The product's real parts, wired to a test's catalog and store. Closing it closes the store. */
public class Freshstats implements AutoCloseable {
    public final Store store;
    public final Storage storage;
    public final ScanRunner runner;
    public final Catalog catalog;
    public volatile RefreshOptions options = RefreshOptions.DEFAULT;

    public Freshstats(Store store, Function<Store, Catalog> catalogs) {
        this(store, new Storage(Map.of()), catalogs.apply(store));
    }

    public Freshstats(Store store, Storage storage, Catalog catalog) {
        this.store = store;
        this.storage = storage;
        this.runner = new ThreadRunner(storage, 2);
        this.catalog = catalog;
    }

    public Refresher refresher(ScanRunner scans) {
        return new Refresher(catalog, store, new Refresher.Runners(scans, scans), table -> options);
    }

    public Auditor auditor() {
        return new Auditor(catalog, store, table -> options);
    }

    /** Refreshes the whole table. */
    public RefreshResult refresh(TableName table, RefreshRequest.Flag... flags) {
        return refresh(RefreshRequest.of(table, "test", flags));
    }

    public RefreshResult refresh(RefreshRequest request) {
        return refresher(runner).refresh(request, Progress.NONE);
    }

    /** The same request for a sample. */
    public static RefreshRequest sampled(RefreshRequest request, Sample sample) {
        return new RefreshRequest(
                request.table(),
                request.trigger(),
                request.partitions(),
                request.columns(),
                Optional.of(sample),
                request.flags());
    }

    public PublishedStatistics published(TableName table) {
        return catalog.load(table).statistics().read();
    }

    /** Works on the table as it is now, under its lease. */
    public <R> R leased(TableName table, BiFunction<Lease, Table, R> work) {
        try (Lease lease = store.leases().acquire(table)) {
            return work.apply(lease, catalog.load(table));
        }
    }

    public Rollback.Restored rollback(TableName table, OptionalLong id) {
        return leased(table, (lease, loaded) -> new Rollback(store).restore(lease, loaded, id));
    }

    public boolean release(TableName table) {
        return leased(table, (lease, loaded) -> loaded.statistics().release(lease));
    }

    @Override
    public void close() {
        runner.close();
        store.close();
    }
}
