package workbook.dispatch.history;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.dispatch.Event;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.dispatch.fixtures.Failures;
import workbook.testkit.AsyncCall;
import workbook.testkit.Await;
import workbook.testkit.Cycles;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.Step;

@Exercise
@Tag("02")
@Tag("2.7")
class HistoryWriterTest {
    private static final int CAPACITY = 2;

    private final BlockingQueue<Event<?>> queue = new ArrayBlockingQueue<>(CAPACITY);
    private final List<Throwable> uncaughtErrors = new CopyOnWriteArrayList<>();
    private final ExecutorService ioExecutor = Executors.newSingleThreadExecutor(Thread.ofPlatform()
            .name("disk")
            .uncaughtExceptionHandler((_, error) -> uncaughtErrors.add(error))
            .factory());
    private final List<String> callingThreads = new CopyOnWriteArrayList<>();
    private volatile Runnable afterDiskCall = () -> {};
    private final BlockingPoint diskBlockingPoint = new BlockingPoint();
    private final List<String> writtenBatches = new CopyOnWriteArrayList<>();
    private final JobHistory history = new HistoryWriter(this::enqueueEvent, new BlockingHistoryFile(), ioExecutor);

    /** Blocks until released, then records each call. An interrupted write is lost, as on a real file channel. */
    private final class BlockingHistoryFile implements HistoryFile {
        @Override
        public void appendLines(List<String> lines) {
            if (diskBlockingPoint.awaitRelease()) {
                recordCall(String.join(" ", lines));
            }
        }

        @Override
        public void close() {
            if (diskBlockingPoint.awaitRelease()) {
                recordCall("closed");
            }
        }

        private void recordCall(String call) {
            callingThreads.add(Thread.currentThread().getName());
            writtenBatches.add(call);
            afterDiskCall.run();
        }
    }

    @AfterEach
    void stopDisk() {
        ioExecutor.shutdownNow();
    }

