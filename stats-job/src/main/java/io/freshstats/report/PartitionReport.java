package io.freshstats.report;

import io.freshstats.metastore.Metastore;
import io.freshstats.table.Counts;
import io.freshstats.table.TableInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/** The counts that the metastore holds for a partition. */
public record PartitionReport(String name, OptionalLong rows, OptionalLong files, OptionalLong bytes) {
    /** Sorted by name. */
    public static List<PartitionReport> read(Metastore metastore, TableInfo table, List<String> names) {
        List<PartitionReport> reports = new ArrayList<>();
        metastore.forEachPartition(table, names, partition -> {
            Counts counts = partition.counts();
            reports.add(new PartitionReport(partition.name(), counts.rows(), counts.files(), counts.bytes()));
        });
        reports.sort(Comparator.comparing(PartitionReport::name));
        return reports;
    }
}
