package io.freshstats.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads splits through a read-ahead and on every core, as a scan does. */
final class WholeFiles {
    private WholeFiles() {}

    static <T> List<T> read(Storage storage, List<Split> splits, FileRead<T> read) throws IOException {
        try (ReadAhead ahead = storage.readAhead()) {
            List<Call<T>> reads = new ArrayList<>();
            for (Split split : splits) {
                ReadAhead.Part part =
                        ahead.add(List.of(split), (from, same) -> List.of(new ByteRange(same.start(), same.length())));
                reads.add(() -> {
                    try (part) {
                        return read.read(part.storage(), split);
                    }
                });
            }
            return Threads.map(reads, Threads.CORES, Call::run);
        }
    }
}
