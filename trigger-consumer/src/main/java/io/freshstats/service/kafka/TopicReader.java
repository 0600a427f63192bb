package io.freshstats.service.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshstats.model.FreshstatsException;
import io.freshstats.service.events.EventReader;
import io.freshstats.service.events.Message;
import io.freshstats.service.work.Loop;
import io.freshstats.service.work.Metrics;
import io.freshstats.service.work.Outcome;
import io.freshstats.service.work.Workers;
import io.freshstats.store.queue.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Moves one topic's messages into the queue. Offsets are committed once the requests are durable. */
public final class TopicReader implements Loop.Step {
    private final Broker broker;
    private final String topic;
    private final EventReader reader;
    private final Workers workers;
    private final Metrics metrics;
    private final DeadLetters deadLetters;
    private final Subscription subscription;

    public TopicReader(Broker broker, String topic, EventReader reader, Workers workers, Metrics metrics) {
        this.broker = broker;
        this.topic = topic;
        this.reader = reader;
        this.workers = workers;
        this.metrics = metrics;
        this.deadLetters = new DeadLetters(broker, metrics);
        this.subscription = new Subscription(broker, topic, deadLetters);
    }

    @Override
    public Duration run() throws InterruptedException {
        ConsumerRecords<byte[], byte[]> records = broker.call(subscription::poll);
        List<Request> requests = new ArrayList<>();
        List<DeadLetters.Letter> rejected = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            try {
                requests.addAll(reader.read(message(record)));
            } catch (RuntimeException e) {
                if (e instanceof FreshstatsException known && known.kind() != FreshstatsException.Kind.USAGE) {
                    throw e;
                }
                rejected.add(new DeadLetters.Letter(record, FreshstatsException.describe(e)));
            }
        }
        workers.submit(requests);
        requests.stream().filter(Request::awaited).forEach(this::acknowledge);
        deadLetters.send(rejected);
        metrics.received(topic, records.count());
        subscription.commit(records.nextOffsets());
        metrics.kafkaLag(topic, subscription.lag());
        return Duration.ZERO;
    }

    private static Message message(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = new HashMap<>();
        record.headers().forEach(header -> {
            if (header.value() != null) {
                headers.put(header.key(), new String(header.value(), UTF_8));
            }
        });
        return new Message(
                Objects.requireNonNullElse(record.value(), new byte[0]),
                headers,
                Instant.ofEpochMilli(record.timestamp()));
    }

    /** Tells a sender who waits that a service has the request. */
    private void acknowledge(Request request) {
        String outcome = Outcome.queued(request.work().table());
        request.id()
                .ifPresent(id -> Announcer.sendUnlessRefused(
                        broker, request.work().table().toString(), Outcome.addressed(outcome, id)));
    }

    /** What was polled and not committed is read again by the next consumer. */
    @Override
    public void release() {
        subscription.close();
    }
}
