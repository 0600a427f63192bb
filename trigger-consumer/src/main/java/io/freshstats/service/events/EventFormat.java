package io.freshstats.service.events;

import io.freshstats.metastore.Metastore;
import io.freshstats.service.work.Triggers;
import java.util.List;
import java.util.Locale;

/** What the messages on a topic are. */
public enum EventFormat {
    NATIVE,
    CLOUDEVENTS,
    HIVE,
    S3;

    /** Whether such a topic tells of every table, and so acts only on the included ones. */
    public boolean seesEverything() {
        return this == HIVE || this == S3;
    }

    public EventReader reader(Metastore metastore, Scope scope) {
        return switch (this) {
            case NATIVE, CLOUDEVENTS ->
                message -> List.of(CloudEvents.unwrap(message).request(Triggers.EVENT));
            case HIVE -> message -> new HiveEvents(scope).read(message.body());
            case S3 -> new ObjectEvents(new Locations(metastore, scope));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
