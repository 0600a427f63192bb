package io.freshstats.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshstats.model.DataFile;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The scheduling, on files whose every byte follows from its position. */
class ReadAheadTest {
    private static final int BUDGET = 2 << 20;
    private static final FileRead<List<ByteRange>> ALL =
            (storage, split) -> List.of(new ByteRange(split.start(), split.length()));

    private final Storage storage = new Storage(Map.of());
    private final ReadBudget budget = new ReadBudget(BUDGET);

    @Property(tries = 40, seed = "5")
    void readersGetTheRightBytesWhateverWasPlanned(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Source source = new Source();
        try (ReadAhead ahead = new ReadAhead(storage, budget)) {
            List<Call<Boolean>> readers = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                Split file = source.file("f" + i % 5, 1 + i % 5 * 200_000);
                List<Split> halves = List.of(file.range(0, file.length() / 2), file.range(file.length() / 2, 1));
                List<ByteRange> plan = ranges(random, file);
                List<ByteRange> asked = random.nextBoolean() ? plan : ranges(random, file);
                boolean streams = random.nextBoolean();
                ReadAhead.Part part = ahead.add(halves, (planning, split) -> {
                    check(planning, split, plan.subList(0, 1), streams);
                    return plan;
                });
                readers.add(() -> {
                    try (part) {
                        check(part.storage(), halves.get(0), asked, streams);
                        check(part.storage(), halves.get(1), asked, streams);
                    }
                    return true;
                });
            }
            Threads.map(readers, 3, Call::run);
            await(() -> isFree(BUDGET));
        }
    }

    @Test
    void lendsWhatItFetchedButPassesNoRequestForAFooter() throws IOException {
        Source source = new Source();
        Split file = source.file("lent", BUDGET);
        ByteRange footer = new ByteRange(BUDGET - 100, 100);
        byte[] found = new byte[(int) footer.start()];
        try (ReadAhead ahead = new ReadAhead(storage, budget);
                ReadAhead.Part part = ahead.add(List.of(file), (planning, split) -> {
                    check(planning, split, List.of(footer), false);
                    return ALL.read(planning, split);
                });
                Input input = part.storage().open(file)) {
            assertThat(input.fetched(footer.start()).remaining()).isZero();
            for (int position = 0; position < found.length; ) {
                ByteBuffer fetched = input.fetched(position);
                int count = Math.min(Math.min(5000, found.length - position), fetched.remaining());
                assertThat(count).isPositive();
                fetched.get(found, position, count);
                position += count;
            }
        }
        byte[] expected = new byte[found.length];
        Source.fill(file.location(), 0, expected, 0, expected.length);
        assertThat(Arrays.mismatch(found, expected)).isEqualTo(-1);
        assertThat(source.bytes).hasValue(BUDGET + footer.length());
    }

    @Test
    void staysWithinTheBudgetAndFetchesEachByteOnce() throws IOException {
        Source source = new Source();
        Split file = source.file("huge", 20 * BUDGET);
        try (ReadAhead ahead = new ReadAhead(storage, budget);
                ReadAhead.Part part = ahead.add(List.of(file), ALL)) {
            await(() -> source.bytes.get() > BUDGET / 2);
            try (Input input = part.storage().open(file)) {
                for (int position = 0; position < file.length(); position += 4096) {
                    input.readFully(position, new byte[4096], 0, 4096);
                    assertThat(source.bytes.get()).isLessThanOrEqualTo(position + BUDGET);
                }
            }
        }
        assertThat(source.bytes).hasValue(file.length());
        assertThat(isFree(BUDGET)).isTrue();
    }

    @Test
    void aScanThatHasFilledItsShareLeavesRoomForAnother() throws IOException {
        Source first = new Source();
        Source second = new Source();
        try (ReadAhead idle = new ReadAhead(storage, budget);
                ReadAhead other = new ReadAhead(storage, budget)) {
            idle.add(List.of(first.file("a", 20 * BUDGET)), ALL);
            await(() -> first.bytes.get() > BUDGET * 0.7);
            Split file = second.file("b", 2 * BUDGET);
            ReadAhead.Part part = other.add(List.of(file), ALL);
            await(() -> second.bytes.get() > BUDGET / 5);

            assertThat(first.bytes.get() + second.bytes.get()).isLessThanOrEqualTo(BUDGET);
            check(part.storage(), file, ALL.read(storage, file), true);
        }
    }

    @Test
    void scansShareMemoryAndRequestsEqually() {
        ReadBudget.Share first = budget.newShare();
        assertThat(first.hasRoom(BUDGET, 1)).isTrue();
        ReadBudget.Share second = budget.newShare();

        assertThat(first.hasRoom(BUDGET / 2, 1)).isTrue();
        assertThat(first.hasRoom(BUDGET / 2 + 1, 1)).isFalse();
        assertThat(first.maxRequests()).isEqualTo(ReadBudget.MAX_REQUESTS / 2);
        second.close();
        assertThat(first.maxRequests()).isEqualTo(ReadBudget.MAX_REQUESTS);
    }

    @Test
    void closingStopsRequestsAndTheReaderThatWaitsForThem() {
        CountDownLatch asked = new CountDownLatch(1);
        Split file = new Source().file("a", BUDGET).withSource((location, length) -> {
            asked.countDown();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            throw new InterruptedIOException();
        });
        ReadAhead ahead = new ReadAhead(storage, budget);
        ReadAhead.Part part = ahead.add(List.of(file), ALL);
        Future<Integer> reader =
                Threads.POOL.submit(() -> part.storage().open(file).stream(0).read());
        await(() -> asked.getCount() == 0);

        ahead.close();

        assertThatThrownBy(() -> Threads.await(reader)).isInstanceOf(InterruptedIOException.class);
        assertThat(isFree(BUDGET)).isTrue();
    }

    @Test
    void manyReadsKeepTheirOrderAndThrowTheEarliestFailure() throws IOException {
        Source source = new Source();
        List<Split> files = IntStream.range(0, 200)
                .mapToObj(i -> source.file("f" + i, i * 2000L))
                .toList();
        FileRead<Long> length = (from, split) -> {
            try (Input input = from.open(split)) {
                return (long) input.stream(0).readAllBytes().length;
            }
        };

        assertThat(WholeFiles.read(storage, files, length))
                .isEqualTo(files.stream().map(Split::length).toList());
        assertThat(source.requests).hasValue(199);

        List<Split> denied = files.stream()
                .map(file -> file.withSource((location, bytes) -> {
                    throw new IOException("no access to " + location);
                }))
                .toList();
        assertThatThrownBy(() -> WholeFiles.read(storage, denied, length)).hasMessage("no access to remote://t/f1");
    }

    private boolean isFree(long bytes) {
        ReadBudget.Share probe = budget.newShare();
        try {
            return probe.hasRoom(bytes, Double.POSITIVE_INFINITY);
        } finally {
            probe.close();
        }
    }

    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + 30_000_000_000L;
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as("time past the deadline")
                    .isNegative();
            LockSupport.parkNanos(1_000_000);
        }
    }

    private static List<ByteRange> ranges(Random random, Split file) {
        return random.longs(1 + random.nextInt(5), 0, file.length())
                .mapToObj(start -> ByteRange.between(start, random.nextLong(start, file.length()) + 1))
                .toList();
    }

    private static void check(Storage storage, Split split, List<ByteRange> ranges, boolean streams)
            throws IOException {
        try (Input input = storage.open(split)) {
            for (ByteRange range : ranges) {
                byte[] found = new byte[(int) range.length()];
                if (streams) {
                    new DataInputStream(input.stream(range.start())).readFully(found);
                } else {
                    input.readFully(range.start(), found, 0, found.length);
                }
                byte[] expected = new byte[found.length];
                Source.fill(split.location(), range.start(), expected, 0, expected.length);
                assertThat(Arrays.mismatch(found, expected)).isEqualTo(-1);
            }
        }
    }

    private static final class Source implements FileSource {
        private static final long serialVersionUID = 1L;

        final AtomicLong bytes = new AtomicLong();
        final AtomicLong requests = new AtomicLong();

        Split file(String name, long length) {
            return Split.whole("remote://t", new DataFile(name, length, 0, "")).withSource(this);
        }

        static void fill(String location, long position, byte[] buffer, int offset, int count) {
            long salt = location.hashCode();
            for (int i = 0; i < count; i++) {
                buffer[offset + i] = (byte) (((position + i + salt) * 0x9E3779B97F4A7C15L) >>> 56);
            }
        }

        @Override
        public Input open(String location, long length) {
            return new ListedInput(
                    (position, buffer, offset, count, sequential) -> {
                        fill(location, position, buffer, offset, count);
                        requests.incrementAndGet();
                        bytes.addAndGet(count);
                        return count;
                    },
                    length);
        }
    }
}
