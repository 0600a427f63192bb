package io.freshstats.iceberg.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;

import io.freshstats.catalog.StatisticsTarget;
import io.freshstats.catalog.TableFigures;
import io.freshstats.hive.metastore.EngineName;
import io.freshstats.hive.metastore.Metastore;
import io.freshstats.hive.metastore.PlainThrift;
import io.freshstats.hive.metastore.StoredColumn;
import io.freshstats.iceberg.IcebergRestServer;
import io.freshstats.iceberg.IcebergTable;
import io.freshstats.iceberg.LocalFileIO;
import io.freshstats.iceberg.TableEditor;
import io.freshstats.iceberg.adapter.IcebergColumns;
import io.freshstats.iceberg.hms.MetastoreOperations;
import io.freshstats.model.Column;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.Method;
import io.freshstats.model.TableName;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishOptions;
import io.freshstats.publish.PublishResult;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.store.Store;
import io.freshstats.summary.ColumnAccumulator;
import io.freshstats.summary.ColumnSummary;
import io.freshstats.summary.Summaries;
import io.freshstats.summary.ThetaKind;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.MetastoreWriters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/** A small table that another program writes, with a store that publishes figures counted from Iceberg's own reader. */
final class PublishedTable implements AutoCloseable {
    /** Row n has the id n, one of 7 cities, and is paid if n is even. */
    static final Schema SCHEMA = new Schema(
            optional(1, "id", Types.LongType.get()),
            optional(2, "City", Types.StringType.get()),
            optional(3, "paid", Types.BooleanType.get()));

    private static final AtomicInteger COUNT = new AtomicInteger();

    final TableName name;
    final Table writer;
    final Store store = Store.temporary();

    private final Optional<Metastore> metastore;
    private final Supplier<Table> loader;

    private PublishedTable(TableName name, Table writer, Optional<Metastore> metastore, Supplier<Table> loader) {
        this.name = name;
        this.writer = writer;
        this.metastore = metastore;
        this.loader = loader;
    }

    static PublishedTable in(MetastoreServer server) {
        return in(server, server.uri(), Map.of());
    }

    /** @param uri by which freshstats reaches the server */
    static PublishedTable in(MetastoreServer server, String uri, Map<String, String> properties) {
        TableName name = newName();
        Table writer = MetastoreWriters.create(
                server, name.database(), name.table(), SCHEMA, PartitionSpec.unpartitioned(), properties);
        Metastore metastore = new Metastore(PlainThrift.to(uri));
        return new PublishedTable(
                name,
                writer,
                Optional.of(metastore),
                () -> MetastoreOperations.open(metastore, new LocalFileIO(), name));
    }

    static PublishedTable in(IcebergRestServer server) {
        TableName name = newName();
        Table writer = server.create(name.toString(), SCHEMA, PartitionSpec.unpartitioned(), Map.of());
        return new PublishedTable(
                name,
                writer,
                Optional.empty(),
                () -> server.writer().loadTable(TableIdentifier.parse(name.toString())));
    }

    private static TableName newName() {
        return new TableName("published", "t" + COUNT.incrementAndGet());
    }

    boolean isInMetastore() {
        return metastore.isPresent();
    }

    Metastore metastore() {
        return metastore.orElseThrow();
    }

    /** Returns the new snapshot's id. */
    long append(long from, long to) {
        return append(writer, from, to);
    }

    static long append(Table through, long from, long to) {
        through.refresh();
        new TableEditor(through)
                .append(
                        FileFormat.AVRO,
                        LongStream.range(from, to)
                                .mapToObj(id -> row(through.schema(), id))
                                .toList());
        return through.currentSnapshot().snapshotId();
    }

    private static Record row(Schema schema, long id) {
        Record row = GenericRecord.create(schema);
        Map<Integer, Object> values = Map.of(1, id, 2, "city " + id % 7, 3, id % 2 == 0);
        schema.columns().forEach(field -> row.setField(field.name(), values.get(field.fieldId())));
        return row;
    }

    TableMetadata metadata() {
        writer.refresh();
        return IcebergTable.metadata(writer);
    }

    /** The figures of the named columns, or of all. */
    TableFigures count(String... columns) {
        List<Record> rows = new TableEditor(writer).rows();
        Map<Column, ColumnSummary> counted = new HashMap<>();
        for (Column column : IcebergColumns.of(writer.schema())) {
            if (columns.length == 0 || List.of(columns).contains(column.name())) {
                ColumnAccumulator values = new ColumnAccumulator(column.type(), null, Set.of(ThetaKind.THETA));
                rows.forEach(row -> add(values, row.getField(column.name())));
                counted.put(column, values.summary());
            }
        }
        Summaries summaries = new Summaries(rows.size(), counted);
        return new TableFigures(
                new Figures(rows.size(), 1, 1, Method.FULL, summaries.figures()), Optional.of(summaries), Map::of);
    }

