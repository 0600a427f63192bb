package io.freshstats.scan;

import io.freshstats.model.FreshstatsException;

/** Ends a scan at its first failure, for a result that would be wrong without some file. */
public interface AllOrNothing<R> extends ScanRunner.Listener<R> {
    @Override
    default void failed(int task, FreshstatsException failure) {
        throw failure;
    }
}
