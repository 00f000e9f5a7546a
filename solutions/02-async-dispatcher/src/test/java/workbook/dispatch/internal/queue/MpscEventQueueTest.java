package workbook.dispatch.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static workbook.testkit.Interleavings.assertTrue;
import static workbook.testkit.Interleavings.runInParallel;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import workbook.dispatch.EventQueue;
import workbook.dispatch.fixtures.TextEvent;
import workbook.testkit.AsyncCall;
import workbook.testkit.Interleavings;

class MpscEventQueueTest {
    /** Static and volatile, so that Lincheck treats it as shared between threads. */
    private static volatile EventQueue sharedQueue;

    private final EventQueue queue = new MpscEventQueue();

    @Test
    @Timeout(60)
    void keepsEachProducersOrderAcrossManyChunks() throws InterruptedException {
        List<String> producers = List.of("a", "b", "c", "d");
        producers.forEach(name -> AsyncCall.runAsync(
                name, () -> createNumberedTexts(name).forEach(text -> queue.add(new TextEvent(text)))));

        List<String> taken = new ArrayList<>();
        while (taken.size() < 4 * 5000) {
            taken.add(TextEvent.getText(queue.take()));
        }

        for (String name : producers) {
            assertThat(taken.stream().filter(text -> text.startsWith(name)).toList())
                    .isEqualTo(createNumberedTexts(name));
        }
    }

    @Test
    void sizeCountsPendingEvents() throws InterruptedException {
        queue.add(new TextEvent("a"));
        queue.add(new TextEvent("b"));
        queue.take();

        assertThat(queue.size()).isEqualTo(1);
    }

    @Test
    void preservesOrderOfEventsAddedByTheConsumer() throws InterruptedException {
        queue.add(new TextEvent("first"));
        queue.take();
        queue.add(new TextEvent("a"));
        addFromAnotherThread("b");
        queue.add(new TextEvent("c"));
        assertThat(queue.size()).isEqualTo(3);
        assertThat(queue.take()).isEqualTo(new TextEvent("a"));

        queue.add(new TextEvent("d"));

        assertThat(List.of(queue.take(), queue.take(), queue.take()))
                .extracting(TextEvent::getText)
                .containsExactly("b", "c", "d");
        assertThat(queue.size()).isZero();
    }

    @Test
    void addWakesAParkedConsumer() throws Exception {
        var consumer = AsyncCall.supplyAsync("consumer", () -> TextEvent.getText(queue.take()))
                .awaitWaitingOrDone();

        queue.add(new TextEvent("a"));

        assertThat(consumer.awaitResult("the consumer wakes")).isEqualTo("a");
    }

    @Test
    void takeThrowsOnInterruptAndLeavesTheQueueUsable() throws InterruptedException {
        var consumer = AsyncCall.supplyAsync("consumer", () -> TextEvent.getText(queue.take()))
                .awaitWaitingOrDone();

        consumer.interrupt();

        assertThatThrownBy(() -> consumer.awaitResult("the consumer wakes")).isInstanceOf(InterruptedException.class);
        queue.add(new TextEvent("a"));
        assertThat(queue.take()).isEqualTo(new TextEvent("a"));
    }

    @Test
    void losesNoWakeUpInAnyInterleaving() {
        Interleavings.checkInvariant("The consumer never stays blocked while an event is queued", 300, () -> {
            sharedQueue = new MpscEventQueue(new SemaphoreWaitStrategy());
            runInParallel(
                    () -> sharedQueue.add(new TextEvent("a")),
                    () -> sharedQueue.add(new TextEvent("b")),
                    () -> assertTrue(!sharedQueue.take().equals(sharedQueue.take()), "one event was taken twice"));
        });
    }

    private void addFromAnotherThread(String text) throws InterruptedException {
        Thread.ofPlatform().start(() -> queue.add(new TextEvent(text))).join();
    }

    private static List<String> createNumberedTexts(String name) {
        return IntStream.range(0, 5000).mapToObj(number -> name + number).toList();
    }
}
