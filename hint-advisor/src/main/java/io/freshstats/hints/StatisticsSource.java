package io.freshstats.hints;

import io.freshstats.metastore.Metastore;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.TableName;
import io.freshstats.table.PartitionInfo;
import io.freshstats.table.TableInfo;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What the advisor reads of a metastore. It writes nothing, and asks for nothing twice. */
public interface StatisticsSource {
    Optional<TableInfo> table(TableName name);

    List<String> partitionNames(TableName name);

    void forEachPartition(TableInfo table, Collection<String> names, Consumer<PartitionInfo> action);

    List<ColumnFigures> columns(TableInfo table);

    static StatisticsSource of(Metastore metastore) {
        return new StatisticsSource() {
            @Override
            public Optional<TableInfo> table(TableName name) {
                return metastore.table(name);
            }

            @Override
            public List<String> partitionNames(TableName name) {
                return metastore.partitionNames(name);
            }

            @Override
            public void forEachPartition(TableInfo table, Collection<String> names, Consumer<PartitionInfo> action) {
                metastore.forEachPartition(table, names, action);
            }

            @Override
            public List<ColumnFigures> columns(TableInfo table) {
                return metastore.tableColumns(table);
            }
        };
    }
}
