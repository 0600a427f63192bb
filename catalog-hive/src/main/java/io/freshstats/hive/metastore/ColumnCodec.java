package io.freshstats.hive.metastore;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnType.Kind;
import io.freshstats.model.ColumnValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.hadoop.hive.metastore.api.BinaryColumnStatsData;
import org.apache.hadoop.hive.metastore.api.BooleanColumnStatsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.DateColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.DecimalColumnStatsData;
import org.apache.hadoop.hive.metastore.api.DoubleColumnStatsData;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.StringColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Timestamp;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;

/** Column figures to and from Thrift. This is the one place where an unknown figure is -1. */
final class ColumnCodec {
    private static final long UNKNOWN = -1;

    /** Servers return this many bytes where a row has no sketch. */
    private static final int EMPTY_SKETCH_BYTES = 2;

    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** No statistics structure has a field with a higher id. */
    private static final int MAX_FIELD_ID = 16;

    private ColumnCodec() {}

    static ColumnStatisticsObj encode(ColumnFigures figures, EngineName engine) {
        ColumnType type = figures.type();
        boolean bounded = takesBounds(type, engine);
        Optional<ColumnValue> min = bounded ? figures.minValue() : Optional.empty();
        Optional<ColumnValue> max = bounded ? figures.maxValue() : Optional.empty();
        long nulls = figures.nulls().orElse(UNKNOWN);
        long ndv = figures.ndv().orElse(UNKNOWN);
        // Trino rejects a negative length, so a column with no values has lengths of 0.
        double avgLength = figures.avgLength().orElse(0);
        long maxLength = figures.maxLength().orElse((long) Math.ceil(avgLength));
        ColumnStatisticsData data = switch (type.kind()) {
            case BOOLEAN ->
                ColumnStatisticsData.booleanStats(new BooleanColumnStatsData(
                        figures.trues().orElse(UNKNOWN), figures.falses().orElse(UNKNOWN), nulls));
            case TINYINT, SMALLINT, INT, BIGINT ->
                longs(nulls, ndv, min.map(ColumnCodec::whole), max.map(ColumnCodec::whole));
            // Only Hive 4 knows timestampStats; every version takes seconds as longStats.
            case TIMESTAMP ->
                longs(nulls, ndv, min.map(time -> seconds(time, 0)), max.map(time -> seconds(time, 999_999_999)));
            case FLOAT, DOUBLE -> {
                DoubleColumnStatsData doubles = new DoubleColumnStatsData(nulls, ndv);
                min.map(ColumnCodec::floating).ifPresent(doubles::setLowValue);
                max.map(ColumnCodec::floating).ifPresent(doubles::setHighValue);
                yield ColumnStatisticsData.doubleStats(doubles);
            }
            case DECIMAL -> {
                DecimalColumnStatsData decimals = new DecimalColumnStatsData(nulls, ndv);
                min.map(ColumnCodec::decimal).ifPresent(decimals::setLowValue);
                max.map(ColumnCodec::decimal).ifPresent(decimals::setHighValue);
                yield ColumnStatisticsData.decimalStats(decimals);
            }
            case DATE -> {
                DateColumnStatsData dates = new DateColumnStatsData(nulls, ndv);
                min.map(ColumnCodec::date).ifPresent(dates::setLowValue);
                max.map(ColumnCodec::date).ifPresent(dates::setHighValue);
                yield ColumnStatisticsData.dateStats(dates);
            }
            case STRING, VARCHAR, CHAR ->
                ColumnStatisticsData.stringStats(new StringColumnStatsData(maxLength, avgLength, nulls, ndv));
            case BINARY -> ColumnStatisticsData.binaryStats(new BinaryColumnStatsData(maxLength, avgLength, nulls));
            case OTHER -> throw new IllegalArgumentException("Column " + figures.name() + " is not scalar");
        };
        return new ColumnStatisticsObj(figures.name().toLowerCase(Locale.ROOT), type.toString(), data);
    }

