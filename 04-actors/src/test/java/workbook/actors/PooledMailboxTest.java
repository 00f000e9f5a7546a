package workbook.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workbook.actors.spi.Mailbox;
import workbook.actors.spi.MessageQueue;
import workbook.testkit.Await;
import workbook.testkit.CallSequence;
import workbook.testkit.Cycles;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.FailureInjector;
import workbook.testkit.Interleavings;
import workbook.testkit.ModelChecked;
import workbook.testkit.Reentrancy;
import workbook.testkit.SeededValues;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.2")
public class PooledMailboxTest {
    private static final int THROUGHPUT = 3;
    private static final int INTERLEAVINGS = 50;
    private static final String WAKE_UP_INVARIANT = "Rules 3 and 4: a wake-up was lost or duplicated.";

    /** Static, because Lincheck treats an object as shared only if it is reachable from a static field. */
    private static volatile MailboxFixture sharedFixture;

    private static final class LinkedMessageQueue implements MessageQueue<Integer> {
        private final Queue<Integer> messages = new ConcurrentLinkedQueue<>();

        @Override
        public void enqueue(Integer message) {
            messages.add(message);
        }

        @Override
        public Integer poll() {
            return messages.poll();
        }

        @Override
        public boolean isEmpty() {
            return messages.isEmpty();
        }
    }

    /** Runs {@code onCall} before and after each operation of {@code delegate}. */
    private static final class PausingMessageQueue implements MessageQueue<Integer> {
        final Queue<Integer> enqueuedMessages = new ConcurrentLinkedQueue<>();
        volatile Runnable onCall = () -> {};
        private final MessageQueue<Integer> delegate;

        PausingMessageQueue(MessageQueue<Integer> delegate) {
            this.delegate = delegate;
        }

        @Override
        public void enqueue(Integer message) {
            onCall.run();
            synchronized (this) {
                enqueuedMessages.add(message);
                delegate.enqueue(message);
            }
            onCall.run();
        }

        @Override
        public Integer poll() {
            return callDelegate(delegate::poll);
        }

        @Override
        public boolean isEmpty() {
            return callDelegate(delegate::isEmpty);
        }

        private <R> R callDelegate(Supplier<R> operation) {
            onCall.run();
            R result = operation.get();
            onCall.run();
            return result;
        }
    }

    private static final class HandlerException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** A mailbox whose executor only records the submitted runs, for the test to execute. */
    private static final class MailboxFixture {
        final Queue<Runnable> submittedRuns = new ConcurrentLinkedQueue<>();
        final List<Integer> handledMessages = new ArrayList<>();
        final AtomicInteger activeHandlerCount = new AtomicInteger();
        final MessageQueue<Integer> messageQueue;
        final Mailbox<Integer> mailbox;
        Consumer<Integer> onMessage = message -> {};
        Runnable onSubmit = () -> {};

        /** Runs inside the handler, and before and after a run is submitted. */
        Runnable onCall = () -> {};

        private final AtomicInteger lastMessage = new AtomicInteger();

        MailboxFixture(MessageQueue<Integer> messageQueue) {
            this(messageQueue, THROUGHPUT);
        }

        MailboxFixture(MessageQueue<Integer> messageQueue, int throughput) {
            this.messageQueue = messageQueue;
            this.mailbox = new PooledMailbox<>(messageQueue, this::handleMessage, this::submitRun, throughput);
        }

        void submitRun(Runnable mailboxRun) {
            onSubmit.run();
            onCall.run();
            submittedRuns.add(mailboxRun);
            onCall.run();
        }

        void handleMessage(Integer message) {
            try {
                Interleavings.assertTrue(
                        activeHandlerCount.incrementAndGet() == 1, "Rule 3: two calls of the handler overlap");
                onCall.run();
                handledMessages.add(message);
                onMessage.accept(message);
            } finally {
                activeHandlerCount.decrementAndGet();
            }
        }

        void enqueueMessages(int count) {
            for (int index = 0; index < count; index++) {
                mailbox.enqueue(lastMessage.incrementAndGet());
            }
        }

        void failFirstMessage(boolean handlerThrows) {
            onMessage = message -> {
                Interleavings.assertTrue(
                        submittedRuns.isEmpty(), "Rule 3: a second run is submitted while the handler is executing");
                if (handlerThrows && message == 1) {
                    throw new HandlerException();
                }
            };
        }

        /** Enqueues a message if {@code operations} names enqueue, then executes a run if it names run. */
        void callMailbox(String operations) {
            if (operations.contains("enqueue")) {
                enqueueMessages(1);
            }
            if (operations.contains("run")) {
                executeNextRunIgnoringFailure();
            }
        }

