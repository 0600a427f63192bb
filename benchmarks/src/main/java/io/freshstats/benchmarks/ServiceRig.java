package io.freshstats.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshstats.model.Json;
import io.freshstats.testbed.Checkout;
import io.freshstats.testbed.ChildProcess;
import io.freshstats.testbed.KafkaServer;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.Scratch;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The packaged {@code serve} between a real broker and a real metastore, and a loader's means to drive it. */
final class ServiceRig implements AutoCloseable {
    private static final int FINDINGS = 3;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Scratch folder = new Scratch("service");
    private final MetastoreServer metastore;
    private final KafkaServer kafka = KafkaServer.start();
    private final KafkaProducer<String, String> events;
    private final KafkaConsumer<String, String> results;
    private final URI url;
    private long sent;

    final Warehouse warehouse;
    final ChildProcess serve;

    /** @param settings YAML for the service, which otherwise has its defaults and a SQLite store */
    ServiceRig(MetastoreServer.Version version, String settings) {
        metastore = MetastoreServer.start(version);
        warehouse = new Warehouse(metastore.uri(), folder.path(), "bench");
        Path config = folder.write("freshstats.yaml", "httpPort: 0\n" + settings);
        serve = freshstats("serve", "--config", config.toString()).start();
        url = URI.create(serve.awaitText("http://127[^ ]+/").group());
        events = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.address(), "linger.ms", 0),
                new StringSerializer(),
                new StringSerializer());
        results = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka.address(), "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
        results.assign(List.of(new TopicPartition("freshstats.results", 0)));
    }

    /** Puts a file into a partition without copying it. */
    void link(Path file, String table, String partition, String name) throws IOException {
        Files.createLink(
                Files.createDirectories(warehouse.folder(table, partition)).resolve(name), file);
    }

    /** Sends a load event, and returns its id. */
    String send(String table, List<String> partitions, boolean awaited) {
        String id = "load-" + sent++;
        send(Json.write(Map.of("table", warehouse.name(table), "partitions", partitions, "id", id, "wait", awaited)));
        return id;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An event that is lost shows as an outcome that never comes.
    void send(String message) {
        events.send(new ProducerRecord<>("freshstats.loads", message));
    }

    /** Reads results until each of these events is done. Any failure ends the benchmark. */
    void awaitDone(Collection<String> ids) {
        Set<String> open = new HashSet<>(ids);
        while (!open.isEmpty()) {
            if (!serve.isAlive()) {
                throw new IllegalStateException("The service has ended: " + serve.errors());
            }
            removeDone(open, Duration.ofSeconds(1));
        }
    }

    void removeDone(Set<String> open, Duration patience) {
        for (ConsumerRecord<String, String> record : results.poll(patience)) {
            JsonNode outcome = Json.read(record.value(), JsonNode.class);
            if (outcome.has("error")) {
                throw new IllegalStateException("A refresh failed: " + outcome);
            }
            if (outcome.path("status").asText().equals("done")) {
                open.remove(outcome.path("id").asText());
            }
        }
    }

    /** Runs a command in a new process, against the service's servers and its store. Findings are no failure. */
    void run(String... arguments) {
        try (ChildProcess command = freshstats(arguments).start()) {
            int code = command.awaitExit();
            if (code != 0 && code != FINDINGS) {
                throw new IllegalStateException(List.of(arguments) + " failed: " + command.errors());
            }
        }
    }

    private ChildProcess.Builder freshstats(String... arguments) {
        return ChildProcess.program(Checkout.launcher().toString(), arguments)
                .arguments("--metastore", metastore.uri(), "--kafka", kafka.address())
                .environment("XDG_DATA_HOME", folder.path().toString());
    }

    String post(String path, String json) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url.resolve(path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    String get(String path) throws IOException {
        try (InputStream body = url.resolve(path).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** The sum of the service's series that start with this text. */
    long metric(String start) throws IOException {
        return Math.round(get("/metrics")
                .lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum());
    }

    void expectRows(String table, long rows) {
        if (warehouse.rows(table) != rows) {
            throw new IllegalStateException(
                    "%s has %d rows in the metastore, not %d".formatted(table, warehouse.rows(table), rows));
        }
    }

    @Override
    public void close() {
        results.close();
        events.close();
        serve.close();
        warehouse.close();
        kafka.close();
        metastore.close();
        folder.close();
    }
}
