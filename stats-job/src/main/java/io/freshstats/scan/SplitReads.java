package io.freshstats.scan;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.storage.Split;
import io.freshstats.storage.Storage;
import io.freshstats.summary.Summaries;
import java.io.IOException;
import java.util.List;

/** Calls a format's reader, and turns whatever goes wrong into one message that names the file. */
public final class SplitReads {
    private SplitReads() {}

    /** Any use of a {@link FormatReader}. */
    public interface Read<T> {
        T run() throws IOException;
    }

    public static Summaries summarise(Storage storage, ReadSpec spec, List<Split> splits, Accumulators accumulators) {
        for (Split split : splits) {
            if (split.file().length() > 0) {
                naming(split, () -> {
                    Formats.reader(spec.layout().format()).read(storage, spec, split, accumulators);
                    return accumulators;
                });
            }
        }
        return accumulators.summaries();
    }

    public static <T> T naming(Split split, Read<T> read) {
        try {
            return read.run();
        } catch (IOException | RuntimeException e) {
            Kind kind = e instanceof FreshstatsException known ? known.kind() : Kind.FAILED;
            String reason = FreshstatsException.describe(e);
            throw new FreshstatsException(
                    kind,
                    reason.contains(split.location()) ? reason : "Cannot read " + split.location() + ": " + reason,
                    e);
        }
    }
}
