package workbook.integrations.benchmarks.actors;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Signal;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Token;
import workbook.integrations.benchmarks.harness.ResultLatch;

/**
 * The workloads for one actor system, mostly from the Savina suite. Each starts a parent actor, which completes
 * {@code resultLatch} with its children's count after they have stopped. A subclass implements the actors with its
 * engine's API, so no adapter is involved in receiving a message. Not thread-safe.
 *
 * @param <R> the engine's {@code ActorRef} type
 * @param <P> the engine's {@code Props} type
 */
abstract class ActorWorkloads<R, P> implements AutoCloseable {
    static final Duration ASK_TIMEOUT = Duration.ofSeconds(30);

    final ResultLatch resultLatch;

    /** The operations of a parent actor. Confined to that actor. */
    interface ParentContext<R, P> {
        R spawnChild(P props);

        void sendMessage(R target, Object message);
    }

    ActorWorkloads(ResultLatch resultLatch) {
        this.resultLatch = resultLatch;
    }

    static ActorWorkloads<?, ?> forImplementation(String implementation, ResultLatch resultLatch) {
        return switch (implementation) {
            case "workbook" -> new WorkbookWorkloads(resultLatch);
            case "pekko" -> new PekkoWorkloads(PekkoSettings.DEFAULTS, resultLatch);
            case "tuned" -> new PekkoWorkloads(PekkoSettings.TUNED, resultLatch);
            default -> throw new IllegalArgumentException("Unknown implementation: " + implementation);
        };
    }

    /** Sends {@code messageCount} messages to one actor, and then requests its count. */
    final void runCounting(int messageCount) {
        startParent(parent -> {
            R counter = parent.spawnChild(createCounterProps());
            for (int sent = 0; sent < messageCount; sent++) {
                parent.sendMessage(counter, Signal.INCREMENT);
            }
            parent.sendMessage(counter, Signal.REPORT);
        });
    }

    /** Forwards one token {@code hops} times in a ring of {@code actorCount} actors. */
    final void runRing(int actorCount, int hops) {
        startParent(parent -> {
            P props = createRingNodeProps(hops);
            List<R> ring = new ArrayList<>(actorCount);
            for (int i = 0; i < actorCount; i++) {
                ring.add(parent.spawnChild(props));
            }
            for (int i = 0; i < actorCount; i++) {
                parent.sendMessage(ring.get(i), ring.get((i + 1) % actorCount));
            }
            parent.sendMessage(ring.getFirst(), new Token(0));
        });
    }

    /**
     * Sends {@code messagesPerActor} messages to each actor, round-robin. An actor stops after its last message. The
     * sending loop limits this benchmark, so it is not shared: an adapter's calls would be part of the measurement.
     */
    abstract void runForkJoin(int actorCount, int messagesPerActor);

    /** Starts {@code actorCount} idle actors, and completes {@code resultLatch} when all have started. */
    final void startIdleActors(int actorCount) {
        CompletionCounter counter = new CompletionCounter(actorCount);
        P props = createIdleProps(
                () -> counter.recordCompletion(1).ifPresent(total -> resultLatch.complete(total.count())));
        startParent(parent -> {
            for (int i = 0; i < actorCount; i++) {
                parent.spawnChild(props);
            }
        });
    }

    /** Runs two actors with one message in flight. The initiator sends itself a message before each round. */
    abstract void runPingPong(int rounds);

    /** Sends {@code request} to an actor that replies with the same message. */
    abstract CompletionStage<Object> askEcho(Object request);

    /** Starts a parent actor that calls {@code onStart} from its {@code preStart}. */
    abstract void startParent(Consumer<ParentContext<R, P>> onStart);

    abstract P createCounterProps();

    abstract P createRingNodeProps(int hops);

    abstract P createWorkerProps(int messageCount, CompletionCounter completionCounter);

    abstract P createIdleProps(Runnable onStart);

    @Override
    public abstract void close();
}
