package workbook.integrations.hadoop.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.service.ServiceStateException;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.NonExitingAsyncDispatcher;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy.ErrorAction;
import workbook.dispatch.Event;
import workbook.dispatch.fixtures.BlockingPoint;
import workbook.dispatch.fixtures.TextEvent;
import workbook.dispatch.internal.wiring.DispatchComponentFactory;
import workbook.integrations.hadoop.PrivateFieldReader;
import workbook.testkit.AsyncCall;
import workbook.testkit.Await;
import workbook.testkit.conformance.KnownDifference;
import workbook.testkit.conformance.KnownDifferences;

/** Verifies the behavior of Hadoop's dispatcher where it differs from the workbook's. */
@KnownDifferences(
        value = "Hadoop's dispatcher",
        contracts = {HadoopDispatcherAdapterTest.class, HadoopRegistryAdapterTest.class})
@Timeout(120)
class DispatcherDifferencesTest {
    private static final Duration STOP_TIMEOUT = Duration.ofHours(1);

    private final List<String> handledEvents = new CopyOnWriteArrayList<>();
    private final BlockingPoint blockingPoint = new BlockingPoint();
    private final NonExitingAsyncDispatcher hadoopDispatcher = new NonExitingAsyncDispatcher();
    private final Dispatcher dispatcher =
            new HadoopDispatcherAdapter(hadoopDispatcher, this::handleEvent, (event, error) -> ErrorAction.STOP);

    private record UnhandledEvent(Thread.State type) implements Event<Thread.State> {}

    @AfterEach
    void stopDispatcher() {
        blockingPoint.release();
        dispatcher.stop();
    }

    private void handleEvent(Event<?> event) {
        switch (TextEvent.getText(event)) {
            case "slow" -> blockingPoint.awaitReleaseUninterruptibly();
            case "bad" -> throw new IllegalStateException("a bug in the handler");
            case "interrupt" -> Thread.currentThread().interrupt();
            case "parent" -> postEvents("child");
            default -> {}
        }
        handledEvents.add(TextEvent.getText(event));
    }

    private void postEvents(String... texts) {
        List.of(texts).forEach(text -> dispatcher.post(new TextEvent(text)));
    }

    /** Returns when {@code stop} is waiting for a blocked handler, with the event {@code parent} still queued. */
    private AsyncCall<Boolean> startStopWhileHandlerBlocks() {
        postEvents("slow", "parent");
        dispatcher.start();
        blockingPoint.awaitBlockedThread("the slow event reaches the handler");
        return AsyncCall.runAsync("stopper", dispatcher::stop).awaitWaitingOrDone();
    }

    @Test
    @KnownDifference("Registry")
    void storesHandlersInDispatcher() {
        assertThat(hadoopDispatcher.tryDispatch(new HadoopEventAdapter<>(new TextEvent("a"))))
                .isTrue();
        assertThat(handledEvents).containsExactly("a");
    }

    @Test
    @KnownDifference("Queue")
    void usesUnboundedLinkedBlockingQueue() {
        LinkedBlockingQueue<?> queue =
                PrivateFieldReader.readField(AsyncDispatcher.class, "eventQueue", hadoopDispatcher);

        assertThat(queue.remainingCapacity()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    @KnownDifference(value = "Dispatch errors", fails = "keepsEveryHandlerAfterAnyException")
    void exitsFromShutdownThreadWhenHandlerThrows() throws Exception {
        postEvents("bad", "next");
        dispatcher.start();

        assertThat(hadoopDispatcher.getExitThread().get().getName()).isEqualTo("AsyncDispatcher ShutDown handler");
        assertThat(dispatcher.awaitTermination(STOP_TIMEOUT)).isTrue();
        assertThat(handledEvents).isEmpty();
    }

    @Test
    @KnownDifference(value = "Dispatch errors", fails = "throwsForEveryEventUntilItsEnumHasAHandler")
    void exitsFromShutdownThreadWhenEventHasNoHandler() throws Exception {
        dispatcher.post(new UnhandledEvent(Thread.State.NEW));
        dispatcher.start();

        assertThat(hadoopDispatcher.getExitThread().get().getName()).isEqualTo("AsyncDispatcher ShutDown handler");
    }

    @Test
    @KnownDifference(value = "An unrelated interrupt", fails = "continuesAfterAnUnrelatedInterrupt")
    void terminatesThreadOnInterruptButStillAcceptsEvents() throws InterruptedException {
        postEvents("interrupt");
        dispatcher.start();

        assertThat(dispatcher.awaitTermination(STOP_TIMEOUT)).isTrue();
        postEvents("later");

        assertThat(hadoopDispatcher.getEventQueueSize()).isOne();
        assertThat(hadoopDispatcher.getExitThread()).isNotDone();
    }

    @Test
    @KnownDifference("Posting from an interrupted thread")
    void postThrowsOnInterruptedThread() {
        Dispatcher workbookDispatcher =
                DispatchComponentFactory.createDispatcher(this::handleEvent, (event, error) -> ErrorAction.STOP);

        Thread.currentThread().interrupt();
        workbookDispatcher.post(new TextEvent("workbook"));
        assertThatThrownBy(() -> postEvents("hadoop")).isInstanceOf(YarnRuntimeException.class);

        assertThat(hadoopDispatcher.getEventQueueSize()).isZero();
        workbookDispatcher.start();
        Await.waitUntil("the workbook dispatcher handles its event", () -> handledEvents.contains("workbook"));
        workbookDispatcher.stop();
    }

    @Test
    @KnownDifference(value = "`stop`", fails = "awaitTerminationWaitsForTheRunningHandler")
    void stopJoinsThreadWithoutTimeout() throws Exception {
        Thread stopThread = new Thread(dispatcher::stop);
        postEvents("slow");
        dispatcher.start();
        blockingPoint.awaitBlockedThread("the slow event reaches the handler");

        stopThread.start();

        // A join with a timeout would be in state TIMED_WAITING.
        Await.waitUntil("stop waits for the handler", () -> stopThread.getState() == Thread.State.WAITING);
        blockingPoint.release();
        stopThread.join();
        assertThat(handledEvents).containsExactly("slow");
    }

    @Test
    @KnownDifference(value = "`start` after `stop`", fails = "handlesNoEventIfStoppedBeforeStart")
    void startThrowsAfterStop() {
        dispatcher.stop();

        assertThatThrownBy(dispatcher::start).isInstanceOf(ServiceStateException.class);
    }

    @Test
    @KnownDifference("Draining")
    void stopDiscardsQueuedEventsByDefault() throws Exception {
        AsyncCall<Boolean> stopTask = startStopWhileHandlerBlocks();
        blockingPoint.release();
        stopTask.awaitResult("stop returns");

        assertThat(handledEvents).containsExactly("slow");
        assertThat(new YarnConfiguration().getLong(YarnConfiguration.DISPATCHER_DRAIN_EVENTS_TIMEOUT, 0))
                .isEqualTo(300_000);
    }

    @Test
    @KnownDifference("Posts during a drain")
    void dropsEventsPostedDuringDrain() throws Exception {
        hadoopDispatcher.setDrainEventsOnStop();
        AsyncCall<Boolean> stopTask = startStopWhileHandlerBlocks();

        postEvents("late");
        blockingPoint.release();
        stopTask.awaitResult("the drain ends");

        assertThat(handledEvents).containsExactly("slow", "parent");
        assertThat(hadoopDispatcher.getEventQueueSize()).isZero();
    }
}
