package io.freshstats.audit;

import io.freshstats.model.TableName;
import java.util.List;

/**
 * What an audit found.
 *
 * @param tables how many were examined
 * @param skipped the tables of a kind that freshstats cannot count
 * @param failed the tables that could not be examined in whole, such as for an unreadable folder
 * @param fixes a refresh for each table with findings that one would end, worst first
 */
public record AuditReport(
        int tables, List<Finding> findings, List<Omission> skipped, List<Omission> failed, List<Fix> fixes) {

    public record Omission(TableName table, String reason) {}

    /**
     * A refresh that would end some findings.
     *
     * @param bytes what the refresh would scan; 0 where the summaries only need publishing again
     */
    public record Fix(TableName table, long bytes) {}

    public AuditReport {
        findings = List.copyOf(findings);
        skipped = List.copyOf(skipped);
        failed = List.copyOf(failed);
        fixes = List.copyOf(fixes);
    }
}
