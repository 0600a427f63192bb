package io.freshstats.storage;

import static io.freshstats.Failures.assertFails;
import static io.freshstats.scan.FormatScans.assertRows;
import static io.freshstats.scan.FormatScans.spec;
import static io.freshstats.storage.StorageTest.paths;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.scan.RandomRows;
import io.freshstats.scan.ReadSpec;
import io.freshstats.scan.RowFiles;
import io.freshstats.scan.run.SummaryScan;
import io.freshstats.table.FileFormat;
import io.freshstats.testbed.HdfsServer;
import io.freshstats.testbed.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RemoteStorageTest {
    private static final String PARTITION = "/t/at=06%3A00 b";

    @TempDir
    Path local;

    private interface Upload {
        void put(String path, byte[] bytes) throws IOException;
    }

    @Test
    void onHdfs() throws Exception {
        Map<String, String> properties =
                Map.of("ipc.client.connect.max.retries", "0", "dfs.client.retry.window.base", "1");
        Storage storage = new Storage(properties);
        try (HdfsServer server = HdfsServer.start();
                FileSystem hdfs = FileSystem.newInstance(URI.create(server.uri()), new Configuration())) {
            listsAndReads(storage, server.uri(), (path, bytes) -> put(hdfs, path, bytes));
            Split split = storage.files(server.uri() + "/rows/ORC").get(0);
            assertThat(storage.hosts(split)).hasSize(1);

            hdfs.setPermission(new org.apache.hadoop.fs.Path(PARTITION), new FsPermission("700"));
            UserGroupInformation.createRemoteUser("stranger").doAs((PrivilegedAction<?>) () -> assertThatThrownBy(
                            () -> new Storage(Map.of("user", "stranger")).list(server.uri() + PARTITION, true))
                    .hasMessageContaining("Permission denied"));

            server.stop();
            assertFails(Kind.UNAVAILABLE, () -> storage.list(server.uri() + PARTITION, true));
            assertFails(Kind.UNAVAILABLE, () -> storage.open(split));
        }
    }

    @Test
    void onS3() throws IOException {
        try (S3Server server = S3Server.start();
                FileSystem s3 = FileSystem.newInstance(URI.create(server.uri()), configuration(server))) {
            Map<String, String> properties = new HashMap<>(server.hadoopProperties());
            properties.putAll(
                    Map.of("fs.s3a.retry.limit", "1", "fs.s3a.retry.interval", "1ms", "fs.s3a.attempts.maximum", "1"));
            Storage storage = new Storage(properties);
            Upload upload = (path, bytes) -> put(s3, path, bytes);
            listsAndReads(storage, server.uri(), upload);
            assertThat(paths(storage.list("s3://" + S3Server.BUCKET + PARTITION, true)))
                    .isEqualTo(StorageTest.DATA);

            Split split = storage.files(server.uri() + PARTITION + "/a").get(0);
            assertThat(split.file().etag()).isNotEmpty();
            upload.put(PARTITION + "/a", new byte[] {'y'});
            assertThatThrownBy(() -> storage.open(split)).hasMessageContaining("was replaced");

            assertThatThrownBy(() -> storage.list("s3a://no-such-bucket/t", true))
                    .hasMessageContaining("Cannot list");
            properties.put("fs.s3a.secret.key", "not-the-secret");
            assertThatThrownBy(() -> new Storage(properties).list(server.uri() + PARTITION, true))
                    .hasMessageContaining("Cannot list")
                    .hasMessageNotContaining("not-the-secret");

            // One listing of the root answers for all its folders, even once the server is gone.
            List<String> folders = IntStream.range(0, 40)
                    .mapToObj(i -> server.uri() + "/many/n=" + i)
                    .toList();
            for (int i = 0; i < folders.size(); i++) {
                upload.put("/many/n=" + i + "/a", new byte[i + 1]);
            }
            Lister lister = storage.lister(server.uri() + "/many", folders.size(), true);
            lister.list(folders.subList(0, 1));
            server.stop();
            assertThat(lister.list(folders).get(folders.get(39)).files().get(0).length())
                    .isEqualTo(40);

            assertFails(Kind.UNAVAILABLE, () -> storage.list(server.uri() + PARTITION, true));
            server.restart();
            assertThat(storage.list(server.uri() + PARTITION, true)).hasSize(4);
        }
    }

    /** A wrong signature would go unnoticed in a scan, which leaves a refused request to the SDK's client. */
    @Test
    void requestsFromATemplateAreSignedForAnyKey() throws IOException {
        try (S3Server server = S3Server.start();
                FileSystem s3 = FileSystem.newInstance(
                        URI.create(server.uri()), HadoopFiles.configuration(server.hadoopProperties()))) {
            S3Gets gets = S3Gets.of((S3AFileSystem) s3);
            ByteRange range = new ByteRange(1, 2);
            put(s3, "/first one", new byte[4]);
            assertThat(gets.byTemplate("first one", range)).isEmpty();
            gets.byClient("first one", range, Duration.ofMinutes(1)).body().close();

            for (String key : List.of("t/at=06%3A00 b/a", "t/a+b&c=d~(e)", "t/what?#'*")) {
                put(s3, "/" + key, new byte[] {1, 2, 3, 4});
                try (InputStream body =
                        gets.byTemplate(key, range).orElseThrow().body()) {
                    assertThat(body.readAllBytes()).containsExactly(2, 3);
                }
            }
        }
    }

    private void listsAndReads(Storage storage, String uri, Upload upload) throws IOException {
        for (String path : Stream.concat(StorageTest.DATA.stream(), StorageTest.NOT_DATA.stream())
                .toList()) {
            upload.put(PARTITION + "/" + path, path.equals("zero") ? new byte[0] : new byte[] {'x'});
        }
        String folder = uri + PARTITION;
        assertThat(paths(storage.list(folder, true))).isEqualTo(StorageTest.DATA);
        assertThat(storage.list(uri + "/t/at=none", true)).isEmpty();
        for (boolean recursive : List.of(true, false)) {
            assertThat(storage.lister(uri + "/t", 1000, recursive)
                            .list(List.of(folder))
                            .get(folder)
                            .files())
                    .isEqualTo(storage.list(folder, recursive));
        }

        List<List<Object>> rows = RandomRows.of(7, 300);
        for (FileFormat format : List.of(FileFormat.TEXT, FileFormat.JSON, FileFormat.ORC, FileFormat.AVRO)) {
            Path file = RowFiles.write(format, local.resolve(format.name()), RandomRows.SCHEMA, rows);
            upload.put("/rows/" + format + "/part 1%25", Files.readAllBytes(file));
            Split whole = storage.files(uri + "/rows/" + format).get(0);
            long half = whole.length() / 2;
            List<Split> halves = List.of(
                    new Split(whole.folder(), whole.file(), 0, half),
                    new Split(whole.folder(), whole.file(), half, whole.length() - half));
            ReadSpec spec = spec(format, RandomRows.SCHEMA, "field.delim", ",", "escape.delim", "\\");
            assertRows(new SummaryScan().scan(storage, spec, halves), spec, rows);
        }

        byte[] large = new byte[9 << 20];
        new Random(1).nextBytes(large);
        upload.put("/large/a", large);
        assertThat(WholeFiles.read(storage, storage.files(uri + "/large"), BucketTest.BYTES))
                .containsExactly(large);

        Split listed = storage.files(uri + "/rows/TEXT").get(0);
        upload.put("/rows/TEXT/part 1%25", new byte[3]);
        assertThatThrownBy(() -> storage.open(listed)).hasMessageContaining("to 3 bytes after it was listed");
    }

    private static Configuration configuration(S3Server server) {
        Configuration configuration = new Configuration();
        server.hadoopProperties().forEach(configuration::set);
        configuration.set("fs.s3a.input.stream.type", "classic");
        return configuration;
    }

    /** Small blocks make reads cross them. */
    private static void put(FileSystem fileSystem, String path, byte[] bytes) throws IOException {
        try (OutputStream out = fileSystem.create(
                new org.apache.hadoop.fs.Path(path), true, 4096, (short) 1, bytes.length > 1 << 20 ? 1 << 20 : 8192)) {
            out.write(bytes);
        }
    }
}
