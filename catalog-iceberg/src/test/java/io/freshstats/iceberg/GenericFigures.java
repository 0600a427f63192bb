package io.freshstats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;

/** Holds our figures against the rows that Iceberg's own reader gives. */
final class GenericFigures {
    private GenericFigures() {}

    static void assertTrueOf(Figures figures, TableEditor table, Object history) {
        List<Record> rows = table.rows();
        assertThat(figures.rows()).as("rows after %s", history).isEqualTo(rows.size());
        if (rows.isEmpty()) {
            return;
        }
        for (NestedField field : table.table().schema().columns()) {
            if (field.type().isPrimitiveType()) {
                List<Object> values = rows.stream()
                        .map(row -> row.getField(field.name()))
                        .filter(Objects::nonNull)
                        .map(GenericFigures::comparable)
                        .toList();
                assertColumn(
                        figures.column(field.name()).orElseThrow(),
                        rows.size(),
                        values,
                        field.name() + " after " + history);
            }
        }
    }

    private static void assertColumn(ColumnFigures column, long rows, List<Object> values, String label) {
        assertThat(column.nulls()).as("nulls of %s", label).hasValue(rows - values.size());
        if (values.isEmpty()) {
            return;
        }
        if (values.get(0) instanceof Boolean) {
            assertThat(column.trues()).as(label).hasValue(Collections.frequency(values, true));
            return;
        }
        long distinct = values.stream().distinct().count();
        assertThat(column.ndv().orElseThrow())
                .as("NDV of %s", label)
                .isCloseTo(distinct, withinPercentage(distinct <= 100 ? 0 : 2.5));
        if (values.get(0) instanceof ByteBuffer) {
            assertThat(column.maxLength())
                    .as("length of %s", label)
                    .hasValue(values.stream()
                            .mapToLong(value -> ((ByteBuffer) value).remaining())
                            .max()
                            .orElseThrow());
            return;
        }
        List<BigDecimal> sorted =
                values.stream().map(BigDecimal.class::cast).sorted().toList();
        assertThat(bound(column, column.min())).as("minimum of %s", label).isEqualByComparingTo(sorted.get(0));
        assertThat(bound(column, column.max()))
                .as("maximum of %s", label)
                .isEqualByComparingTo(sorted.get(sorted.size() - 1));
    }

    private static BigDecimal bound(ColumnFigures column, Optional<String> bound) {
        String text = bound.orElseThrow();
        return (BigDecimal) comparable(
                switch (column.type().kind()) {
                    case DATE -> LocalDate.parse(text);
                    case TIMESTAMP -> LocalDateTime.parse(text.replace(' ', 'T'));
                    case FLOAT -> Float.valueOf(text);
                    case DOUBLE -> Double.valueOf(text);
                    default -> new BigDecimal(text);
                });
    }

    /** A Boolean, a ByteBuffer, or a BigDecimal for whatever has bounds. */
    private static Object comparable(Object value) {
        if (value instanceof OffsetDateTime time) {
            return comparable(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
        } else if (value instanceof LocalDateTime time) {
            return BigDecimal.valueOf(DateTimeUtil.nanosFromTimestamp(time));
        } else if (value instanceof LocalDate date) {
            return BigDecimal.valueOf(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return BigDecimal.valueOf(DateTimeUtil.microsFromTime(time));
        } else if (value instanceof Float || value instanceof Double) {
            return BigDecimal.valueOf(((Number) value).doubleValue());
        } else if (value instanceof Number number) {
            return new BigDecimal(number.toString());
        } else if (value instanceof UUID uuid) {
            return UUIDUtil.convertToByteBuffer(uuid);
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        }
        return value instanceof String text ? UTF_8.encode(text) : value;
    }
}
