package workbook.kit.sim;

import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import workbook.kit.host.Host;
import workbook.kit.net.Network;
import workbook.kit.storage.Storage;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceKeys;

/** One process on a simulated node. After the process terminates, its tasks and timers do not run. */
final class SimHost implements Host {
    /** The ordering key of all timers. */
    static final Object TIMER_ORDERING_KEY = new Object();

    private static final String DEFAULT_LABEL = "a frame";

    private final SimContext context;
    private final SimNode node;
    private final SimNetwork network;
    private final Storage storage;
    private final Trace trace;
    private String lastSentLabel = DEFAULT_LABEL;
    private boolean alive = true;

    SimHost(SimContext context, SimNode node) {
        this.context = context;
        this.node = node;
        this.network = new SimNetwork(context, this);
        this.storage = node.getDisk().createStorageFor(this);
        Trace nodeTrace = context.getTrace(node.getName());
        this.trace = nodeTrace.isEnabled() ? new LabellingTrace(nodeTrace) : nodeTrace;
    }

    @Override
    public String name() {
        return node.getName();
    }

    @Override
    public Clock clock() {
        return context.eventQueue;
    }

    @Override
    public Scheduler scheduler() {
        return (delay, task) -> scheduleTask(SimEventQueue.toNanos(delay), TIMER_ORDERING_KEY, task);
    }

    @Override
    public Executor executor() {
        return task -> scheduleTask(node.sampleTaskDelay(), null, task);
    }

    @Override
    public Executor io() {
        return task -> scheduleTask(node.sampleIoDelay(), null, task);
    }

    @Override
    public RandomGenerator random(String purpose) {
        return node.getRandom(purpose);
    }

    @Override
    public Network network() {
        return network;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public Trace trace() {
        return trace;
    }

    SimNode getNode() {
        return node;
    }

    SimNetwork getSimNetwork() {
        return network;
    }

    boolean isAlive() {
        return alive;
    }

    void terminate() {
        alive = false;
        network.abortAllConnections();
    }

    /** Returns and resets the name of the last message traced as sent, which labels the next frame. */
    String consumeLabel() {
        String label = lastSentLabel;
        lastSentLabel = DEFAULT_LABEL;
        return label;
    }

    ScheduledEvent scheduleTask(long delay, @Nullable Object orderingKey, Runnable task) {
        context.checkThread();
        return context.eventQueue.scheduleAfter(delay, new HostTask(orderingKey, task));
    }

    /** Runs node code. An error that is not caught here, such as {@code Todo}, aborts the seed search. */
    void runTask(Runnable task) {
        context.setCurrentNode(name());
        lastSentLabel = DEFAULT_LABEL;
        try {
            task.run();
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            if (alive) {
                context.invariantChecker.recordViolation(
                        InvariantChecker.NO_UNCAUGHT_EXCEPTION,
                        name() + " throws " + e.getClass().getSimpleName(),
                        e);
            }
        }
    }

    private final class HostTask extends ScheduledEvent {
        private final @Nullable Object orderingKey;
        private final Runnable task;

        HostTask(@Nullable Object orderingKey, Runnable task) {
            this.orderingKey = orderingKey;
            this.task = task;
        }

        @Override
        void run() {
            if (alive && !node.deferIfPaused(this)) {
                runTask(task);
            }
        }

        @Override
        Object getOrderingKey() {
            return orderingKey == null ? this : orderingKey;
        }
    }

    private final class LabellingTrace implements Trace {
        private final Trace delegate;

        LabellingTrace(Trace delegate) {
            this.delegate = delegate;
        }

        @Override
        public boolean isEnabled() {
            return true;
        }

        @Override
        public void recordEvent(Kind kind, String subject, String text, String... details) {
            for (int i = 0; kind == Kind.SEND && i + 1 < details.length; i += 2) {
                if (details[i].equals(TraceKeys.MESSAGE)) {
                    lastSentLabel = details[i + 1];
                }
            }
            if (alive) {
                delegate.recordEvent(kind, subject, text, details);
            }
        }
    }
}
