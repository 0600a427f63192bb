package io.freshstats.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type in the table.
 *
 * @param length a DECIMAL's precision, or a CHAR's or VARCHAR's length; otherwise 0
 * @param scale a DECIMAL's scale; otherwise 0
 */
public record ColumnType(Kind kind, int length, int scale) implements Serializable {
    private static final Pattern SCALAR = Pattern.compile("([a-z_]+)(?:\\((\\d{1,9})(?:,(\\d{1,2}))?\\))?");

    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIMESTAMP,
        STRING,
        VARCHAR,
        CHAR,
        BINARY,
        /** Nested and unknown types, which have no statistics. */
        OTHER
    }

    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, 0);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    /** Reads Hive's type text, in any letter case. Whatever is not a known scalar type is {@link Kind#OTHER}. */
    @JsonCreator
    public static ColumnType parse(String text) {
        Matcher type = SCALAR.matcher(text.replaceAll("\\s", "").toLowerCase(Locale.ROOT));
        if (!type.matches()) {
            return of(Kind.OTHER);
        }
        int length = type.group(2) == null ? 0 : Integer.parseInt(type.group(2));
        int scale = type.group(3) == null ? 0 : Integer.parseInt(type.group(3));
        return switch (type.group(1)) {
            case "boolean" -> of(Kind.BOOLEAN);
            case "tinyint" -> of(Kind.TINYINT);
            case "smallint" -> of(Kind.SMALLINT);
            case "int", "integer" -> of(Kind.INT);
            case "bigint" -> of(Kind.BIGINT);
            case "float" -> of(Kind.FLOAT);
            case "double", "doubleprecision" -> of(Kind.DOUBLE);
            case "decimal", "numeric" ->
                length > 38 || scale > length ? of(Kind.OTHER) : decimal(length == 0 ? 10 : length, scale);
            case "date" -> of(Kind.DATE);
            case "timestamp" -> of(Kind.TIMESTAMP);
            case "string" -> of(Kind.STRING);
            case "varchar" -> length == 0 ? of(Kind.STRING) : new ColumnType(Kind.VARCHAR, length, 0);
            case "char" -> length == 0 ? of(Kind.OTHER) : new ColumnType(Kind.CHAR, length, 0);
            case "binary" -> of(Kind.BINARY);
            default -> of(Kind.OTHER);
        };
    }

    public boolean isScalar() {
        return kind != Kind.OTHER;
    }

    public boolean isInteger() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INT || kind == Kind.BIGINT;
    }

    /** The greatest value of an integer type. */
    public long largestInteger() {
        return switch (kind) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    public boolean isFloating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    /** Whether values are byte strings, which have lengths and no bounds. */
    public boolean hasLengths() {
        return kind == Kind.STRING || kind == Kind.VARCHAR || kind == Kind.CHAR || kind == Kind.BINARY;
    }

    @JsonValue
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case DECIMAL -> name + "(" + length + "," + scale + ")";
            case CHAR, VARCHAR -> name + "(" + length + ")";
            default -> name;
        };
    }
}
