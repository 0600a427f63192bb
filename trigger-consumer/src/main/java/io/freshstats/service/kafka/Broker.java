package io.freshstats.service.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;

/** The Kafka clients, and their failures in the user's words. */
public final class Broker implements AutoCloseable {
    static final Duration CLOSE_TIME = Duration.ofSeconds(2);
    private static final String TIMEOUT_MILLIS = "12000";

    /** Twice the limit on events, so that one a little over it still reaches the dead letters whole. */
    private static final String MAX_DEAD_LETTER = Integer.toString(32 << 20);

    private final KafkaOptions options;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    public Broker(KafkaOptions options) {
        this.options = options;
        this.admin = call(() -> Admin.create(
                settings(Map.of("request.timeout.ms", "10000", "default.api.timeout.ms", TIMEOUT_MILLIS), Map.of())));
        Map<String, String> defaults = Map.of(
                "linger.ms", "0",
                "compression.type", "gzip",
                "max.block.ms", TIMEOUT_MILLIS,
                "request.timeout.ms", "10000",
                "delivery.timeout.ms", "20000",
                "max.request.size", MAX_DEAD_LETTER,
                "buffer.memory", Integer.toString(64 << 20));
        try {
            this.producer = call(() -> new KafkaProducer<>(
                    settings(defaults, Map.of()), new ByteArraySerializer(), new ByteArraySerializer()));
        } catch (FreshstatsException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    public KafkaOptions options() {
        return options;
    }

    private Map<String, Object> settings(Map<String, String> defaults, Map<String, String> fixed) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.put("enable.metrics.push", "false");
        settings.putAll(options.properties());
        settings.putAll(fixed);
        settings.put("bootstrap.servers", options.servers());
        return settings;
    }

    /** A consumer that commits only when told to, and reads a new group from the earliest offset. */
    KafkaConsumer<byte[], byte[]> consumer(Map<String, String> fixed, Deserializer<byte[]> values) {
        Map<String, Object> settings = settings(
                Map.of(
                        "auto.offset.reset", "earliest",
                        "isolation.level", "read_committed",
                        "default.api.timeout.ms", TIMEOUT_MILLIS),
                fixed);
        settings.put("enable.auto.commit", "false");
        if (!"consumer".equalsIgnoreCase(options.properties().get("group.protocol"))) {
            // The partitions of an instance that was killed go unread for this long.
            settings.putIfAbsent("session.timeout.ms", "10000");
            settings.putIfAbsent("heartbeat.interval.ms", "1000");
        }
        return call(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), values));
    }

    /** Fails unless the broker answers. */
    public void ping() {
        await(admin.describeCluster().clusterId());
    }

    /** Creates those of the topics that are missing, with the broker's numbers of partitions and replicas. */
    public void createMissing(Collection<String> topics) {
        Set<String> existing = await(admin.listTopics().names());
        List<NewTopic> missing = topics.stream()
                .distinct()
                .filter(topic -> !existing.contains(topic))
                .map(topic -> new NewTopic(topic, Optional.empty(), Optional.empty())
                        .configs(
                                topic.equals(options.deadLetters())
                                        ? Map.of("max.message.bytes", MAX_DEAD_LETTER)
                                        : Map.of()))
                .toList();
        if (missing.isEmpty()) {
            return;
        }
        admin.createTopics(missing).values().forEach((topic, creation) -> {
            try {
                await(creation);
            } catch (FreshstatsException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw new FreshstatsException(
                            e.kind(),
                            "The topic %s is missing and could not be created. %s".formatted(topic, e.getMessage()),
                            e);
                }
            }
        });
    }

    Future<RecordMetadata> send(String topic, String key, String value) {
        return send(new ProducerRecord<>(topic, key.getBytes(UTF_8), value.getBytes(UTF_8)));
    }

    Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
        Future<RecordMetadata> sending = call(() -> producer.send(record));
        if (sending.isDone()) {
            // Without a broker each send blocks before it fails, so the first failure must end a run of them.
            await(sending);
        }
        return sending;
    }

    <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw failure(e.getCause() == null ? e : e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FreshstatsException(Kind.UNAVAILABLE, "The wait for Kafka was interrupted", e);
        }
    }

    <T> T call(Supplier<T> call) {
        try {
            return call.get();
        } catch (KafkaException e) {
            throw failure(e);
        }
    }

    FreshstatsException failure(Throwable cause) {
        if (cause instanceof TimeoutException) {
            return new FreshstatsException(
                    Kind.UNAVAILABLE,
                    "Kafka at %s does not answer. Check that the broker runs, and check --kafka and kafkaProperties."
                            .formatted(options.servers()),
                    cause);
        }
        // Kafka's parser quotes the word that it stumbles on, which may be part of a password.
        String reason = FreshstatsException.describe(cause);
        return new FreshstatsException(
                cause instanceof RetriableException ? Kind.UNAVAILABLE : Kind.FAILED,
                "Kafka at %s cannot be used: %s"
                        .formatted(
                                options.servers(),
                                reason.contains("JAAS config") ? "sasl.jaas.config is missing or malformed" : reason),
                cause);
    }

    @Override
    public void close() {
        producer.close(CLOSE_TIME);
        admin.close(Duration.ZERO);
    }
}
