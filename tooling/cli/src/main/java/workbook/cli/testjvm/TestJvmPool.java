package workbook.cli.testjvm;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import workbook.cli.files.FileOperations;
import workbook.cli.files.ShutdownGuard;

/** A pool of warm test JVMs, which grows to the peak number of concurrent checks. Thread-safe. */
public final class TestJvmPool implements AutoCloseable {
    private static final Set<TestJvmPool> OPEN_POOLS = ConcurrentHashMap.newKeySet();

    private final Deque<TestJvm> idleJvms = new ArrayDeque<>();
    private final Set<Lease> leases = new HashSet<>();
    private boolean closed;

    /** Exclusive use of one test JVM, which is replaced when it becomes unusable. Not thread-safe. */
    public final class Lease implements AutoCloseable {
        private TestJvm jvm;
        private boolean cancelled;

        private Lease(TestJvm jvm) {
            this.jvm = jvm;
        }

        /**
         * Runs one step. If a result is inconclusive, runs the step once more in a new JVM.
         *
         * @throws CancellationException if {@link TestJvmPool#cancelLeases} was called
         */
        public List<TestResult> runStep(TestRunRequest request) {
            List<TestResult> results = runOnce(request);
            if (results.stream().noneMatch(TestResult::isInconclusive)) {
                return results;
            }
            ensureLiveJvm().kill();
            return runOnce(request);
        }

        private List<TestResult> runOnce(TestRunRequest request) {
            TestJvm current = ensureLiveJvm();
            try {
                return current.runStep(request);
            } finally {
                ensureLiveJvm();
            }
        }

        private TestJvm ensureLiveJvm() {
            synchronized (TestJvmPool.this) {
                if (cancelled) {
                    throw new CancellationException();
                }
                jvm = reuseOrStartJvm(jvm);
                return jvm;
            }
        }

        @Override
        public void close() {
            synchronized (TestJvmPool.this) {
                leases.remove(this);
                if (!closed && jvm.needsRecycling()) {
                    // Replace it now, so that the new JVM starts while the student reads the result.
                    jvm.kill();
                    jvm = reuseOrStartJvm(jvm);
                }
                idleJvms.push(jvm);
            }
        }
    }

    /** The shutdown hook. The test JVMs would exit without it, but would leave their temporary files. */
    public static void closeAll() {
        OPEN_POOLS.forEach(TestJvmPool::close);
    }

    public synchronized Lease acquireLease() {
        OPEN_POOLS.add(this);
        Lease lease = new Lease(reuseOrStartJvm(idleJvms.poll()));
        leases.add(lease);
        return lease;
    }

    /** Cancels all running checks and kills their JVMs. */
    public synchronized void cancelLeases() {
        for (Lease lease : leases) {
            lease.cancelled = true;
            lease.jvm.kill();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        cancelLeases();
        idleJvms.forEach(TestJvm::kill);
        OPEN_POOLS.remove(this);
    }

    private TestJvm reuseOrStartJvm(@Nullable TestJvm jvm) {
        if (closed || ShutdownGuard.isShuttingDown()) {
            throw new CancellationException();
        }
        if (jvm != null) {
            if (jvm.isAlive()) {
                return jvm;
            }
            jvm.kill();
        }
        return FileOperations.runUnchecked(TestJvm::new);
    }
}
