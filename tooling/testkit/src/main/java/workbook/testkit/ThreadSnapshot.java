package workbook.testkit;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a platform or virtual thread at one instant.
 *
 * @param waitCount how often the thread has waited or blocked; 0 for a virtual thread, whose carrier counts instead
 * @param lockOwnerName the owner of the lock that the thread waits for, which the JVM reports only for platform threads
 */
record ThreadSnapshot(
        long id,
        String name,
        Thread.State state,
        List<StackTraceElement> stack,
        long waitCount,
        @Nullable String lockOwnerName) {

    /** Omits the threads that have terminated. A platform thread's stack has at most {@code maxDepth} frames. */
    static List<ThreadSnapshot> takeAll(List<Thread> threads, int maxDepth) {
        long[] platformIds = threads.stream()
                .filter(thread -> !thread.isVirtual())
                .mapToLong(Thread::threadId)
                .toArray();
        return Stream.concat(
                        Arrays.stream(ManagementFactory.getThreadMXBean().getThreadInfo(platformIds, maxDepth))
                                .filter(Objects::nonNull)
                                .map(ThreadSnapshot::ofPlatformThread),
                        threads.stream().filter(Thread::isVirtual).map(ThreadSnapshot::ofVirtualThread))
                .filter(snapshot -> snapshot.state() != Thread.State.TERMINATED)
                .toList();
    }

    boolean isSleeping() {
        return stack.stream()
                .anyMatch(frame -> frame.getClassName().equals(Thread.class.getName())
                        && frame.getMethodName().equals("sleep"));
    }

    private static ThreadSnapshot ofPlatformThread(ThreadInfo info) {
        return new ThreadSnapshot(
                info.getThreadId(),
                info.getThreadName(),
                info.getThreadState(),
                List.of(info.getStackTrace()),
                info.getWaitedCount() + info.getBlockedCount(),
                info.getLockOwnerName());
    }

    private static ThreadSnapshot ofVirtualThread(Thread thread) {
        String name = thread.getName().isEmpty() ? "virtual thread #" + thread.threadId() : thread.getName();
        return new ThreadSnapshot(thread.threadId(), name, thread.getState(), List.of(thread.getStackTrace()), 0, null);
    }
}
