package io.freshstats.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshstats.model.DataFile;
import io.freshstats.testbed.FaultyBucket;
import io.freshstats.testbed.FaultyBucket.Fault;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Listing and reading bytes on S3, with default settings. */
@Timeout(120)
class BucketTest {
    static final FileRead<byte[]> BYTES = (storage, split) -> {
        try (Input input = storage.open(split)) {
            return input.stream(0).readAllBytes();
        }
    };

    @TempDir
    Path folder;

    private FaultyBucket bucket;
    private Storage storage;

    @BeforeEach
    void serve() {
        bucket = FaultyBucket.serve(folder, Duration.ofMillis(30));
        storage = new Storage(bucket.hadoopProperties());
    }

    @AfterEach
    void stop() {
        bucket.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1_000_000})
    void noticesAFileThatChangedAfterItWasListed(int length) throws IOException {
        Path file = write("t/a", length);
        List<Split> listed = storage.files(FaultyBucket.URI + "/t");

        Files.setLastModifiedTime(file, FileTime.fromMillis(1));
        assertThatThrownBy(() -> WholeFiles.read(storage, listed, BYTES)).hasMessageContaining("was replaced");
        write("t/a", length + 1);
        assertThatThrownBy(() -> WholeFiles.read(storage, listed, BYTES))
                .hasMessageContaining("to " + (length + 1) + " bytes");
        write("t/a", 0);
        assertThatThrownBy(() -> WholeFiles.read(storage, listed, BYTES)).hasMessageContaining("was cut short");
        Files.delete(file);
        assertThatThrownBy(() -> WholeFiles.read(storage, listed, BYTES)).hasMessageContaining("vanished");
    }

    @Test
    void aFileListedWithoutAnEtagMayNotChangeWhileItIsRead() throws IOException {
        Path file = write("t/a", 1_000_000);
        try (Input input = storage.open(Split.whole(FaultyBucket.URI + "/t", new DataFile("a", 1_000_000, 0, "")))) {
            input.readFully(0, new byte[10], 0, 10);
            Files.setLastModifiedTime(file, FileTime.fromMillis(1));

            assertThatThrownBy(() -> input.readFully(10, new byte[10], 0, 10)).hasMessageContaining("was replaced");
        }
    }

    @Test
    void readsCarryTheBucketsOwnSettings() throws IOException {
        write("t/a", 10);
        String key = Base64.getEncoder().encodeToString(new byte[32]);
        Map<String, String> properties = new HashMap<>(bucket.hadoopProperties());
        properties.putAll(Map.of(
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider",
                "fs.s3a.bucket.bucket.access.key", "own-key",
                "fs.s3a.session.token", "token",
                "fs.s3a.encryption.algorithm", "SSE-C",
                "fs.s3a.encryption.key", key,
                "fs.s3a.requester.pays.enabled", "true",
                "fs.s3a.audit.reject.out.of.span.operations", "true"));
        Storage special = new Storage(properties);

        // The first read is the template for the second.
        WholeFiles.read(special, special.files(FaultyBucket.URI + "/t"), BYTES);
        WholeFiles.read(special, special.files(FaultyBucket.URI + "/t"), BYTES);

        assertThat(bucket.lastReadHeaders()).doesNotContainKey("Amz-sdk-invocation-id");
        assertThat(bucket.lastReadHeaders().get("Authorization").get(0)).contains("Credential=own-key/");
        assertThat(bucket.lastReadHeaders().get("Range")).containsExactly("bytes=0-9");
        assertThat(bucket.lastReadHeaders().get("x-amz-security-token")).containsExactly("token");
        assertThat(bucket.lastReadHeaders().get("x-amz-server-side-encryption-customer-key"))
                .containsExactly(key);
        assertThat(bucket.lastReadHeaders().get("x-amz-request-payer")).containsExactly("requester");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 100})
    void listsManyFoldersInFewRounds(int folders) throws IOException {
        for (int i = 0; i < folders; i++) {
            write("t/n=" + i + "/a", 1);
        }
        write("t/n=0/_temporary/b", 1);
        write("t/_SUCCESS", 0);

        assertThat(StorageTest.paths(storage.list(FaultyBucket.URI + "/t", true)))
                .hasSize(folders)
                .isEqualTo(StorageTest.paths(storage.list(folder.resolve("t").toString(), true)));
        assertThat(bucket.takeCounts().requests()).isLessThan(15);
    }

    @Test
    @Tag("slow")
    void sendsFewerRequestsAtOnceToAStoreThatSaysToSlowDown() throws IOException {
        for (int i = 0; i < 600; i++) {
            write("t/" + i, 10);
        }
        List<Split> files = storage.files(FaultyBucket.URI + "/t");
        bucket.limitTo(4);

        assertThat(WholeFiles.read(storage, files, BYTES)).hasSize(600);

        assertThat(bucket.takeCounts().faults()).isBetween(1L, 200L);
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    @Tag("slow")
    void listsAndReadsThroughEachFault(Fault fault) throws IOException {
        byte[] content = Files.readAllBytes(write("t/a", 1_000_000));
        List<DataFile> sound = storage.list(FaultyBucket.URI + "/t", true);
        List<Split> files = List.of(Split.whole(FaultyBucket.URI + "/t", sound.get(0)));
        WholeFiles.read(storage, files, BYTES);
        bucket.takeCounts();
        bucket.spoilEvery(2, List.of(fault));
        storage.list(FaultyBucket.URI + "/t", true);

        assertThat(storage.list(FaultyBucket.URI + "/t", true)).isEqualTo(sound);
        assertThat(WholeFiles.read(storage, files, BYTES)).containsExactly(content);
        assertThat(bucket.takeCounts().faults()).isGreaterThanOrEqualTo(2);
    }

    @Test
    void opensWritesAndDeletesSingleFiles() throws IOException {
        String local = folder.resolve("new/a").toString();
        try (OutputStream out = storage.create(local, false)) {
            out.write(7);
        }
        assertThatThrownBy(() -> storage.create(local, false)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> storage.create(FaultyBucket.URI + "/new/a", false))
                .isInstanceOf(FileAlreadyExistsException.class);
        storage.delete(folder.resolve("new").toString());
        try (Input input = storage.open(FaultyBucket.URI + "/new/a")) {
            assertThat(input.stream(0).readAllBytes()).containsExactly(7);
        }

        storage.delete(local);

        assertThat(storage.length(local)).isEmpty();
        assertThatThrownBy(() -> storage.open(FaultyBucket.URI + "/new/a")).isInstanceOf(FileNotFoundException.class);
    }

    private Path write(String path, int length) throws IOException {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.write(folder.resolve(path), bytes);
    }
}