    private void enqueueEvent(Event<?> event) {
        try {
            queue.put(event);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void handleOnDispatcher(Event<?> event, String description) throws Exception {
        AsyncCall.runAsync("dispatcher", () -> history.handle((HistoryEvent) event))
                .awaitResult(description);
    }

    private void handleQueuedEvents() throws Exception {
        while (!queue.isEmpty()) {
            handleOnDispatcher(queue.remove(), "the handler returns without waiting for the disk (rule 6)");
        }
    }

    private void recordAndHandle(int first, int last) throws Exception {
        for (int line : IntStream.rangeClosed(first, last).toArray()) {
            history.recordLine(String.valueOf(line));
            handleQueuedEvents();
        }
    }

    private void awaitWritten(String... batches) {
        Await.waitUntil("historyFile receives " + List.of(batches), () -> writtenBatches.size() >= batches.length);
        assertThat(writtenBatches).as("Every record is written once, in order").containsExactly(batches);
    }

    private RuntimeException failEveryDiskCall() {
        RuntimeException diskError = new UncheckedIOException(new IOException("the disk is full"));
        afterDiskCall = () -> {
            throw diskError;
        };
        diskBlockingPoint.release();
        return diskError;
    }

    private void awaitUncaught(RuntimeException diskError, int count) {
        Await.waitUntil(
                "each exception from historyFile reaches the uncaught exception handler. A Future hides it",
                () -> uncaughtErrors.size() >= count);
        assertThat(uncaughtErrors)
                .as("The exception from historyFile is not replaced")
                .containsOnly(diskError);
    }

    @Nested
    @Step(number = 1, title = "Fix the deadlock on a full queue")
    class FullQueue {
        @Test
        void handlerDoesNotBlockOnAFullQueue() throws Exception {
            diskBlockingPoint.release();
            recordAndHandle(1, 3);
            history.recordLine("4");
            Event<?> fourth = queue.remove();
            history.recordLine("5");
            history.recordLine("6");

            handleOnDispatcher(fourth, "the handler returns although its own queue is full (rule 10)");

            Await.waitUntil("the full batch is written", () -> !writtenBatches.isEmpty());
        }

        @Test
        void writesRecordsInBatchesOrOnFlush() throws Exception {
            diskBlockingPoint.release();
            recordAndHandle(1, 9);

            history.flush();
            history.flush();
            handleQueuedEvents();
            recordAndHandle(10, 13);

            awaitWritten("1 2 3 4", "5 6 7 8", "9", "10 11 12 13");
        }

        @Test
        void recordLineAndFlushOnlyPostEvents() {
            history.recordLine("1");
            history.flush();

            assertThat(queue)
                    .as("Rule 7: any thread may call recordLine and flush, so they must only post events")
                    .hasSize(2);
        }

        @Test
        void postsNoEventFromTheHandler() throws Exception {
            diskBlockingPoint.release();
            recordAndHandle(1, 1);
            history.recordLine("2");
            history.recordLine("3");

            handleOnDispatcher(
                    new HistoryEvent(HistoryEvent.Type.FLUSH, ""),
                    "the handler of FLUSH returns although its own queue is full (rule 10)");

            awaitWritten("1");
        }
    }

    @Nested
    @Step(number = 2, title = "Fix the blocking disk write")
    class SlowDisk {
        @Test
        void handlesEventsWhileTheDiskIsBusy() throws Exception {
            recordAndHandle(1, 4);
            diskBlockingPoint.awaitBlockedThread("the first batch reaches historyFile");

            recordAndHandle(5, 14);
            diskBlockingPoint.release();

            awaitWritten("1 2 3 4", "5 6 7 8", "9 10 11 12");
        }

        @Test
        void writesPartialAndEqualBatchesOnTheIoExecutor() throws Exception {
            for (List<String> lines : List.of(List.of("a"), List.of("a"), List.of("b", "", "b"), List.of("d", "c"))) {
                for (String line : lines) {
                    history.recordLine(line);
                    handleQueuedEvents();
                }
                history.flush();
                handleQueuedEvents();
            }

            diskBlockingPoint.release();

            awaitWritten("a", "a", "b  b", "d c");
            assertThat(callingThreads)
                    .as("Rule 6: only ioExecutor calls historyFile")
                    .containsOnly("disk");
        }

        @Test
        void hidesNoWriteError() throws Exception {
            RuntimeException diskError = failEveryDiskCall();

            recordAndHandle(1, 8);

            awaitWritten("1 2 3 4", "5 6 7 8");
            awaitUncaught(diskError, 2);
        }

        @Test
        void hidesNoKindOfWriteErrorInABacklog() throws Exception {
            List<Throwable> errors = Failures.createFailures();
            afterDiskCall = () -> Failures.throwUnchecked(errors.get(writtenBatches.size() - 1));
            for (int line = 0; line < errors.size(); line++) {
                recordAndHandle(line, line);
                history.flush();
                handleQueuedEvents();
            }

            diskBlockingPoint.release();

            awaitWritten(
                    IntStream.range(0, errors.size()).mapToObj(String::valueOf).toArray(String[]::new));
            Await.waitUntil(
                    "every exception and Error from historyFile reaches the uncaught exception handler",
                    () -> uncaughtErrors.size() >= errors.size());
            assertThat(uncaughtErrors)
                    .as("Each exception from historyFile reaches the uncaught exception handler once, unchanged")
                    .containsExactlyInAnyOrderElementsOf(errors);
        }
    }

    @Nested
    @Step(number = 3, title = "Fix the records lost on close")
    class Closing {
        @Test
        @DisplayName("YARN-1121: writes that are pending at close are not lost")
        void writesEveryRecordBeforeClosingTheFile() throws Exception {
            recordAndHandle(1, 10);
            diskBlockingPoint.awaitBlockedThread("the first batch reaches historyFile");

            history.close();
            AsyncCall<Boolean> closing = AsyncCall.runAsync(
                            "dispatcher", () -> history.handle((HistoryEvent) queue.remove()))
                    .awaitWaitingOrDone();
            diskBlockingPoint.release();
            closing.awaitResult("the handler returns");

            Await.waitUntil("ioExecutor terminates after close", ioExecutor::isTerminated);
            assertThat(writtenBatches)
                    .as("Rule 9: every record is written, and then historyFile is closed")
                    .containsExactly("1 2 3 4", "5 6 7 8", "9 10", "closed");
        }

        @Test
        void closeDoesNotWaitForTheDisk() throws Exception {
            history.close();

            handleQueuedEvents();
            diskBlockingPoint.release();

            awaitWritten("closed");
        }

        @Test
        void closeOnlyPostsAnEvent() throws Exception {
            history.recordLine("1");
            history.close();
            assertThat(ioExecutor.isShutdown())
                    .as("Rule 7: any thread may call close, so it must only post an event")
                    .isFalse();

            handleQueuedEvents();
            diskBlockingPoint.release();

            awaitWritten("1", "closed");
            assertThat(callingThreads)
                    .as("Rule 6: only ioExecutor calls historyFile")
                    .containsOnly("disk");
        }

        @Test
        void closesAfterAFullBatchWithAFullQueue() throws Exception {
            recordAndHandle(1, 4);
            history.flush();
            history.flush();

            handleOnDispatcher(
                    new HistoryEvent(HistoryEvent.Type.CLOSE, ""),
                    "the handler of CLOSE returns although its own queue is full (rule 10)");
            handleQueuedEvents();
            diskBlockingPoint.release();

            Await.waitUntil("ioExecutor terminates after close", ioExecutor::isTerminated);
            awaitWritten("1 2 3 4", "closed");
        }

        @Test
        void rejectsARecordAfterCloseWhileTheDiskIsBusy() throws Exception {
            recordAndHandle(1, 3);
            history.close();
            handleQueuedEvents();

            history.recordLine("late");
            assertThrows(
                    "Rule 9: a record after CLOSE can never be written, so it is rejected",
                    RejectedExecutionException.class,
                    HistoryWriterTest.this::handleQueuedEvents);
            history.flush();
            assertDoesNotThrow(
                    "A flush after CLOSE has no record to write", HistoryWriterTest.this::handleQueuedEvents);
            diskBlockingPoint.release();

            Await.waitUntil("ioExecutor terminates after close", ioExecutor::isTerminated);
            awaitWritten("1 2 3", "closed");
        }

        @Test
        void hidesNoErrorFromClosingTheFile() throws Exception {
            RuntimeException diskError = failEveryDiskCall();

            history.close();
            handleQueuedEvents();

            awaitUncaught(diskError, 1);
            Await.waitUntil("ioExecutor terminates, even if historyFile.close throws", ioExecutor::isTerminated);
        }

        @Test
        void hidesNoErrorFromTheLastWrite() throws Exception {
            RuntimeException diskError = new UncheckedIOException(new IOException("the disk is full"));
            afterDiskCall = () -> {
                afterDiskCall = () -> {};
                throw diskError;
            };
            recordAndHandle(1, 1);
            history.close();
            handleQueuedEvents();

            diskBlockingPoint.release();

            awaitUncaught(diskError, 1);
            Await.waitUntil(
                    "historyFile is closed, even if the last write throws", () -> writtenBatches.contains("closed"));
        }

        @Test
        void closesTheFileAfterAnErrorFromTheLastWrite() throws Exception {
            afterDiskCall = () -> {
                throw new StackOverflowError("thrown by historyFile");
            };
            recordAndHandle(1, 5);
            history.close();
            handleQueuedEvents();

            diskBlockingPoint.release();

            Await.waitUntil("ioExecutor terminates after close", ioExecutor::isTerminated);
            assertThat(writtenBatches)
                    .as("An Error from historyFile prevents no later call")
                    .containsExactly("1 2 3 4", "5", "closed");
        }

        @Test
        void rejectsEveryRecordAfterClosingWithAnEmptyBatch() throws Exception {
            history.close();
            handleQueuedEvents();

            Cycles.checkCycles("record", number -> {
                history.recordLine("late");
                assertThrows(
                        "Rule 9: every record after CLOSE is rejected, before and after the file is closed",
                        RejectedExecutionException.class,
                        HistoryWriterTest.this::handleQueuedEvents);
                if (number == 2) {
                    diskBlockingPoint.release();
                    Await.waitUntil("ioExecutor terminates after close", ioExecutor::isTerminated);
                }
            });
            awaitWritten("closed");
        }

        @Test
        void accessesTheBatchOnlyOnTheDispatcherThread() {
            DataRaces.of(HistoryWriter.class)
                    .calledByAnyThread("recordLine", "flush", "close")
                    .calledByOneThread("handle")
                    .assertNone("Rule 7: batch is confined to the dispatcher thread.");
        }

        @Test
        void neitherBlocksNorStartsThreads() {
            DesignRules.of(HistoryWriter.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation();
        }
    }
}
