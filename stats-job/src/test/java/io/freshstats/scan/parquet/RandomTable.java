package io.freshstats.scan.parquet;

import static io.freshstats.scan.FormatScans.spec;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshstats.model.ColumnType;
import io.freshstats.scan.Accumulators;
import io.freshstats.scan.ReadSpec;
import io.freshstats.summary.ColumnAccumulator;
import io.freshstats.summary.Summaries;
import io.freshstats.table.FileFormat;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Random rows of every physical type, written with random settings, and summarised value by value on the way. */
record RandomTable(Path file, Summaries expected) {
    /** The maker adds a random value to the accumulator, and returns its stored form. */
    private record Field(String stored, String type, BiFunction<Random, ColumnAccumulator, Object> maker) {}

    private static final List<Field> FIELDS = List.of(
            new Field(
                    "boolean %s",
                    "boolean", (random, values) -> {
                        boolean flag = random.nextInt(10) > 0;
                        values.addBooleans(flag ? 1 : 0, flag ? 0 : 1);
                        return flag;
                    }),
            integer("int32 %s (INTEGER(8,true))", "tinyint", 8, number -> (int) (long) number),
            integer("int32 %s", "int", 32, number -> (int) (long) number),
            integer("int32 %s (DATE)", "date", 18, number -> (int) (long) number),
            integer("int64 %s", "bigint", 64, number -> number),
            integer("int32 %s (DECIMAL(9,2))", "decimal(9,2)", 30, number -> (int) (long) number),
            integer("int64 %s (DECIMAL(18,4))", "decimal(18,4)", 60, number -> number),
            decimal("fixed_len_byte_array(5) %s (DECIMAL(11,0))", "decimal(11,0)", 36, 5),
            decimal("fixed_len_byte_array(11) %s (DECIMAL(25,5))", "decimal(25,5)", 83, 11),
            decimal("fixed_len_byte_array(16) %s (DECIMAL(38,9))", "decimal(38,9)", 126, 16),
            decimal("binary %s (DECIMAL(38,0))", "decimal(38,0)", 126, 0),
            new Field(
                    "float %s",
                    "float", (random, values) -> {
                        float number = Float.intBitsToFloat(random.nextInt());
                        values.addDouble(number);
                        return number;
                    }),
            new Field(
                    "double %s",
                    "double", (random, values) -> {
                        double number =
                                random.nextInt(20) == 0 ? Double.NaN : Math.rint(random.nextGaussian() * 50) / 8;
                        values.addDouble(number);
                        return number;
                    }),
            timestamp("MILLIS", 1_000),
            timestamp("MICROS", 1_000_000),
            timestamp("NANOS", 1_000_000_000),
            new Field(
                    "int96 %s",
                    "timestamp", (random, values) -> {
                        int day = random.nextInt(-700_000, 700_000);
                        int second = random.nextInt(86_400);
                        int nano = random.nextInt(1_000_000_000);
                        values.addTimestamp(day * 86_400L + second, nano);
                        return ByteBuffer.allocate(12)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putLong(second * 1_000_000_000L + nano)
                                .putInt(day + 2_440_588)
                                .array();
                    }),
            text("binary %s (STRING)", "string", random -> "é".repeat(random.nextInt(90)) + random.nextInt(999)),
            text("binary %s (STRING)", "string", random -> random.nextBoolean() ? "" : "k" + random.nextInt(9)),
            text("binary %s", "binary", random -> "id" + random.nextInt(1_000, 9_999)),
            text("fixed_len_byte_array(3) %s", "binary", random -> "" + random.nextInt(100, 999)));

    static RandomTable write(Path file, Random random, int rows, CompressionCodecName codec, boolean checksums)
            throws IOException {
        return write(file, random, rows, codec, checksums, new BitSet(), Accumulators::new);
    }

