package io.freshstats.status;

import io.freshstats.model.TableName;
import java.time.Instant;
import java.util.Optional;

/**
 * A table's state, and the reason for it.
 *
 * @param reason one or more whole sentences
 * @param remedy the command that makes the table fresh, once the cause of any failure is gone
 * @param refreshed when a refresh last left the table's totals true
 * @param unfinished whether a refresh is under way or was cut short
 */
public record TableStatus(
        TableName name,
        Freshness state,
        String reason,
        Optional<String> remedy,
        Optional<Instant> refreshed,
        boolean unfinished) {

    /** Such as "State: stale. The reason. To put it right, run: the remedy". */
    public String describe() {
        return "State: %s. %s%s"
                .formatted(
                        state,
                        reason,
                        remedy.map(command -> "\nTo put it right, run: " + command)
                                .orElse(""));
    }
}
