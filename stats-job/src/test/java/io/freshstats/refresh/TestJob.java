package io.freshstats.refresh;

import io.freshstats.audit.Auditor;
import io.freshstats.metastore.Metastore;
import io.freshstats.metastore.MetastoreOptions;
import io.freshstats.model.TableName;
import io.freshstats.publish.PublishOptions;
import io.freshstats.publish.Publisher;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ThreadRunner;
import io.freshstats.storage.Storage;
import io.freshstats.store.Store;
import java.util.Map;
import java.util.function.Function;

/** The job's real parts, wired to a test's metastore and store. */
public final class TestJob implements AutoCloseable {
    public final Metastore metastore;
    public final Store store;
    public final Storage storage;
    public final ScanRunner runner;
    public final Publisher publisher;
    public volatile RefreshOptions options = RefreshOptions.DEFAULT;

    /** With a store that is deleted on closing. */
    public TestJob(String metastoreUri) {
        this(metastoreUri, Store.temporary(), table -> PublishOptions.DEFAULT);
    }

    /** Closing the job closes the store. */
    public TestJob(String metastoreUri, Store store, Function<TableName, PublishOptions> publishOptions) {
        this.metastore = new Metastore(MetastoreOptions.of(metastoreUri));
        this.store = store;
        this.storage = new Storage(Map.of());
        this.runner = new ThreadRunner(storage, 2);
        this.publisher = new Publisher(metastore, store, publishOptions);
    }

    public Refresher refresher(ScanRunner scans) {
        return new Refresher(
                metastore, store, storage, publisher, new Refresher.Runners(scans, scans), table -> options);
    }

    public Auditor auditor() {
        return new Auditor(metastore, store, storage, publisher, table -> options);
    }

    /** Refreshes the whole of {@code DB.TABLE}. */
    public RefreshResult refresh(String table, RefreshRequest.Flag... flags) {
        return refresh(RefreshRequest.of(TableName.parse(table), "test", flags));
    }

    public RefreshResult refresh(RefreshRequest request) {
        return refresher(runner).refresh(request, Progress.NONE);
    }

    @Override
    public void close() {
        runner.close();
        metastore.close();
        store.close();
    }
}
