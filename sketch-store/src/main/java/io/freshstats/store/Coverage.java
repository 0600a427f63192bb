package io.freshstats.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;

/**
 * Which state of a table the store's partitions describe. Those that are pending are yet to be looked at.
 *
 * @param definition a digest of the table's columns, location and format; empty before the first request
 * @param completeDefinition that digest when the summaries last covered every partition; empty if they never have
 * @param distributions whether any column had a distribution then
 * @param rules the revision of the reading rules under which the partitions were last planned
 * @param namesCompared when the partitions' names were last compared with the catalog's
 * @param version the snapshot whose changes were last recorded, for a table that has snapshots
 * @param rescan a digest of the partitions whose summaries a request has discarded, until a refresh comes to its end
 */
public record Coverage(
        @JsonProperty("shape") String definition,
        @JsonProperty("completeShape") String completeDefinition,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean distributions,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int rules,
        long namesCompared,
        Optional<String> version,
        Optional<String> rescan) {
    static final Coverage NONE = new Coverage("", "", false, 0, 0, Optional.empty(), Optional.empty());

    /** Whether any request has been planned. */
    public boolean hasBegun() {
        return !definition.isEmpty();
    }

    public boolean wasEverComplete() {
        return !completeDefinition.isEmpty();
    }

    public boolean wasCompleteAsDefinedNow() {
        return completeDefinition.equals(definition);
    }

    /** After every partition was made pending for a new definition or new rules. */
    public Coverage redefined(String digest, int revision) {
        return new Coverage(digest, completeDefinition, distributions, revision, namesCompared, version, rescan);
    }

    public Coverage namesComparedAt(long now) {
        return new Coverage(definition, completeDefinition, distributions, rules, now, version, rescan);
    }

    /** After every change up to a snapshot was made pending. */
    public Coverage plannedUpTo(Optional<String> snapshot) {
        return new Coverage(definition, completeDefinition, distributions, rules, namesCompared, snapshot, rescan);
    }

    public Coverage rescanBegun(String partitions) {
        return new Coverage(
                definition, completeDefinition, distributions, rules, namesCompared, version, Optional.of(partitions));
    }

    public Coverage rescanEnded() {
        return new Coverage(
                definition, completeDefinition, distributions, rules, namesCompared, version, Optional.empty());
    }

    /** After the totals of a full scan were published. */
    public Coverage completed(boolean withDistributions) {
        return new Coverage(definition, definition, withDistributions, rules, namesCompared, version, rescan);
    }
}
