package io.freshstats.service.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.publish.PublishResult;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.store.Store;
import io.freshstats.store.queue.Job;
import io.freshstats.store.queue.Request;
import io.freshstats.store.queue.RequestQueue;
import io.freshstats.store.queue.Trigger;
import io.freshstats.store.queue.Work;
import io.freshstats.store.queue.Work.Priority;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class WorkersTest {
    private static Request request(String table, Priority priority) {
        return Request.of(
                RefreshWork.of(RefreshRequest.of(new TableName("db", table), Trigger.EVENT.label()), priority));
    }

    @Test
    void endlessBackfillsLeaveAWorkerForEventsAndAreGivenBackAtAStop(@TempDir Path folder) throws InterruptedException {
        BlockingQueue<String> started = new LinkedBlockingQueue<>();
        Semaphore outcomes = new Semaphore(0);
        try (Store store = Store.open(folder.toString())) {
            RequestQueue queue = new RequestQueue(store);
            Workers workers = new Workers(
                    queue,
                    request -> {
                        started.add(request.table().table());
                        return request.table().table().equals("event") ? nothingToDo(request) : neverEnd();
                    },
                    new WorkerOptions(2, Duration.ZERO, Duration.ZERO),
                    Metrics.create(),
                    outcomes::release);
            workers.start();
            workers.submit(List.of(request("first", Priority.BACKGROUND), request("second", Priority.BACKGROUND)));
            assertThat(started.take()).isEqualTo("first");
            workers.submit(List.of(request("event", Priority.EVENT)));
            assertThat(started.take()).isEqualTo("event");
            outcomes.acquire();

            workers.stop(Instant.now().plusMillis(200));
            assertThat(started).isEmpty();
            assertThat(queue.list(Job.State.WAITING, 10))
                    .allMatch(job -> job.attempts() == 0)
                    .extracting(job -> job.work().table().table())
                    .containsExactlyInAnyOrder("first", "second");
        }
    }

    @Test
    void aRefusalThatDoesNotRepeatLosesNoRequest(@TempDir Path folder) throws InterruptedException {
        AtomicBoolean raced = new AtomicBoolean();
        assertThat(outcomeOfAnEventThatJoinsAResumedJob(folder, request -> {
                    if (!raced.getAndSet(true)) {
                        throw new FreshstatsException(FreshstatsException.Kind.USAGE, "A partition has no values");
                    }
                    return nothingToDo(request);
                }))
                .contains("\"status\":\"done\"");
    }

    @Test
    void anEventHearsOfARefusalWhicheverJobItJoined(@TempDir Path folder) throws InterruptedException {
        assertThat(outcomeOfAnEventThatJoinsAResumedJob(folder, request -> {
                    throw new FreshstatsException(FreshstatsException.Kind.NOT_FOUND, "No such table");
                }))
                .contains("\"status\":\"failed\"", "No such table");
    }

    @Test
    void aJobThatANamedRequestJoinedIsNotUnsolicited(@TempDir Path folder) throws InterruptedException {
        Work found = RefreshWork.of(RefreshRequest.of(new TableName("db", "t"), Trigger.WATCH.label()), Priority.FILES);
        assertThat(RefreshWork.request(found).flags()).contains(Flag.UNSOLICITED);

        List<RefreshRequest> runs = new CopyOnWriteArrayList<>();
        assertThat(outcomeOfAnEventThatJoinsAResumedJob(folder, request -> {
                    runs.add(request);
                    return nothingToDo(request);
                }))
                .contains("\"status\":\"done\"");
        assertThat(runs).singleElement().extracting(RefreshRequest::flags).isEqualTo(Set.of(Flag.UNATTENDED));
    }

    @Test
    void runningOutOfMemoryIsReportedWithItsRemedy(@TempDir Path folder) throws InterruptedException {
        assertThat(outcomeOfAnEventThatJoinsAResumedJob(folder, request -> {
                    throw new IllegalStateException(new OutOfMemoryError("Java heap space"));
                }))
                .contains("\"status\":\"retrying\"", "Out of memory. Give Java more");
    }

    @Test
    void anyErrorOfALibraryCountsAsAFailedAttempt(@TempDir Path folder) throws InterruptedException {
        assertThat(outcomeOfAnEventThatJoinsAResumedJob(folder, request -> {
                    throw new AssertionError("an unknown stripe");
                }))
                .contains("\"status\":\"retrying\"", "an unknown stripe");
    }

    private static String outcomeOfAnEventThatJoinsAResumedJob(
            Path folder, Function<RefreshRequest, RefreshResult> refresher) throws InterruptedException {
        Semaphore outcomes = new Semaphore(0);
        try (Store store = Store.open(folder.toString())) {
            RequestQueue queue = new RequestQueue(store);
            Workers workers = new Workers(
                    queue,
                    refresher,
                    new WorkerOptions(1, Duration.ZERO, Duration.ZERO),
                    Metrics.create(),
                    outcomes::release);
            workers.submit(List.of(Request.of(RefreshWork.of(
                    RefreshRequest.of(new TableName("db", "t"), Trigger.RESUME.label()), Priority.EVENT))));
            workers.submit(
                    List.of(new Request(request("t", Priority.EVENT).work(), Duration.ZERO, Optional.of("1"), false)));
            workers.start();
            outcomes.acquire();
            workers.stop(Instant.now().plusSeconds(60));
            return queue.find("1").orElseThrow().outcome().orElseThrow();
        }
    }

    private static RefreshResult nothingToDo(RefreshRequest request) {
        return new RefreshResult(
                request.table(),
                Optional.empty(),
                new RefreshResult.Scanned(0, 0, 0),
                PublishResult.NOTHING,
                RefreshResult.Next.NOTHING,
                List.of(),
                List.of(),
                Set.of());
    }

    private static RefreshResult neverEnd() {
        try {
            new CountDownLatch(1).await();
            throw new AssertionError("The latch is never opened");
        } catch (InterruptedException e) {
            throw new FreshstatsException(FreshstatsException.Kind.FAILED, "Interrupted", e);
        }
    }
}
