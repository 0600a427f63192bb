package io.freshstats.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnFigures;
import io.freshstats.scan.run.SplitReads;
import io.freshstats.scan.run.SummaryScan;
import io.freshstats.storage.Split;
import io.freshstats.storage.Storage;
import io.freshstats.summary.ColumnAccumulator;
import io.freshstats.summary.Summaries;
import io.freshstats.table.FileFormat;
import io.freshstats.table.Layout;
import io.freshstats.table.LayoutSettings;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Scans local files of any format, and compares the result with rows that are known another way. */
public final class FormatScans {
    public static final Storage STORAGE = new Storage(Map.of());

    private FormatScans() {}

    /** The settings are keys and values in turn. */
    public static ReadSpec spec(FileFormat format, String schema, String... settings) {
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            properties.put(settings[i], settings[i + 1]);
        }
        return spec(LayoutSettings.layout(format, properties), schema);
    }

    public static ReadSpec spec(Layout layout, String schema) {
        List<Column> columns = SchemaText.parse(schema);
        return new ReadSpec(
                layout,
                columns,
                columns.stream().filter(column -> column.type().isScalar()).toList());
    }

    public static Summaries scan(Path fileOrFolder, ReadSpec spec) {
        return new SummaryScan().scan(STORAGE, spec, STORAGE.files(fileOrFolder.toString()));
    }

    /** Reads a file in ranges of a size, each by itself. */
    public static Summaries scanInPieces(Path file, ReadSpec spec, long size) {
        Split whole = STORAGE.files(file.toString()).get(0);
        List<Summaries> pieces = new ArrayList<>(List.of(Summaries.empty(spec.columns())));
        for (long start = 0; start < whole.length(); start += size) {
            Split piece = new Split(whole.folder(), whole.file(), start, Math.min(size, whole.length() - start));
            pieces.add(new SummaryScan().scan(STORAGE, spec, List.of(piece)));
        }
        return Summaries.merge(pieces);
    }

    public static ColumnFigures column(Summaries summaries, String name) {
        return summaries.figures().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** The summaries of rows that are added one value at a time. */
    public static Summaries summarise(ReadSpec spec, List<List<Object>> rows) {
        return summarise(spec, rows, new Accumulators(spec));
    }

    /** Asserts that a scan in row order gives each of the rows' values in its place. */
    public static void assertOrder(Split file, ReadSpec spec, List<List<Object>> rows) {
        Map<Column, List<Optional<Long>>> expected = new HashMap<>();
        summarise(spec, rows, RowHashList.accumulators(spec, expected));
        assertThat(inRowOrder(file, spec)).isEqualTo(expected);
    }

    public static Map<Column, List<Optional<Long>>> inRowOrder(Split file, ReadSpec spec) {
        Map<Column, List<Optional<Long>>> hashes = new HashMap<>();
        SplitReads.summarise(STORAGE, spec, List.of(file), RowHashList.accumulators(spec, hashes));
        return hashes;
    }

    private static Summaries summarise(ReadSpec spec, List<List<Object>> rows, Accumulators accumulators) {
        accumulators.addRows(rows.size());
        for (int i = 0; i < spec.columns().size(); i++) {
            for (List<Object> row : rows) {
                Column column = spec.columns().get(i);
                add(row.get(column.position()), column, accumulators.column(i));
            }
        }
        return accumulators.summaries();
    }

    /** Asserts that a scan saw just these rows. Each has a value or null for every column of the schema. */
    public static void assertRows(Summaries actual, ReadSpec spec, List<List<Object>> rows) {
        Summaries expected = summarise(spec, rows);
        assertThat(actual.rows()).as("rows").isEqualTo(rows.size());
        assertThat(withoutUnparsed(actual.figures())).containsExactlyElementsOf(withoutUnparsed(expected.figures()));
        // Equal counts could come from different values; then the two together would have more.
        assertThat(Summaries.merge(List.of(actual, expected)).figures().stream().map(ColumnFigures::ndvRange))
                .as("distinct values of both together")
                .containsExactlyElementsOf(Summaries.merge(List.of(expected, expected)).figures().stream()
                        .map(ColumnFigures::ndvRange)
                        .toList());
    }

    /** Engines do not tell which of their NULLs were unparsed. */
    public static List<String> withoutUnparsed(List<ColumnFigures> figures) {
        return figures.stream()
                .map(column -> column.toString().replaceAll(", unparsed=.*|Optional(Long|Double)?", ""))
                .toList();
    }

    private static void add(Object value, Column column, ColumnAccumulator to) {
        if (value == null) {
            to.addNulls(1);
        } else if (value instanceof Boolean truth) {
            to.addBooleans(truth ? 1 : 0, truth ? 0 : 1);
        } else if (value instanceof BigDecimal decimal) {
            to.addDecimal(decimal.setScale(column.type().scale()).unscaledValue(), 1);
        } else if (value instanceof Number number && column.type().isFloating()) {
            to.addDouble(number.doubleValue());
        } else if (value instanceof Number number) {
            to.addLong(number.longValue());
        } else if (value instanceof LocalDate date) {
            to.addLong(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            Instant instant = time.toInstant(ZoneOffset.UTC);
            to.addTimestamp(instant.getEpochSecond(), instant.getNano());
        } else {
            byte[] bytes = value instanceof byte[] raw ? raw : ((String) value).getBytes(StandardCharsets.UTF_8);
            to.addBytes(bytes, 0, bytes.length);
        }
    }
}