    /** A row of another type than its column's has no figures, which is how Impala takes it. */
    static StoredColumn decode(ColumnStatisticsObj stored, ColumnType type, EngineName engine) {
        ColumnFigures.Builder figures = ColumnFigures.builder(stored.getColName(), type);
        ColumnStatisticsData data = stored.getStatsData();
        if (data == null || !fits(data, type)) {
            return new StoredColumn(figures.build(), true);
        }
        Map<String, Object> fields = fields((TBase<?, ? extends TFieldIdEnum>) data.getFieldValue());
        count(fields, "numNulls", figures::nulls);
        count(fields, "numDVs", figures::ndv);
        count(fields, "numTrues", figures::trues);
        count(fields, "numFalses", figures::falses);
        count(fields, "maxColLen", figures::maxLength);
        if (fields.get("avgColLen") instanceof Double length && length != UNKNOWN) {
            figures.avgLength(length);
        }
        Optional<Object> low = Optional.ofNullable(fields.get("lowValue"));
        Optional<Object> high = Optional.ofNullable(fields.get("highValue"));
        boolean extras = isSketch(fields, "bitVectors") || isSketch(fields, "histogram");
        if (takesBounds(type, engine)) {
            try {
                low.map(bound -> text(bound, type)).ifPresent(figures::min);
                high.map(bound -> text(bound, type)).ifPresent(figures::max);
            } catch (DateTimeException | NumberFormatException unreadable) {
                extras = true;
            }
        } else {
            // Impala reads no timestampStats. Hive 4 answers with them until a row typed timestamp is deleted.
            extras |= low.isPresent()
                    || high.isPresent()
                    || (data.isSetTimestampStats() && "timestamp".equalsIgnoreCase(stored.getColType()));
        }
        return new StoredColumn(figures.build(), extras);
    }

    /**
     * Impala keeps a decimal bound as text where Hive keeps an integer, and each misreads the other's. Older Impalas
     * cannot load a table whose timestamps have bounds (IMPALA-11795).
     */
    private static boolean takesBounds(ColumnType type, EngineName engine) {
        return engine == EngineName.HIVE || (type.kind() != Kind.DECIMAL && type.kind() != Kind.TIMESTAMP);
    }

    private static boolean fits(ColumnStatisticsData data, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> data.isSetBooleanStats();
            case TINYINT, SMALLINT, INT, BIGINT -> data.isSetLongStats();
            case TIMESTAMP -> data.isSetLongStats() || data.isSetTimestampStats();
            case FLOAT, DOUBLE -> data.isSetDoubleStats();
            case DECIMAL -> data.isSetDecimalStats();
            case DATE -> data.isSetDateStats();
            case STRING, VARCHAR, CHAR -> data.isSetStringStats();
            case BINARY -> data.isSetBinaryStats();
            case OTHER -> false;
        };
    }

    private static void count(Map<String, Object> fields, String name, LongConsumer figure) {
        if (fields.get(name) instanceof Long count && count != UNKNOWN) {
            figure.accept(count);
        }
    }

    private static boolean isSketch(Map<String, Object> fields, String name) {
        return fields.get(name) instanceof byte[] sketch && sketch.length > EMPTY_SKETCH_BYTES;
    }

    private static String text(Object bound, ColumnType type) {
        if (bound instanceof Decimal decimal) {
            return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale())
                    .stripTrailingZeros()
                    .toPlainString();
        }
        if (bound instanceof Date date) {
            return LocalDate.ofEpochDay(date.getDaysSinceEpoch()).toString();
        }
        if (type.kind() == Kind.TIMESTAMP) {
            long seconds = bound instanceof Timestamp timestamp ? timestamp.getSecondsSinceEpoch() : (Long) bound;
            return TIMESTAMP.format(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
        }
        return bound.toString();
    }

    private static ColumnStatisticsData longs(long nulls, long ndv, Optional<Long> min, Optional<Long> max) {
        LongColumnStatsData longs = new LongColumnStatsData(nulls, ndv);
        min.ifPresent(longs::setLowValue);
        max.ifPresent(longs::setHighValue);
        return ColumnStatisticsData.longStats(longs);
    }

    private static long whole(ColumnValue bound) {
        return ((ColumnValue.OfLong) bound).value();
    }

    private static double floating(ColumnValue bound) {
        return bound instanceof ColumnValue.OfFloat narrow ? narrow.value() : ((ColumnValue.OfDouble) bound).value();
    }

    /** @param roundingNanos added before the fraction is cut off, so that a maximum rounds up */
    private static long seconds(ColumnValue bound, int roundingNanos) {
        return ((ColumnValue.OfTimestamp) bound)
                .value()
                .plusNanos(roundingNanos)
                .toEpochSecond(ZoneOffset.UTC);
    }

    private static Date date(ColumnValue bound) {
        return new Date(((ColumnValue.OfDate) bound).value().toEpochDay());
    }

    private static Decimal decimal(ColumnValue bound) {
        BigDecimal value = ((ColumnValue.OfDecimal) bound).value();
        return new Decimal(
                (short) value.scale(), ByteBuffer.wrap(value.unscaledValue().toByteArray()));
    }

    /** The fields that are set, by their Thrift names. */
    private static <F extends TFieldIdEnum> Map<String, Object> fields(TBase<?, F> structure) {
        Map<String, Object> fields = new HashMap<>();
        for (int id = 1; id <= MAX_FIELD_ID; id++) {
            F field = structure.fieldForId(id);
            if (field != null && structure.isSet(field)) {
                fields.put(field.getFieldName(), structure.getFieldValue(field));
            }
        }
        return fields;
    }
}