        /** Checks that the remaining runs handle all {@code messageCount} messages, and leave the mailbox idle. */
        void executeRemainingRuns(int messageCount) {
            for (int index = 0; index <= messageCount && !submittedRuns.isEmpty(); index++) {
                Interleavings.assertTrue(submittedRuns.size() == 1, "Rule 3: two runs are submitted");
                executeNextRunIgnoringFailure();
            }
            Interleavings.assertTrue(
                    handledMessages.size() == messageCount, "Rule 4: a message is queued, but no run is submitted");
            Interleavings.assertTrue(submittedRuns.isEmpty(), "Rule 4: a run of an empty mailbox submitted another");
            mailbox.enqueue(0);
            Interleavings.assertTrue(submittedRuns.size() == 1, "Rule 4: the next enqueue did not submit one run");
        }

        /** Executes the next submitted run, if there is one. */
        void executeNextRun() {
            Runnable mailboxRun = submittedRuns.poll();
            if (mailboxRun != null) {
                mailboxRun.run();
            }
        }

        void executeNextRunIgnoringFailure() {
            try {
                executeNextRun();
            } catch (HandlerException _) {
                // An executor continues after a task throws.
            }
        }
    }

    private MailboxFixture fixture;

    /** Override this to run the tests on another {@link MessageQueue}. */
    protected MessageQueue<Integer> createMessageQueue() {
        return new LinkedMessageQueue();
    }

    @BeforeEach
    void createFixture() {
        fixture = new MailboxFixture(createMessageQueue());
    }

    @Nested
    @Step(number = 1, title = "Schedule the mailbox")
    class Scheduling {
        @Test
        void enqueueStoresTheMessageAndSchedulesTheMailbox() {
            assertThat(fixture.submittedRuns)
                    .as("Rule 4: an empty mailbox submits no run")
                    .isEmpty();
            fixture.enqueueMessages(1);

            assertThat(fixture.handledMessages)
                    .as("enqueue must not call the handler: only a run on the executor does")
                    .isEmpty();
            assertThat(Stream.generate(fixture.messageQueue::poll).limit(2))
                    .as("enqueue adds the message to messageQueue once")
                    .containsExactly(1, null);
            assertThat(fixture.submittedRuns)
                    .as("Rule 4: a queued message needs a submitted run")
                    .hasSize(1);
        }

        @Test
        void schedulesOnceForSeveralMessages() {
            fixture.enqueueMessages(5);

            assertThat(fixture.submittedRuns)
                    .as("Rule 3: the executor could execute these runs concurrently")
                    .hasSize(1);
        }

        @Test
        @ModelChecked
        void schedulesOnceForTwoConcurrentEnqueues() {
            Interleavings.checkInvariant("Rule 3: checking and setting the flag must be atomic.", INTERLEAVINGS, () -> {
                sharedFixture = new MailboxFixture(createMessageQueue());
                Thread sender = new Thread(() -> sharedFixture.mailbox.enqueue(2));
                sender.start();
                try {
                    sharedFixture.mailbox.enqueue(1);
                } finally {
                    sender.join();
                }
                Interleavings.assertTrue(
                        sharedFixture.submittedRuns.size() == 1, "two enqueue calls did not submit exactly one run");
            });
        }

        @Test
        void enqueuesTheMessageBeforeSubmittingTheRun() {
            fixture.onSubmit = () -> assertThat(fixture.messageQueue.isEmpty())
                    .as("Rule 4: the run was submitted while the queue was empty, so it "
                            + "may end before the message arrives")
                    .isFalse();

            fixture.enqueueMessages(1);
        }

        @Test
        void schedulesEachMailboxIndependently() {
            fixture.enqueueMessages(1);
            MailboxFixture other = new MailboxFixture(createMessageQueue());
            other.enqueueMessages(1);

            assertThat(other.submittedRuns)
                    .as("Rule 4: a second mailbox needs its own run. Is a field static?")
                    .hasSize(1);
        }
    }

    @Nested
    @Step(number = 2, title = "Process the messages")
    class MessageProcessing {
        @Test
        void processesMessagesInOrderAndBecomesIdle() {
            fixture.enqueueMessages(2);
            fixture.executeNextRun();

            assertThat(fixture.handledMessages)
                    .as("A run passes the queued messages to the handler, in order")
                    .containsExactly(1, 2);
            assertThat(fixture.submittedRuns)
                    .as("Rule 4: an empty mailbox submits no run")
                    .isEmpty();
        }

