package io.freshstats.deploy;

import io.freshstats.testbed.Warehouse;
import io.freshstats.testbed.Warehouse.Format;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;

/** A table with a partition in every file format and Parquet codec, so that a scan needs every library it can use. */
final class MixedTable {
    static final String NAME = "mixed";

    private static final List<String> CODECS = List.of("snappy", "gzip", "zstd", "lz4_raw", "brotli");
    private static final int SMALL = 1000;
    private static final int LARGE = 4_000_000;
    static final long ROWS = LARGE + SMALL * (CODECS.size() + 5L);

    private final Warehouse warehouse;

    private MixedTable(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    static void create(Warehouse warehouse) throws IOException {
        warehouse.createTable(NAME, "id bigint, price double, note string", "kind string");
        new MixedTable(warehouse).fill();
    }

    private void fill() throws IOException {
        String rows = "SELECT range AS id, (range / 8)::DOUBLE AS price, md5(range::VARCHAR) AS note FROM range(%d)";
        warehouse.writeParquet(file("large", Format.PARQUET), rows.formatted(LARGE), "");
        for (String codec : CODECS) {
            warehouse.writeParquet(file(codec, Format.PARQUET), rows.formatted(SMALL), ", COMPRESSION " + codec);
        }
        lines(file("text", Format.TEXT), row -> "%1$d\1%1$d.5\1text %1$d".formatted(row));
        lines(file("csv", Format.CSV), row -> "%1$d,%1$d.25,\"csv, %1$d\"".formatted(row));
        lines(
                file("json", Format.JSON),
                row -> "{\"id\": %1$d, \"price\": %1$d.75, \"note\": \"json %1$d\"}".formatted(row));
        orc(file("orc", Format.ORC));

        avro(file("avro", Format.AVRO));
    }

    private Path file(String kind, Format format) throws IOException {
        String partition = "kind=" + kind;
        warehouse.addPartitions(NAME, partition);
        warehouse.alterPartition(NAME, partition, added -> format.applyTo(added.getSd()));
        return Files.createDirectories(warehouse.folder(NAME, partition)).resolve("data");
    }

    private static void lines(Path file, IntFunction<String> line) throws IOException {
        Files.write(file, IntStream.range(0, SMALL).mapToObj(line).toList());
    }

    private static void orc(Path file) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<id:bigint,price:double,note:string>");
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch(SMALL);
            for (int row = 0; row < SMALL; row++) {
                ((LongColumnVector) batch.cols[0]).vector[row] = -row;
                ((DoubleColumnVector) batch.cols[1]).vector[row] = -row;
                ((BytesColumnVector) batch.cols[2]).setVal(row, ("orc " + row).getBytes(StandardCharsets.UTF_8));
            }
            batch.size = SMALL;
            writer.addRowBatch(batch);
        }
    }

    private static void avro(Path file) throws IOException {
        Schema schema = SchemaBuilder.record("row")
                .fields()
                .requiredLong("id")
                .requiredDouble("price")
                .requiredString("note")
                .endRecord();
        try (DataFileWriter<GenericRecord> writer =
                new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
            writer.setCodec(CodecFactory.snappyCodec()).create(schema, file.toFile());
            for (long row = 0; row < SMALL; row++) {
                writer.append(new GenericRecordBuilder(schema)
                        .set("id", row)
                        .set("price", row / 3.0)
                        .set("note", "avro " + row)
                        .build());
            }
        }
    }
}
