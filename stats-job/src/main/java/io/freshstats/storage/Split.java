package io.freshstats.storage;

import io.freshstats.model.DataFile;
import java.io.Serializable;

/**
 * A byte range of a file. Ranges that tile a file read each of its rows once: a row group, stripe, block or line
 * belongs to the range in which it starts.
 *
 * @param folder the location that the file's path is relative to
 */
public record Split(String folder, DataFile file, long start, long length) implements Serializable {
    public static Split whole(String folder, DataFile file) {
        return new Split(folder, file, 0, file.length());
    }

    public boolean contains(long offset) {
        return offset >= start && offset < start + length;
    }

    /** The file's full location, for opening it and for messages. */
    public String location() {
        return Locations.child(folder, file.path());
    }
}