        @Test
        void reschedulesAnIdleMailboxOnEnqueue() {
            fixture.enqueueMessages(1);
            fixture.executeNextRun();
            fixture.mailbox.enqueue(2);
            fixture.executeNextRun();

            assertThat(fixture.handledMessages)
                    .as("Rule 4: after a run ends, the next enqueue must submit another")
                    .containsExactly(1, 2);
        }

        @Test
        void processesAtMostThroughputMessagesPerRun() {
            fixture.enqueueMessages(THROUGHPUT + 1);
            fixture.executeNextRun();
            assertThat(fixture.handledMessages)
                    .as("Rule 5: a run processes at most throughput messages, or a busy actor would starve others")
                    .hasSize(THROUGHPUT);
            fixture.executeNextRun();

            assertThat(fixture.handledMessages)
                    .as("Rule 4: the remaining message needs another run")
                    .hasSize(THROUGHPUT + 1);
        }

        @Test
        void doesNotScheduleAgainWhileRunning() {
            fixture.onMessage = message -> {
                if (message == 1) {
                    fixture.mailbox.enqueue(2);
                    assertThat(fixture.submittedRuns)
                            .as("Rule 3: a second run was submitted while the first is executing")
                            .isEmpty();
                }
            };
            fixture.enqueueMessages(1);
            fixture.executeNextRun();

            assertThat(fixture.handledMessages)
                    .as("Rule 5: the run also processes a message that the handler enqueued")
                    .containsExactly(1, 2);
        }

        @Test
        void continuesAfterTheHandlerThrows() {
            fixture.onMessage = message -> {
                throw new StackOverflowError("from the handler");
            };
            fixture.enqueueMessages(2);
            assertThrows(
                    "The handler's exception propagates to the executor",
                    StackOverflowError.class,
                    fixture::executeNextRun);
            fixture.onMessage = message -> {};
            fixture.executeNextRun();

            assertThat(fixture.handledMessages)
                    .as("Rule 4: the mailbox must be rescheduled even when the handler throws")
                    .containsExactly(1, 2);
        }

        @Test
        void enqueueDoesNotWaitForTheHandler() throws InterruptedException {
            Thread sender = new Thread(() -> fixture.mailbox.enqueue(2), "sender");
            fixture.onMessage = message -> {
                if (message == 1) {
                    sender.start();
                    Await.waitUntil("enqueue returns while the handler is busy", () -> !sender.isAlive());
                }
            };
            fixture.enqueueMessages(1);
            fixture.executeNextRun();
            sender.join();

            assertThat(fixture.handledMessages)
                    .as("Rule 5: the run also processes a message that arrived while the handler was busy")
                    .containsExactly(1, 2);
        }

        @Test
        @ModelChecked
        void losesNoWakeUpAtTheEndOfARun() {
            checkEndOfRun(THROUGHPUT, 1, false);
        }

