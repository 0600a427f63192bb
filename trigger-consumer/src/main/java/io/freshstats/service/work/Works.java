package io.freshstats.service.work;

import io.freshstats.model.Json;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.store.queue.Work;
import io.freshstats.store.queue.Work.Priority;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Turns refresh requests into the queue's work, and back. */
public final class Works {
    /** Requests that mean the same give the same text, so that they coalesce. */
    private record Options(Optional<List<String>> columns, List<Flag> flags) {}

    private Works() {}

    public static Work of(RefreshRequest request, Priority priority) {
        return of(request, priority, Optional.empty());
    }

    public static Work of(RefreshRequest request, Priority priority, Optional<Instant> deadline) {
        Options options = new Options(
                request.columns()
                        .map(names -> names.stream()
                                .map(name -> name.toLowerCase(Locale.ROOT))
                                .distinct()
                                .sorted()
                                .toList()),
                request.flags().stream()
                        .filter(flag -> flag != Flag.UNATTENDED)
                        .sorted()
                        .toList());
        return new Work(
                request.table(), request.trigger(), request.partitions(), Json.write(options), priority, deadline);
    }

    static RefreshRequest request(Work work) {
        Options options = Json.read(work.options(), Options.class);
        Set<Flag> flags = EnumSet.of(Flag.UNATTENDED);
        flags.addAll(options.flags());
        return new RefreshRequest(
                work.table(), work.trigger(), work.partitions(), options.columns(), Optional.empty(), flags);
    }

    /** What takes up work that has had a run: the refresher remembers which partitions are left. */
    static Work rest(Work work, Priority priority) {
        RefreshRequest request = request(work);
        Set<Flag> flags = EnumSet.copyOf(request.flags());
        flags.remove(Flag.FULL);
        return of(
                new RefreshRequest(
                        work.table(),
                        work.trigger(),
                        Optional.of(Set.of()),
                        request.columns(),
                        Optional.empty(),
                        flags),
                priority,
                work.deadline());
    }

    static Work wholeTable(Work work) {
        return new Work(
                work.table(), work.trigger(), Optional.empty(), work.options(), work.priority(), work.deadline());
    }
}