    /** The expected summaries leave out the deleted rows. */
    static RandomTable write(
            Path file,
            Random random,
            int rows,
            CompressionCodecName codec,
            boolean checksums,
            BitSet deleted,
            Function<ReadSpec, Accumulators> accumulators)
            throws IOException {
        String[] columns = new String[FIELDS.size()];
        Arrays.setAll(columns, i -> "c" + i + " " + FIELDS.get(i).type());
        ReadSpec spec = spec(FileFormat.PARQUET, String.join(", ", columns));
        Accumulators expected = accumulators.apply(spec);
        expected.addRows(rows - deleted.cardinality());
        List<Object[]> data = new ArrayList<>();
        while (data.size() < rows) {
            data.add(new Object[columns.length]);
        }
        StringBuilder schema = new StringBuilder();
        for (int i = 0; i < columns.length; i++) {
            double nullShare = new double[] {0, 0, 0.02, 0.5, 0.98, 1}[random.nextInt(6)];
            schema.append(nullShare == 0 && random.nextBoolean() ? "required " : "optional ")
                    .append(FIELDS.get(i).stored().replace("%s", "c" + i))
                    .append(";");
            fill(data, i, nullShare, random, deleted, expected.column(i));
        }
        JavaWriter.write(file, schema.toString(), data, writer -> {
            writer.withCompressionCodec(codec)
                    .withWriterVersion(random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                    .withPageWriteChecksumEnabled(checksums)
                    .withPageRowCountLimit(random.nextBoolean() ? 20_000 : 100 + random.nextInt(700))
                    .withDictionaryPageSize(random.nextBoolean() ? 1 << 20 : 1_024)
                    .withRowGroupRowCountLimit(1 + rows / (1 + random.nextInt(3)));
            for (int i = 0; i < columns.length; i++) {
                writer.withDictionaryEncoding("c" + i, random.nextBoolean())
                        .withByteStreamSplitEncoding("c" + i, random.nextInt(3) == 0);
            }
            return writer;
        });
        return new RandomTable(file, expected.summaries());
    }

    private static void fill(
            List<Object[]> data, int field, double nullShare, Random random, BitSet deleted, ColumnAccumulator live) {
        ColumnAccumulator ignored =
                new ColumnAccumulator(ColumnType.parse(FIELDS.get(field).type()));
        int distinct = 1 + random.nextInt(1 << random.nextInt(14));
        int runLength = random.nextBoolean() ? 1 : 30;
        long salt = random.nextLong();
        long key = 0;
        for (int position = 0; position < data.size(); position++) {
            Object[] row = data.get(position);
            ColumnAccumulator values = deleted.get(position) ? ignored : live;
            key = random.nextInt(runLength) == 0 ? random.nextInt(distinct) : key;
            if (random.nextDouble() < nullShare) {
                values.addNulls(1);
            } else {
                row[field] = FIELDS.get(field).maker().apply(new Random(salt + key * 0x9E3779B97F4A7C15L), values);
            }
        }
    }

    private static Field integer(String stored, String type, int bits, Function<Long, Object> store) {
        return new Field(stored, type, (random, values) -> {
            long number = random.nextLong() >> (64 - bits + random.nextInt(bits));
            values.addLong(number);
            return store.apply(number);
        });
    }

    private static Field decimal(String stored, String type, int bits, int width) {
        return new Field(stored, type, (random, values) -> {
            BigInteger size = new BigInteger(random.nextInt(bits + 1), random);
            BigInteger number = random.nextBoolean() ? size : size.negate();
            values.addDecimal(number, 1);
            byte[] shortest = number.toByteArray();
            byte[] bytes = new byte[Math.max(width, shortest.length)];
            Arrays.fill(bytes, (byte) (number.signum() < 0 ? -1 : 0));
            System.arraycopy(shortest, 0, bytes, bytes.length - shortest.length, shortest.length);
            return bytes;
        });
    }

    private static Field timestamp(String unit, int perSecond) {
        return new Field("int64 %s (TIMESTAMP(" + unit + ",true))", "timestamp", (random, values) -> {
            long second = random.nextInt();
            int fraction = random.nextInt(perSecond);
            values.addTimestamp(second, fraction * (1_000_000_000 / perSecond));
            return second * perSecond + fraction;
        });
    }

    private static Field text(String stored, String type, Function<Random, String> maker) {
        return new Field(stored, type, (random, values) -> {
            byte[] bytes = maker.apply(random).getBytes(UTF_8);
            values.addBytes(bytes, 0, bytes.length);
            return bytes;
        });
    }
}