        @Test
        void neitherBlocksNorStartsThreads() {
            DesignRules.of(PooledMailbox.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidThreadCreation();
        }

        @Test
        void processesFullBatchesForAnyThroughput() {
            SeededValues.checkSizes("throughput", 1, 130, throughput -> {
                MailboxFixture sized = new MailboxFixture(createMessageQueue(), throughput);
                sized.enqueueMessages(3 * throughput);
                Cycles.checkCycles("run", number -> {
                    sized.executeNextRun();
                    assertThat(sized.handledMessages)
                            .as("Rule 5: with enough queued messages, each run processes exactly throughput of them")
                            .isEqualTo(IntStream.rangeClosed(1, number * throughput)
                                    .boxed()
                                    .toList());
                    assertThat(sized.submittedRuns)
                            .as("Rule 4: another run is submitted only if messages remain")
                            .hasSize(number < 3 ? 1 : 0);
                });
            });
        }

        @Test
        void processesEqualMessagesWithTheMaximumThroughput() {
            MailboxFixture unlimited = new MailboxFixture(createMessageQueue(), Integer.MAX_VALUE);
            List<Integer> messages = Collections.nCopies(20_000, 7);
            messages.forEach(unlimited.mailbox::enqueue);
            unlimited.executeNextRun();

            assertThat(unlimited.handledMessages.size())
                    .as("Rule 5: with a throughput of Integer.MAX_VALUE, one run processes every message")
                    .isEqualTo(messages.size());
        }

        @Test
        void continuesAfterAnyFailureOfAnyMessage() {
            FailureInjector.checkEachCall(injector -> {
                MailboxFixture failing = new MailboxFixture(createMessageQueue());
                failing.onMessage = _ -> injector.onCall("handler.handle");
                failing.enqueueMessages(THROUGHPUT + 1);
                for (int index = 0; index <= THROUGHPUT; index++) {
                    injector.assertPropagates(
                            "The handler's exception propagates to the executor", failing::executeNextRun);
                    assertThat(failing.submittedRuns)
                            .as("Rules 3 and 4: after a run, one run is submitted if "
                                    + "messages remain, and otherwise none")
                            .hasSize(failing.messageQueue.isEmpty() ? 0 : 1);
                }
                failing.onMessage = _ -> {};
                failing.mailbox.enqueue(0);
                failing.executeNextRun();

                assertThat(failing.handledMessages)
                        .as("Rule 4: each message is passed to the handler once, in order, even after a failure")
                        .containsExactly(1, 2, 3, 4, 0);
            });
        }

        @Test
        void obeysTheRulesForAnyCallSequence() {
            CallSequence.checkRandomSequences(60, 40, calls -> {
                MailboxFixture random = new MailboxFixture(createMessageQueue());
                List<Integer> enqueued = new ArrayList<>();
                Runnable enqueueNext = () -> {
                    enqueued.add(enqueued.size());
                    random.mailbox.enqueue(enqueued.getLast());
                };
                calls.addCommand("enqueue(message)", enqueueNext::run);
                calls.addCommand(
                                "run(), whose handler %s",
                                List.of("returns", "enqueues", "throws", "enqueues and throws"), action -> {
                                    random.onMessage = _ -> {
                                        if (action.startsWith("enqueues") && enqueued.size() < 200) {
                                            enqueueNext.run();
                                        }
                                        assertThat(random.submittedRuns)
                                                .as("Rule 3: no run is submitted while one is executing")
                                                .isEmpty();
                                        if (action.endsWith("throws")) {
                                            throw new IllegalStateException("from the handler");
                                        }
                                    };
                                    int previousCount = random.handledMessages.size();
                                    if (action.endsWith("throws")) {
                                        assertThrows(
                                                "The handler's exception propagates",
                                                IllegalStateException.class,
                                                random::executeNextRun);
                                    } else {
                                        random.executeNextRun();
                                        assertThat(random.handledMessages.size() - previousCount)
                                                .as("Rule 5: a run processes throughput messages, "
                                                        + "unless the queue becomes empty")
                                                .isEqualTo(Math.min(THROUGHPUT, enqueued.size() - previousCount));
                                    }
                                })
                        .onlyIf(() -> !random.submittedRuns.isEmpty());
                calls.addInvariant(
                        "Each message is handled once, in order",
                        _ -> assertThat(random.handledMessages)
                                .isEqualTo(enqueued.stream()
                                        .limit(random.handledMessages.size())
                                        .toList()));
                calls.addInvariant(
                        "Rules 3 and 4: one run is submitted if a message is unhandled, and otherwise none",
                        _ -> assertThat(random.submittedRuns)
                                .hasSize(random.handledMessages.size() < enqueued.size() ? 1 : 0));
            });
        }

        @Test
        @ModelChecked
        void losesNoWakeUpAfterAFullBatch() {
            checkEndOfRun(1, 1, false);
        }

        @Test
        @ModelChecked
        void losesNoWakeUpAfterTheHandlerThrows() {
            checkEndOfRun(THROUGHPUT, 1, true);
        }

        @Test
        @ModelChecked
        void submitsOneRunForTheRemainingMessages() {
            checkEndOfRun(1, 2, false);
        }

        @Test
        @ModelChecked
        void losesNoWakeUpAtTheStartOfARun() {
            Interleavings.checkInvariant(WAKE_UP_INVARIANT, INTERLEAVINGS, () -> {
                sharedFixture = new MailboxFixture(createMessageQueue());
                sharedFixture.failFirstMessage(false);
                sharedFixture.mailbox.enqueue(1);
                Thread sender = new Thread(() -> sharedFixture.mailbox.enqueue(2));
                sender.start();
                executeRunAndJoin(sender, 2);
            });
        }

        @Test
        void hasNoDataRace() {
            DataRaces.of(PooledMailbox.class)
                    .calledByAnyThread("enqueue")
                    .calledByOneThread("run")
                    .assertNone(
                            "Rules 3 and 4: senders and runs share the flag, so every access must be synchronized.");
        }

        @Test
        void processesAFullBatchAfterAnyMessageFails() {
            SeededValues.checkSizes("the number of the failing message", 1, THROUGHPUT, failingMessage -> {
                MailboxFixture failing = new MailboxFixture(createMessageQueue());
                failing.onMessage = message -> {
                    if (message.equals(failingMessage)) {
                        throw new HandlerException();
                    }
                };
                failing.enqueueMessages(3 * THROUGHPUT);
                failing.executeNextRunIgnoringFailure();
                failing.executeNextRun();

                assertThat(failing.handledMessages)
                        .as("Rule 5: the run after a failure processes throughput messages, like any other")
                        .hasSize(failingMessage + THROUGHPUT);
            });
        }

        @Test
        void allowsAnotherThreadToEnqueueAndRunAtAnyPoint() {
            for (int throughput : List.of(1, THROUGHPUT)) {
                for (int queuedCount = 0; queuedCount <= 2; queuedCount++) {
                    for (boolean handlerThrows : List.of(false, true)) {
                        checkPreemptions(throughput, queuedCount, handlerThrows);
                    }
                }
            }
        }

        /** Races an {@code enqueue} with the part of a run that follows the handler's first call. */
        private void checkEndOfRun(int throughput, int queuedCount, boolean handlerThrows) {
            Interleavings.checkInvariant(WAKE_UP_INVARIANT, INTERLEAVINGS, () -> {
                sharedFixture = new MailboxFixture(createMessageQueue(), throughput);
                Thread sender = new Thread(() -> sharedFixture.mailbox.enqueue(queuedCount + 1));
                sharedFixture.onMessage = message -> {
                    if (message == 1) {
                        sender.start();
                        if (handlerThrows) {
                            throw new HandlerException();
                        }
                    }
                };
                sharedFixture.enqueueMessages(queuedCount);
                executeRunAndJoin(sender, queuedCount + 1);
            });
        }

        private static void executeRunAndJoin(Thread sender, int messageCount) throws InterruptedException {
            try {
                sharedFixture.executeNextRunIgnoringFailure();
            } finally {
                sender.join();
            }
            sharedFixture.executeRemainingRuns(messageCount);
        }

        /**
         * Pauses an {@code enqueue} or a run before and after each of its calls to a collaborator, while a second
         * thread enqueues a message, executes a submitted run, or does both.
         */
        private void checkPreemptions(int throughput, int queuedCount, boolean handlerThrows) {
            for (String paused : List.of("enqueue", "run")) {
                for (String concurrent : List.of("enqueue", "run", "enqueue and run")) {
                    String description = "%s on another thread, during %s (throughput %d, %d queued, the handler %s)"
                            .formatted(
                                    concurrent, paused, throughput, queuedCount, handlerThrows ? "throws" : "returns");
                    Reentrancy.checkEachCallback(description, reentrancy -> {
                        PausingMessageQueue queue = new PausingMessageQueue(createMessageQueue());
                        MailboxFixture racing = new MailboxFixture(queue, throughput);
                        racing.failFirstMessage(handlerThrows);
                        racing.enqueueMessages(queuedCount);
                        FutureTask<?> task = new FutureTask<>(() -> racing.callMailbox(concurrent), null);
                        Thread thread = Thread.ofPlatform()
                                .daemon()
                                .name("second caller")
                                .unstarted(task);
                        Thread testThread = Thread.currentThread();
                        Runnable pause = () -> {
                            if (Thread.currentThread().equals(testThread)) {
                                reentrancy.onCallback(() -> startAndWaitWhileRunnable(thread));
                            }
                        };
                        queue.onCall = pause;
                        racing.onCall = pause;
                        pause.run();
                        racing.callMailbox(paused);
                        queue.onCall = () -> {};
                        racing.onCall = () -> {};
                        if (thread.getState() != Thread.State.NEW) {
                            thread.join();
                            if (task.state() == Future.State.FAILED) {
                                throw task.exceptionNow();
                            }
                        }
                        List<Integer> enqueued = List.copyOf(queue.enqueuedMessages);
                        racing.executeRemainingRuns(enqueued.size());
                        assertThat(racing.handledMessages)
                                .as("Each message is handled once, in the order of messageQueue")
                                .isEqualTo(enqueued);
                    });
                }
            }
        }

        /** Returns when {@code thread} has terminated or waits for a lock, or after 100 ms in case it spins. */
        private static void startAndWaitWhileRunnable(Thread thread) throws InterruptedException {
            thread.start();
            for (int count = 0; count < 100 && thread.getState() == Thread.State.RUNNABLE; count++) {
                thread.join(1);
            }
        }
    }
}
