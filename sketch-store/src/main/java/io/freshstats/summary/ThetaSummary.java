package io.freshstats.summary;

import static io.freshstats.summary.ThetaKind.NOMINAL_ENTRIES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.thetacommon.ThetaUtil;

/**
 * A compact, ordered Theta sketch of a column's distinct values, of at most 32,792 bytes. These are the bytes that the
 * library writes. They are written and united here, because the library takes no ready-made hashes, and its union
 * hashes and sorts again what is already in order: see docs/benchmarks.md.
 *
 * <p>Its estimate is exact up to 4,096 distinct values, and has a standard error of 1.6% above. As in the engines, an
 * empty string is not counted, and -0.0 differs from 0.0. So a column with values can have the estimate 0.
 */
public final class ThetaSummary {
    private static final byte SERIAL_VERSION = 3;
    private static final int READ_ONLY_COMPACT_ORDERED = 2 | 8 | 16;
    private static final int EMPTY = 4;
    private static final int SINGLE_ITEM = 32;
    private static final short SEED_HASH = ThetaUtil.computeSeedHash(ThetaUtil.DEFAULT_UPDATE_SEED);
    /** The header's third word is theta. A sketch that has all of its column's hashes has a shorter header. */
    private static final int HEADER_WORDS_WITH_THETA = 3;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;

    ThetaSummary(byte[] bytes) {
        this.bytes = bytes;
    }

    /** The sketch of the 4,096 least of some hashes, which are all that their column has below {@code theta}. */
    static ThetaSummary ofLeast(long[] ascending, int count, long theta) {
        int kept = Math.min(count, NOMINAL_ENTRIES);
        ByteBuffer out = header(kept, kept < count ? ascending[kept] : theta);
        out.asLongBuffer().put(ascending, 0, kept);
        return of(out);
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer is one that header() allocated.
    private static ThetaSummary of(ByteBuffer filled) {
        return new ThetaSummary(filled.array());
    }

    /** A buffer for a whole sketch, positioned after its header. */
    private static ByteBuffer header(int hashes, long theta) {
        int headerWords = theta < Long.MAX_VALUE ? HEADER_WORDS_WITH_THETA : hashes > 1 ? 2 : 1;
        boolean empty = headerWords == 1 && hashes == 0;
        int size = empty ? EMPTY : headerWords == 1 ? SINGLE_ITEM : 0;
        ByteBuffer out = ByteBuffer.allocate((headerWords + hashes) * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) headerWords)
                .put(SERIAL_VERSION)
                .put((byte) Family.COMPACT.getID())
                .putShort((short) 0)
                .put((byte) (READ_ONLY_COMPACT_ORDERED | size))
                .putShort(empty ? 0 : SEED_HASH);
        if (headerWords > 1) {
            out.putInt(hashes).putFloat(1);
        }
        return headerWords == HEADER_WORDS_WITH_THETA ? out.putLong(theta) : out;
    }

    /** The result is the same in whatever order and grouping the parts are united. */
    static ThetaSummary union(List<ThetaSummary> parts) {
        ThetaSummary union = parts.get(0);
        for (ThetaSummary part : parts.subList(1, parts.size())) {
            union = union.with(part);
        }
        return union;
    }

    /** The payload of a Puffin blob, before compression. */
    public byte[] toBytes() {
        return bytes.clone();
    }

    /** The same bytes without a copy, which must not be changed. */
    byte[] storedForm() {
        return bytes;
    }

    /**
     * Looks the other's hashes up among ours. Few of them are new when a file joins a segment, or a segment joins a table,
     * so ours are not unpacked, and the runs between the new ones are copied whole.
     */
    private ThetaSummary with(ThetaSummary other) {
        if (Arrays.equals(bytes, other.bytes)) {
            return this;
        }
        long theta = Math.min(theta(), other.theta());
        int ours = placeOf(theta, 0);
        int theirs = other.placeOf(theta, 0);
        // For each new hash, its index in the other sketch, and how many of ours come before it.
        int[] added = new int[theirs];
        int[] places = new int[theirs];
        int count = 0;
        for (int i = 0, place = 0; i < theirs && place + count <= NOMINAL_ENTRIES; i++) {
            long hash = other.hash(i);
            place = placeOf(hash, place);
            if (place == ours || hash(place) != hash) {
                added[count] = i;
                places[count++] = place;
            }
        }
        if (count == 0 && theta == theta()) {
            return this;
        }
        int kept = Math.min(ours + count, NOMINAL_ENTRIES);
        int keptOfTheirs = 0;
        while (keptOfTheirs < count && places[keptOfTheirs] + keptOfTheirs < kept) {
            keptOfTheirs++;
        }
        int keptOfOurs = kept - keptOfTheirs;
        // Theta falls to the least hash that is left out.
        theta = keptOfOurs < ours ? hash(keptOfOurs) : theta;
        theta = keptOfTheirs < count ? Math.min(theta, other.hash(added[keptOfTheirs])) : theta;
        ByteBuffer out = header(kept, theta);
        int copied = 0;
        for (int i = 0; i < keptOfTheirs; i++) {
            copyHashes(copied, places[i], out).putLong(other.hash(added[i]));
            copied = places[i];
        }
        return of(copyHashes(copied, keptOfOurs, out));
    }

    private ByteBuffer copyHashes(int from, int to, ByteBuffer out) {
        return out.put(bytes, (headerWords() + from) * Long.BYTES, (to - from) * Long.BYTES);
    }

    /** How many hashes are below this one, given that the first {@code known} are. It looks in growing steps. */
    private int placeOf(long hash, int known) {
        int size = bytes.length / Long.BYTES - headerWords();
        int below = known;
        int step = 1;
        while (below + step <= size && hash(below + step - 1) < hash) {
            below += step;
            step *= 2;
        }
        for (step /= 2; step > 0; step /= 2) {
            if (below + step <= size && hash(below + step - 1) < hash) {
                below += step;
            }
        }
        return below;
    }

    private int headerWords() {
        return bytes[0];
    }

    private long theta() {
        return headerWords() == HEADER_WORDS_WITH_THETA ? word(2) : Long.MAX_VALUE;
    }

    private long hash(int index) {
        return word(headerWords() + index);
    }

    private long word(int index) {
        return (long) LONG.get(bytes, index * Long.BYTES);
    }
}