    private static void add(ColumnAccumulator values, Object value) {
        if (value instanceof Long number) {
            values.addLong(number);
        } else if (value instanceof String text) {
            values.addBytes(text.getBytes(UTF_8), 0, text.length());
        } else if (value instanceof Boolean flag) {
            values.addBooleans(flag ? 1 : 0, flag ? 0 : 1);
        } else {
            values.addNulls(1);
        }
    }

    StatisticsTarget target() {
        return target(store, PublishOptions.DEFAULT);
    }

    StatisticsTarget target(Store from, PublishOptions options) {
        Table loaded = loader.get();
        return new IcebergPublisher(() -> from, table -> options)
                .target(IcebergTable.describe(name, IcebergTable.metadata(loaded)), loaded);
    }

    <T> T leased(BiFunction<StatisticsTarget, Lease, T> work) {
        return leased(store, work);
    }

    <T> T leased(Store from, BiFunction<StatisticsTarget, Lease, T> work) {
        try (Lease lease = from.leases().acquire(name)) {
            return work.apply(target(from, PublishOptions.DEFAULT), lease);
        }
    }

    PublishResult publish(String... columns) {
        return publish(store, Mode.WRITE, count(columns), () -> {});
    }

    /** @param duringScan runs between the start of the publication and its writes */
    PublishResult publish(Store from, Mode mode, TableFigures figures, Runnable duringScan) {
        return leased(from, (target, lease) -> {
            var publication = target.begin("test", mode, lease);
            duringScan.run();
            return publication.finish(Optional.of(figures));
        });
    }

    PublishResult restore(long entry) {
        return leased((target, lease) ->
                target.restore(lease, new History(store).find(name, entry).orElseThrow(), partitions -> {}));
    }

    List<History.Entry> history() {
        return new History(store).list(name, 100);
    }

    Optional<StatisticsFile> fileOf(long snapshot) {
        return metadata().statisticsFiles().stream()
                .filter(file -> file.snapshotId() == snapshot)
                .findFirst();
    }

    /** The NDVs that Spark finds, by column. */
    Map<String, Long> ndvs() {
        TableMetadata table = metadata();
        Map<String, Long> ndvs = new HashMap<>();
        fileOf(table.currentSnapshot().snapshotId()).stream()
                .flatMap(file -> file.blobMetadata().stream())
                .filter(blob -> blob.type().equals(StatisticsBlob.THETA))
                .forEach(blob -> ndvs.merge(
                        String.valueOf(
                                table.schema().findColumnName(blob.fields().get(0))),
                        Long.valueOf(blob.properties().get("ndv")),
                        (first, second) -> {
                            throw new AssertionError("Two sketches of one column");
                        }));
        return ndvs;
    }

    /** The rows that Impala finds in the metastore, by column. */
    Map<String, ColumnFigures> impalaRows() {
        Map<String, ColumnFigures> rows = new HashMap<>();
        StoredColumn.figuresOf(metastore()
                        .columnStatistics(metastore().table(name).orElseThrow())
                        .ofTable(EngineName.IMPALA))
                .forEach(row -> rows.put(row.name(), row));
        return rows;
    }

    /** A file's payloads in order, each under its blob's type and fields. */
    Map<String, byte[]> payloads(StatisticsFile file) {
        try (PuffinReader reader = Puffin.read(writer.io().newInputFile(file.path()))
                .withFileSize(file.fileSizeInBytes())
                .withFooterSize(file.fileFooterSizeInBytes())
                .build()) {
            Map<String, byte[]> payloads = new LinkedHashMap<>();
            reader.readAll(reader.fileMetadata().blobs())
                    .forEach(blob -> payloads.put(
                            blob.first().type() + blob.first().inputFields(), ByteBuffers.toByteArray(blob.second())));
            return payloads;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Blob foreignBlob(String type, int field, Map<String, String> properties) {
        var snapshot = metadata().currentSnapshot();
        return new Blob(
                type,
                List.of(field),
                snapshot.snapshotId(),
                snapshot.sequenceNumber(),
                ByteBuffer.wrap((type + field).getBytes(UTF_8)),
                null,
                properties);
    }

    /** Registers another program's file for the current snapshot. As Hive does, it lists no blob of a partition. */
    StatisticsFile analyseElsewhere(Blob... blobs) {
        String path = writer.location() + "/metadata/" + UUID.randomUUID() + ".stats";
        try (PuffinWriter puffin = Puffin.write(writer.io().newOutputFile(path)).build()) {
            List.of(blobs).forEach(puffin::add);
            puffin.finish();
            var listed = new ArrayList<>(GenericBlobMetadata.from(puffin.writtenBlobsMetadata()));
            listed.removeIf(blob -> blob.properties().containsKey("partition"));
            StatisticsFile file = new GenericStatisticsFile(
                    metadata().currentSnapshot().snapshotId(), path, puffin.fileSize(), puffin.footerSize(), listed);
            writer.updateStatistics().setStatistics(file).commit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        store.close();
        metastore.ifPresent(Metastore::close);
    }
}
