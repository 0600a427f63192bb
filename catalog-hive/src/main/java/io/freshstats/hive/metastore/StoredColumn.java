package io.freshstats.hive.metastore;

import io.freshstats.model.ColumnFigures;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One column's statistics as the metastore holds them.
 *
 * @param extras whether the row holds more than {@code figures} tell: Hive's sketches, or bounds in a form that its
 *     engine misreads. Writing over the row leaves those in place.
 * @param duplicated whether the column has several rows. The metastore then refuses to write or delete it, until all
 *     the columns' rows are deleted at once.
 */
public record StoredColumn(ColumnFigures figures, boolean extras, boolean duplicated) {
    /** The MySQL schema of the metastore keeps a double to this many decimal places. */
    private static final int MYSQL_SCALE = 4;

    StoredColumn(ColumnFigures figures, boolean extras) {
        this(figures, extras, false);
    }

    /** What the metastore gives back once valid {@code figures} are written for {@code engine}. */
    public static StoredColumn of(ColumnFigures figures, EngineName engine) {
        return ColumnCodec.decode(ColumnCodec.encode(figures, engine), figures.type(), engine);
    }

    public static List<ColumnFigures> figuresOf(Map<String, StoredColumn> columns) {
        return columns.values().stream().map(column -> column.figures).toList();
    }

    /** Whether writing {@code wanted} in place of this would change nothing. */
    public boolean holds(StoredColumn wanted) {
        ColumnFigures other = wanted.figures;
        return extras == wanted.extras
                && figures.ndv().equals(other.ndv())
                && figures.nulls().equals(other.nulls())
                && figures.trues().equals(other.trues())
                && figures.falses().equals(other.falses())
                && figures.maxLength().equals(other.maxLength())
                && keeps(figures.avgLength().orElse(-1), other.avgLength().orElse(-1))
                && keepsBound(figures.min(), other.min())
                && keepsBound(figures.max(), other.max());
    }

    /** Whether part of this row would outlive a write of {@code wanted}, since an unset field clears nothing. */
    public boolean outlivesWriteOf(StoredColumn wanted) {
        return extras
                || (figures.min().isPresent() && wanted.figures.min().isEmpty())
                || (figures.max().isPresent() && wanted.figures.max().isEmpty());
    }

    private boolean keepsBound(Optional<String> stored, Optional<String> wanted) {
        return stored.equals(wanted)
                || (figures.type().isFloating()
                        && stored.isPresent()
                        && wanted.isPresent()
                        && keeps(Double.parseDouble(stored.get()), Double.parseDouble(wanted.get())));
    }

    private static boolean keeps(double stored, double wanted) {
        if (!Double.isFinite(wanted)) {
            return Double.compare(stored, wanted) == 0;
        }
        return stored == wanted
                || stored
                        == new BigDecimal(wanted)
                                .setScale(MYSQL_SCALE, RoundingMode.HALF_EVEN)
                                .doubleValue();
    }
}
