package io.freshstats.hive;

import static io.freshstats.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.catalog.Freshstats;
import io.freshstats.model.Figures;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.sample.Sample;
import io.freshstats.scan.WatchedRunner;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table's folder or definition changes under freshstats, and no false figure comes of it. */
class ChangedTableTest extends RefreshFixture {
    @ParameterizedTest
    @ValueSource(strings = {"", "p=a"})
    void missingTableFolderFailsAndKeepsFiguresAndSummaries(String partition) throws IOException {
        createTable(partition.isEmpty() ? new String[0] : new String[] {partition});
        write(partition, "a", 0, 10);
        Figures before = figures(refresh());
        Path folder = warehouse.folder("t", "");
        Path away = Files.move(folder, folder.resolveSibling("unmounted"));

        assertFails(Kind.FAILED, this::refresh).withMessageContainingAll("does not exist", "Mount its volume");
        assertThat(warehouse.rows("t")).isEqualTo(10);
        assertThat(job.auditor().audit(List.of(table), List.of()).failed())
                .singleElement()
                .asString()
                .contains(folder.toString());

        Files.move(away, folder);
        RefreshResult mounted = refresh();
        assertThat(mounted.scanned().files()).isZero();
        assertThat(figures(mounted)).isEqualTo(before);
    }

    @Test
    void tablePropertyThatChangesDuringASampleIsFollowed() throws IOException {
        warehouse.createTable("t", "note string", "", created -> Warehouse.Format.TEXT.applyTo(created.getSd()));
        Files.writeString(Files.createDirectories(warehouse.folder("t", "")).resolve("a"), "note\nx\ny\n");
        WatchedRunner altering = watched().after(run -> {
            if (run == 1) {
                warehouse.alterTable("t", altered -> altered.putToParameters("skip.header.line.count", "1"));
            }
        });

        refresh(altering, Freshstats.sampled(whole(), new Sample(50, 1)));

        assertThat(warehouse.rows("t")).isEqualTo(2);
    }

    @Test
    void newColumnDoesNotTakeAStoredPartitionKeysValues() {
        warehouse.createTable("t", "id int", "dt string");
        warehouse.addPartitions("t", "dt=x");
        warehouse.writeParquet("t", "dt=x", "a", "SELECT range::INT AS id, 'x' AS dt FROM range(5)");
        warehouse.alterTable("t", altered -> altered.getSd().addToCols(new FieldSchema("note", "string", "")));

        RefreshResult result = refresh();

        assertThat(figures(result).column("note").orElseThrow().nulls()).hasValue(5);
        assertThat(result.notes()).isEmpty();
    }

    @Test
    void renamedColumnIsReadByPositionWithANote() {
        createTable("p=a");
        warehouse.alterTable("t", altered -> altered.getSd().setCols(Warehouse.fields("id int, remark string")));

        RefreshResult result = refresh();

        assertThat(figures(result).column("remark").orElseThrow().ndv()).hasValue(3);
        assertThat(result.notes()).singleElement().asString().contains("Column remark", "its position");
    }
}
