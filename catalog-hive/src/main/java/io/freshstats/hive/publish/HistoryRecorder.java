package io.freshstats.hive.publish;

import io.freshstats.model.Figures;
import io.freshstats.model.Json;
import io.freshstats.publish.PublishOptions;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.store.Store;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Records one run in its table's history, so that a later run can finish it after a crash or roll it back. */
final class HistoryRecorder {
    private final Store store;
    private final History history;
    private final Lease lease;
    private final TargetTable table;
    private final PublishOptions options;
    private long number;

    HistoryRecorder(Store store, History history, Lease lease, TargetTable table, PublishOptions options) {
        this.store = store;
        this.history = history;
        this.lease = lease;
        this.table = table;
        this.options = options;
    }

    /** Call this before any write of partitions' figures. It returns the run's number in the history. */
    long beginWriting() {
        return beginWriting(() -> table.currentWithStatistics().statistics());
    }

    /** The same before a write of the table's own figures, which have just been read. */
    long beginWriting(Update update) {
        return beginWriting(update::stored);
    }

    private long beginWriting(Supplier<Statistics> before) {
        lease.check();
        table.state().apply(state -> state.writersKnown(table.knownWriters()).writingBegan());
        return number(before);
    }

    /** Adds the entry of a run whose writes are all in the metastore. */
    void endWriting(String trigger, Update update, int partitions, Optional<Figures> figures) {
        add(
                number(update::stored),
                trigger,
                update.wanted(),
                partitions,
                update.changedColumns().size(),
                figures);
        table.state().apply(state -> state.writingEnded(options.command().isPresent()));
    }

    /** A table's first entry is preceded by one for what the table held before. */
    private long number(Supplier<Statistics> before) {
        if (number == 0) {
            number = 1
                    + history.latestId(table.name()).orElseGet(() -> {
                        add(History.BEFORE_FRESHSTATS, "before freshstats", before.get(), 0, 0, Optional.empty());
                        return History.BEFORE_FRESHSTATS;
                    });
        }
        return number;
    }

    private void add(
            long id, String trigger, Statistics after, int partitions, int columns, Optional<Figures> figures) {
        History.Entry entry = new History.Entry(
                id, Instant.ofEpochMilli(store.now()), trigger, after.rows(), partitions, columns, figures);
        history.add(lease, entry, Json.write(after), options.retention());
    }
}
