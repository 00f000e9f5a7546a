package workbook.testkit;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Formats a thread dump that shows only the workbook's stack frames. */
final class ThreadReport {
    private static final int MAX_FRAMES = 20;
    private static final int MAX_LOCATIONS = 12;

    private ThreadReport() {}

    /** Formats {@code threads} with one entry per distinct state and stack trace. */
    static String formatThreads(List<ThreadSnapshot> threads) {
        Map<String, List<ThreadSnapshot>> byLocation = threads.stream()
                .collect(Collectors.groupingBy(ThreadReport::describeThread, TreeMap::new, Collectors.toList()));
        return byLocation.entrySet().stream()
                .limit(MAX_LOCATIONS)
                .map(entry -> "\n  " + formatNames(entry.getValue()) + " " + entry.getKey())
                .collect(Collectors.joining());
    }

    static boolean isDeadlocked(List<ThreadSnapshot> threads) {
        long[] cycle = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        return cycle != null
                && threads.stream().anyMatch(thread -> Arrays.stream(cycle).anyMatch(id -> id == thread.id()));
    }

    static StackTraceElement[] filterWorkbookFrames(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .filter(frame -> frame.getClassName().startsWith("workbook.") && frame.getFileName() != null)
                .filter(frame -> !frame.getClassName().startsWith("workbook.testkit."))
                .limit(MAX_FRAMES)
                .toArray(StackTraceElement[]::new);
    }

    static String formatLocation(StackTraceElement frame) {
        return frame.getFileName() + ":" + frame.getLineNumber();
    }

    private static String formatNames(List<ThreadSnapshot> threads) {
        String first = '"' + threads.get(0).name() + '"';
        return threads.size() == 1 ? first : first + " (and " + (threads.size() - 1) + " more)";
    }

    private static String formatMethodName(StackTraceElement frame) {
        return frame.getMethodName().replaceFirst("^lambda\\$(.+)\\$\\d+$", "a lambda in $1");
    }

    /** A polling thread counts as waiting, even if it is sampled while it evaluates its condition. */
    private static boolean isRunning(ThreadSnapshot thread) {
        boolean polls = thread.stack().stream()
                .map(StackTraceElement::getClassName)
                .filter(name -> name.startsWith("workbook."))
                .limit(1)
                .anyMatch(Await.class.getName()::equals);
        return thread.state() == Thread.State.RUNNABLE && !polls;
    }

    private static String describeThread(ThreadSnapshot thread) {
        String activity = isRunning(thread) ? "is running" : "waits";
        if (thread.lockOwnerName() != null) {
            activity += " for a lock that \"" + thread.lockOwnerName() + "\" holds,";
        } else if (thread.state() == Thread.State.BLOCKED) {
            activity += " for a lock,";
        }
        StackTraceElement[] workbookFrames = filterWorkbookFrames(thread.stack().toArray(StackTraceElement[]::new));
        if (workbookFrames.length == 0) {
            // A frame that was active when Lincheck restored its class has no file name and no line number.
            return activity
                    + thread.stack().stream()
                            .filter(frame -> frame.getClassName().matches("workbook\\.(?!testkit\\.)[\\w.$]+"))
                            .findFirst()
                            .map(frame -> " in " + frame.getClassName() + " (" + formatMethodName(frame) + ")")
                            .orElse(" outside the workbook's code, like an idle pool thread");
        }
        return activity
                + Arrays.stream(workbookFrames)
                        .limit(4)
                        .map(frame -> formatLocation(frame) + " (" + formatMethodName(frame) + ")")
                        .collect(Collectors.joining("\n      from ", "\n      at ", ""));
    }
}
