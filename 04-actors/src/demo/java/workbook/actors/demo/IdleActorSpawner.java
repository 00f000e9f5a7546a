package workbook.actors.demo;

import java.time.Duration;
import java.util.function.Consumer;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.actors.demo.FootprintProtocol.HeapMeasurement;
import workbook.actors.demo.FootprintProtocol.SpawnActors;
import workbook.kit.time.MonotonicTime;

/** Creates idle children and measures their heap usage. It creates them in batches, to keep each handler short. */
final class IdleActorSpawner extends Actor {
    private static final int BATCH_SIZE = 10_000;
    private static final Props IDLE_PROPS = Props.of(IdleActor::new);

    private record HeapUsage(long usedBytes) {}

    private enum ChildStarted {
        INSTANCE
    }

    /** Notifies its parent when it starts, then stays idle. */
    private static final class IdleActor extends Actor {
        @Override
        public void preStart() {
            context().parent().tell(ChildStarted.INSTANCE);
        }

        @Override
        public void receive(Object message) {
            unhandled(message);
        }
    }

    private int createdCount;
    private int startedCount;

    @Override
    public void receive(Object message) {
        if (message instanceof SpawnActors request) {
            ActorRef replyTo = sender();
            measureHeapAsync(before -> spawnActors(request.actorCount(), before, replyTo));
        } else {
            unhandled(message);
        }
    }

    private void spawnActors(int targetCount, long heapBefore, ActorRef replyTo) {
        MonotonicTime startTime = context().getClock().now();
        spawnBatch(targetCount);
        context().become(message -> {
            if (message != ChildStarted.INSTANCE) {
                unhandled(message);
            } else if (++startedCount == targetCount) {
                Duration elapsed = context().getClock().now().durationSince(startTime);
                long pid = ProcessHandle.current().pid();
                measureHeapAsync(after ->
                        replyTo.tell(new HeapMeasurement(pid, startedCount, heapBefore, after, elapsed), self()));
            } else if (startedCount == createdCount) {
                spawnBatch(targetCount);
            }
        });
    }

    private void spawnBatch(int targetCount) {
        for (int end = Math.min(targetCount, createdCount + BATCH_SIZE); createdCount < end; createdCount++) {
            context().actorOf(IDLE_PROPS);
        }
    }

    private void measureHeapAsync(Consumer<Long> onMeasured) {
        context().runBlocking(IdleActorSpawner::measureHeap, failure -> failure);
        context().become(message -> {
            if (message instanceof HeapUsage usage) {
                onMeasured.accept(usage.usedBytes());
            } else {
                unhandled(message);
            }
        });
    }

    private static HeapUsage measureHeap() {
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        return new HeapUsage(runtime.totalMemory() - runtime.freeMemory());
    }
}
