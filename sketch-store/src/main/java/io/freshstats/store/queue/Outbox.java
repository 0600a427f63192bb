package io.freshstats.store.queue;

import io.freshstats.model.Batches;
import io.freshstats.model.Json;
import io.freshstats.store.Store;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Outcomes to announce. Each is written with the verdict on its job, and stays until it is known to be sent. */
public final class Outbox {
    private static final int RECIPIENTS_PER_LETTER = 1_000;
    private static final int LETTERS_AT_ONCE = 100;
    private static final String DUE = "FROM queue_outbox WHERE due <= ? ORDER BY id LIMIT " + LETTERS_AT_ONCE;

    /** An outcome, and the ids of the requests that it answers: none if no request gave one. */
    public record Letter(long id, String outcome, List<String> recipients) {}

    private final Store store;

    public Outbox(Store store) {
        this.store = store;
    }

    /** Takes the oldest letters. Those not reported as sent in the given time are handed out again. */
    public List<Letter> take(Duration time) {
        if (store.read(handle -> handle.select("SELECT id " + DUE, store.now(handle))
                .mapTo(Long.class)
                .findFirst()
                .isEmpty())) {
            return List.of();
        }
        return store.write(handle -> {
            JobRows.nextNumber(handle);
            long now = store.now(handle);
            List<Letter> letters = handle.select("SELECT id, outcome, recipients " + DUE, now)
                    .map((row, context) -> new Letter(
                            row.getLong(1), row.getString(2), List.of(Json.read(row.getString(3), String[].class))))
                    .list();
            for (Letter letter : letters) {
                handle.execute("UPDATE queue_outbox SET due = ? WHERE id = ?", now + time.toMillis(), letter.id());
            }
            return letters;
        });
    }

    public void sent(List<Letter> letters) {
        store.write(handle -> {
            JobRows.nextNumber(handle);
            letters.forEach(letter -> handle.execute("DELETE FROM queue_outbox WHERE id = ?", letter.id()));
            return letters.size();
        });
    }

    /** Writes to the job's requests that were last told something else or, if there are none, perhaps to nobody. */
    static void post(Handle handle, long job, Job.Report report, boolean evenToNobody, long now) {
        List<String> recipients = handle.select(
                        "SELECT id FROM queue_tickets WHERE job = ? AND told <> ?", job, report.status())
                .mapTo(String.class)
                .list();
        if (recipients.isEmpty() && !evenToNobody) {
            return;
        }
        handle.execute(
                "UPDATE queue_tickets SET told = ? WHERE job = ? AND told <> ?", report.status(), job, report.status());
        for (List<String> some :
                recipients.isEmpty() ? List.of(recipients) : Batches.of(recipients, RECIPIENTS_PER_LETTER)) {
            handle.execute(
                    "INSERT INTO queue_outbox (id, outcome, recipients, created, due) VALUES (?, ?, ?, ?, ?)",
                    JobRows.nextNumber(handle),
                    report.outcome(),
                    Json.write(some),
                    now,
                    now);
        }
    }
}
