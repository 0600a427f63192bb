package io.freshstats.service.kafka;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.Text;
import io.freshstats.service.events.EventFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Where the broker is, and which topics are used.
 *
 * @param properties given to every Kafka client, such as the settings of SASL and TLS
 * @param sources the format of each topic that is read, which for the topic of load events need not be given
 */
public record KafkaOptions(
        String servers,
        Map<String, String> properties,
        String group,
        String loads,
        String results,
        String deadLetters,
        Map<String, EventFormat> sources) {

    public KafkaOptions {
        if (!Stream.of(servers.split(",", -1)).allMatch(server -> server.strip().matches(".+:\\d{1,5}"))) {
            throw FreshstatsException.usage("'%s' is not a broker's address: write HOST:PORT, such as kafka:9092"
                    .formatted(Text.excerpt(servers)));
        }
        properties = Map.copyOf(properties);
        sources = new TreeMap<>(sources);
        sources.putIfAbsent(loads, EventFormat.NATIVE);
        if (sources.containsKey(results) || sources.containsKey(deadLetters)) {
            throw new FreshstatsException(
                    FreshstatsException.Kind.USAGE,
                    "The service would read its own messages: %s and %s must not be among the topics that it reads"
                            .formatted(results, deadLetters));
        }
    }

    /** Every topic that the service reads or writes. */
    public List<String> topics() {
        return Stream.concat(sources.keySet().stream(), Stream.of(results, deadLetters))
                .toList();
    }

    /** Each topic has a consumer of its own, so that a slow source holds up no other. */
    String groupOf(String topic) {
        return topic.equals(loads) ? group : group + "." + topic;
    }

    /** Leaves out the properties, which may hold passwords. */
    @Override
    public String toString() {
        return servers;
    }
}
