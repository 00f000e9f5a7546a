package workbook.testkit;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The threads that one test started: those that did not exist when this object was created. Thread-safe. */
final class TestThreads {
    /** Shared threads that the JVM and the libraries start on demand and never stop. */
    private static final Pattern SHARED_THREAD_NAME = Pattern.compile(
            "(ForkJoinPool\\.commonPool|process reaper|Attach Listener|globalEventExecutor|Cleaner-|Keep-Alive-"
                    + "|VirtualThread-un(blocker|parker)).*");

    /** The threads that run virtual threads, and those that end their timed waits. */
    private static final Set<String> SCHEDULER_THREAD_CLASSES =
            Set.of("jdk.internal.misc.CarrierThread", "java.util.concurrent.DelayScheduler");

    /** JVM threads that are {@code RUNNABLE} while they are idle. */
    private static final Set<String> ALWAYS_RUNNABLE_NAMES = Set.of("Attach Listener", VirtualThreads.UNBLOCKER_NAME);

    private static final ThreadMXBean THREAD_MX_BEAN = ManagementFactory.getThreadMXBean();

    private final Set<Thread> preexistingThreads = Set.copyOf(getAllThreads());

    /** Returns whether {@code thread} is shared or was started by this test, as opposed to leaked by an earlier one. */
    boolean isUsedByTest(Thread thread) {
        return !preexistingThreads.contains(thread) || isShared(thread);
    }

    /** Returns the live threads that can do work for the test. */
    List<Thread> getUsedThreads() {
        return getAllThreads().stream()
                .filter(thread -> isUsedByTest(thread) && !ALWAYS_RUNNABLE_NAMES.contains(thread.getName()))
                .toList();
    }

    /** Returns the live threads that the test must stop. */
    List<Thread> getStartedThreads() {
        return getAllThreads().stream()
                .filter(thread -> !preexistingThreads.contains(thread) && !isShared(thread))
                .toList();
    }

    /** The CPU time of a virtual thread is included in that of its carrier. */
    static long getCpuNanos(List<Thread> threads) {
        return threads.stream()
                .mapToLong(thread -> Math.max(0, THREAD_MX_BEAN.getThreadCpuTime(thread.threadId())))
                .sum();
    }

    private static boolean isShared(Thread thread) {
        return SHARED_THREAD_NAME.matcher(thread.getName()).matches()
                || SCHEDULER_THREAD_CLASSES.contains(thread.getClass().getName());
    }

    private static List<Thread> getAllThreads() {
        // Listed first, since attaching the agent starts platform threads.
        List<Thread> virtualThreads = VirtualThreads.getLiveThreads();
        return Stream.concat(getPlatformThreads().stream(), virtualThreads.stream())
                .toList();
    }

    static List<Thread> getPlatformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() * 2 + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }
}
