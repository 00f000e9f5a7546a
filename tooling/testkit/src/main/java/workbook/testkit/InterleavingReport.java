package workbook.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reformats Lincheck's report as a single list of steps. Lincheck prints two tables with one column per thread: a
 * summary with the relevant steps, and a detailed trace with their source locations.
 */
final class InterleavingReport {
    private static final int MAX_STEPS = 60;
    private static final int MAX_STEPS_PER_CALL = 10;
    private static final String TEST_THREAD = "The test";
    private static final Pattern LOCATION = Pattern.compile(" at \\S+\\((\\w+)\\.java:(\\d+)\\)");

    /** Matches an exception's class and message, up to its stack trace. */
    private static final Pattern EXCEPTION =
            Pattern.compile("(?m)^[\\w.$]+(Error|Exception)(: .*(\\R(?!\\s*at |\\|).+)*)?$");

    /** Matches the testkit's calls, joins, and reads of a test's static fields, which the report omits. */
    private static final Pattern INFRASTRUCTURE_STEP =
            Pattern.compile("Interleaving(s|Pairs)\\..*|switch .reason: waiting for Thread.*|[\\w.]+Test\\.\\w+ ➜ .*");

    /** Matches a step in a test or a fixture, and a read of a reference, which the next step repeats. */
    private static final Pattern OMITTED_NESTED_STEP = Pattern.compile("(Test|Fixture)\\.java:|➜ [\\w.]+#\\d+ at ");

    private record ThreadStep(String thread, int depth, String text) {}

    private InterleavingReport() {}

    static String formatReport(String lincheckReport) {
        String[] tables = lincheckReport.split("Detailed trace", 2);
        List<ThreadStep> detailed = parseSteps(tables[tables.length - 1]);
        List<String> briefSteps = formatStepsWithLocations(parseSteps(tables[0]), detailed);
        // Without a thread switch, the short table is a single call.
        List<String> steps = briefSteps.isEmpty() ? formatStepsWithLocations(detailed, detailed) : briefSteps;
        if (steps.isEmpty()) {
            return tables[0].strip();
        }
        List<String> report = new ArrayList<>();
        if (lincheckReport.contains("has hung")) {
            report.add("The threads never terminate.");
        }
        Matcher exception = EXCEPTION.matcher(tables[0]);
        if (exception.find()) {
            report.add(exception.group().replace("java.lang.AssertionError: ", ""));
        }
        report.add("Failing interleaving:");
        if (steps.size() > MAX_STEPS) {
            report.add("  ...");
        }
        report.addAll(steps.subList(Math.max(0, steps.size() - MAX_STEPS), steps.size()));
        return String.join("\n", report);
    }

    /** Formats the thread switches and the steps in workbook code, each with its line number. */
    private static List<String> formatStepsWithLocations(List<ThreadStep> brief, List<ThreadStep> detailed) {
        List<String> lines = new ArrayList<>();
        int next = 0;
        for (int briefIndex = 0; briefIndex < brief.size(); briefIndex++) {
            ThreadStep step = brief.get(briefIndex);
            int index = findStep(step, detailed, next);
            if (index < 0) {
                formatStep(step).ifPresent(lines::add);
                continue;
            }
            next = index + 1;
            formatStep(detailed.get(index)).ifPresent(lines::add);
            boolean isExpanded = briefIndex + 1 < brief.size() && isNested(brief.get(briefIndex + 1), step);
            if (!isExpanded && !step.thread().equals(TEST_THREAD)) {
                lines.addAll(formatNestedSteps(detailed, index));
            }
        }
        return lines;
    }

    private static int findStep(ThreadStep step, List<ThreadStep> detailed, int fromIndex) {
        return IntStream.range(fromIndex, detailed.size())
                .filter(index -> detailed.get(index).thread().equals(step.thread())
                        && detailed.get(index).text().startsWith(step.text()))
                .findFirst()
                .orElse(-1);
    }

    /** Formats the steps inside a call with no thread switch, which the summary collapses to one row. */
    private static List<String> formatNestedSteps(List<ThreadStep> detailed, int callIndex) {
        List<String> lines = detailed.subList(callIndex + 1, detailed.size()).stream()
                .takeWhile(step -> isNested(step, detailed.get(callIndex)))
                .filter(step -> !OMITTED_NESTED_STEP.matcher(step.text()).find())
                .flatMap(step -> formatStep(step).stream())
                .toList();
        return lines.size() <= MAX_STEPS_PER_CALL
                ? lines
                : Stream.concat(lines.stream().limit(MAX_STEPS_PER_CALL), Stream.of("  ..."))
                        .toList();
    }

    private static boolean isNested(ThreadStep step, ThreadStep call) {
        return step.thread().equals(call.thread()) && step.depth() > call.depth();
    }

    private static Optional<String> formatStep(ThreadStep step) {
        String text = step.text();
        Matcher location = LOCATION.matcher(text);
        if (INFRASTRUCTURE_STEP.matcher(text).matches()) {
            return Optional.empty();
        }
        if (text.startsWith("switch") || text.equals("run()")) {
            return Optional.of("  " + step.thread() + "  " + text);
        }
        if (!location.find() || isLibrary(location.group(1))) {
            return Optional.empty();
        }
        String action = text.substring(0, location.start()).replace("➜", "is");
        // The lock of a synchronized method has no line.
        String line = location.group(2).equals("0") ? "" : ":" + location.group(2);
        return Optional.of("  " + step.thread() + "  " + location.group(1) + line + "  " + action);
    }

    /** Lincheck names classes without their packages. */
    private static boolean isLibrary(String type) {
        return type.startsWith("Interleaving")
                || Stream.of(
                                "lang",
                                "util",
                                "util/stream",
                                "util/concurrent",
                                "util/concurrent/atomic",
                                "util/concurrent/locks")
                        .anyMatch(packagePath ->
                                Object.class.getResource("/java/" + packagePath + "/" + type + ".class") != null);
    }

    private static List<ThreadStep> parseSteps(String table) {
        List<String> rows = table.lines()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| ---"))
                .toList();
        List<ThreadStep> steps = new ArrayList<>();
        for (int i = 1; i < rows.size(); i++) {
            String header = rows.get(0);
            String row = rows.get(i);
            int left = 0;
            for (int right; (right = header.indexOf('|', left + 1)) > 0 && right <= row.length(); left = right) {
                String thread = header.substring(left + 1, right).strip().replace("Main Thread", TEST_THREAD);
                String cell = row.substring(left + 1, right).stripTrailing();
                String text = cell.strip();
                if (!text.isEmpty()) {
                    steps.add(new ThreadStep(thread, cell.length() - text.length(), text));
                }
            }
        }
        return steps;
    }
}
