package io.freshstats.scan.spark;

import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanFunction;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ScanTask;
import io.freshstats.storage.Storage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** Scans on Spark executors. Spark starts with the first scan, and starts again if the cluster has dropped it. */
public final class SparkRunner implements ScanRunner {
    private final Storage storage;
    private final Application application;

    private SparkRunner(Storage storage, Application application) {
        this.storage = storage;
        this.application = application;
    }

    /** Fails on an unknown master. The properties override Spark's defaults and those given to spark-submit. */
    public static SparkRunner on(Storage storage, String master, Map<String, String> sparkProperties) {
        Application application = new Application(master, Map.copyOf(sparkProperties));
        application.requireKnownMaster();
        return new SparkRunner(storage, application);
    }

    @Override
    public <R extends Serializable> void run(
            ScanFunction<R> function, List<ScanTask> tasks, Progress progress, Listener<R> listener) {
        progress.planned(tasks.stream().mapToLong(ScanTask::bytes).sum());
        if (!tasks.isEmpty()) {
            SparkScan.run(application.context(), storage, function, tasks, progress, listener);
        }
    }

    @Override
    public void close() {
        application.close();
    }
}
