package workbook.kit.host;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import workbook.kit.net.Network;
import workbook.kit.net.TcpNetwork;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;
import workbook.kit.threads.NamedThreadFactory;
import workbook.kit.time.Clock;
import workbook.kit.time.Scheduler;
import workbook.kit.trace.Trace;

/**
 * A host that uses the system clock, daemon threads and TCP. Threads start lazily. An exception thrown by a task is
 * passed to the thread's uncaught exception handler. Thread-safe.
 */
public final class RealHost implements Host, AutoCloseable {
    private static final Duration THREAD_KEEP_ALIVE = Duration.ofSeconds(30);
    private static final int SPIN_COUNT = Runtime.getRuntime().availableProcessors() > 1 ? 256 : 0;

    private final String name;
    private final Clock clock;
    private final Storage storage;
    private final Trace trace;
    private final PauseLatch pauseLatch = new PauseLatch();
    private final Map<String, RandomGenerator> randoms = new ConcurrentHashMap<>();
    private final List<NamedThreadFactory> threadFactories;
    private final FifoThreadPool pool;
    /** Separate from {@link #timers}, whose tasks could delay a sweep. */
    private final TimerThread sweeper;

    private final TimerThread timers;
    private final ThreadPoolExecutor io;
    private final Optional<String> token;
    private final TcpNetwork tcp;
    private volatile boolean closed;

    private RealHost(Builder builder) {
        name = builder.name;
        clock = builder.clock;
        storage = builder.storage;
        trace = builder.trace;
        NamedThreadFactory poolThreads = new NamedThreadFactory(name + "-pool");
        NamedThreadFactory sweeperThreads = new NamedThreadFactory(name + "-sweeper");
        NamedThreadFactory timerThreads = new NamedThreadFactory(name + "-timer");
        NamedThreadFactory ioThreads = new NamedThreadFactory(name + "-io");
        threadFactories = List.of(poolThreads, sweeperThreads, timerThreads, ioThreads);
        sweeper = new TimerThread(sweeperThreads);
        pool = new FifoThreadPool(builder.threadCount, SPIN_COUNT, poolThreads, sweeper, pauseLatch);
        timers = new TimerThread(timerThreads);
        io = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                THREAD_KEEP_ALIVE.toSeconds(),
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                ioThreads,
                new ThreadPoolExecutor.DiscardPolicy());
        token = Optional.ofNullable(builder.token);
        tcp = new TcpNetwork(name, builder.token);
    }

    /** Returns a builder with these defaults: in-memory storage, no trace, no token, one thread per processor. */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Clock clock() {
        return clock;
    }

    @Override
    public Scheduler scheduler() {
        return (delay, task) -> timers.schedule(delay, wrapTask(task));
    }

    @Override
    public Executor executor() {
        return pool;
    }

    @Override
    public Executor io() {
        return task -> io.execute(wrapTask(task));
    }

    @Override
    public RandomGenerator random(String purpose) {
        return randoms.computeIfAbsent(purpose, _ -> new Random());
    }

    @Override
    public Network network() {
        return new PausableNetwork(tcp, pauseLatch, pool);
    }

    @Override
    public Optional<String> token() {
        return token;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public Trace trace() {
        return trace;
    }

    /**
     * Pauses the node like a long garbage collection: the clock advances and connections stay open, but no task, timer
     * or frame is processed until {@link #resume}. Running tasks complete.
     */
    public synchronized void pause() {
        if (!closed) {
            pauseLatch.pause();
        }
    }

    public void resume() {
        pauseLatch.resume();
    }

    public boolean isPaused() {
        return pauseLatch.isPaused();
    }

    /**
     * Discards queued and later tasks and timers, interrupts running tasks, flushes queued frames, and waits for the
     * threads to terminate.
     */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        pool.stop();
        sweeper.stop();
        timers.stop();
        io.shutdown();
        threadFactories.forEach(NamedThreadFactory::interruptAll);
        pauseLatch.resume();
        tcp.close();
        threadFactories.forEach(NamedThreadFactory::joinAll);
    }

    private Runnable wrapTask(Runnable task) {
        return () -> {
            if (pauseLatch.awaitResume() && !closed) {
                NamedThreadFactory.runAndReportUncaught(task);
            }
        };
    }

    /** Configures a {@link RealHost}. Not thread-safe. */
    public static final class Builder {
        private final String name;
        private Clock clock = Clock.createSystemClock();
        private Storage storage = new MemoryStorage();
        private Trace trace = Trace.OFF;
        private int threadCount = Math.max(2, Runtime.getRuntime().availableProcessors());
        private @Nullable String token;

        private Builder(String name) {
            this.name = name;
        }

        /** Sets a real-time clock shared with other hosts or a trace, so that their timestamps are comparable. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        public Builder storage(Storage storage) {
            this.storage = storage;
            return this;
        }

        public Builder trace(Trace trace) {
            this.trace = trace;
            return this;
        }

        /** Sets the maximum number of threads of {@link Host#executor}. */
        public Builder threadCount(int threads) {
            if (threads < 1) {
                throw new IllegalArgumentException("The thread count must be at least 1, but is " + threads);
            }
            this.threadCount = threads;
            return this;
        }

        /** Sets the join token that both ends of every connection must have; null disables authentication. */
        public Builder token(@Nullable String token) {
            this.token = token;
            return this;
        }

        public RealHost start() {
            return new RealHost(this);
        }
    }
}
