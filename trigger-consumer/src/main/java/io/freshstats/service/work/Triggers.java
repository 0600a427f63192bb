package io.freshstats.service.work;

/**
 * Who asked for a refresh, as the history and the metrics name it. A coalesced job keeps the trigger that is first in
 * the alphabet, so those that name their table must sort before the others.
 */
public final class Triggers {
    public static final String EVENT = "event";
    public static final String HTTP = "http";
    public static final String NOTIFICATION = "notification";
    public static final String OBJECT = "object";

    public static final String RESUME = "resume";
    public static final String SWEEP = "sweep";

    private Triggers() {}

    /** Whether someone chose the table, and so should hear that it cannot be refreshed. */
    static boolean namesTable(String trigger) {
        return trigger.equals(EVENT) || trigger.equals(HTTP);
    }
}
