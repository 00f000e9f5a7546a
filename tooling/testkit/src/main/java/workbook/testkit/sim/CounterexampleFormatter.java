package workbook.testkit.sim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import workbook.kit.Plural;
import workbook.kit.TerminalText;
import workbook.kit.sim.Counterexample;
import workbook.kit.sim.InvariantViolationError;
import workbook.kit.trace.RelevantEventSelector;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceKeys;

/** Formats a failing seed for a student: the violated rule, the relevant trace events, and a guiding question. */
final class CounterexampleFormatter {
    private static final int MAX_MESSAGE_LINES = 12;

    private CounterexampleFormatter() {}

    static String formatReport(Counterexample counterexample) {
        InvariantViolationError violation = counterexample.violation();
        List<String> lines = new ArrayList<>();
        lines.add(violation.getInvariant().statement());
        lines.addAll(formatRelevantEvents(counterexample));
        lines.add(TraceFormatter.formatLine(violation.getTime(), violation.getDetail()) + "    <- violation");
        Throwable cause = violation.getCause();
        if (cause != null) {
            lines.addAll(formatCause(cause));
        }
        lines.add("");
        lines.add("Seed " + counterexample.seed() + formatShrinkResult(counterexample));
        counterexample.divergence().ifPresent(divergence -> lines.addAll(formatDivergence(divergence)));
        lines.add("Ask yourself: " + violation.getInvariant().question());
        return String.join("\n", lines) + "\n";
    }

    private static List<String> formatRelevantEvents(Counterexample counterexample) {
        List<TraceEvent> trace = counterexample.trace();
        if (trace.stream().noneMatch(CounterexampleFormatter::isViolation)) {
            // The traced rerun passed, so its events do not explain the failure.
            return List.of();
        }
        return RelevantEventSelector.selectIndexes(trace).stream()
                .map(trace::get)
                .filter(event -> !isViolation(event))
                .map(TraceFormatter::formatLine)
                .toList();
    }

    private static boolean isViolation(TraceEvent event) {
        return event.findDetail(TraceKeys.RULE).isPresent();
    }

    private static List<String> formatCause(Throwable cause) {
        String message = cause instanceof AssertionError && cause.getMessage() != null
                ? cause.getMessage().strip()
                : cause.toString();
        Stream<String> location = Arrays.stream(cause.getStackTrace())
                .filter(frame -> frame.getClassName().matches("workbook\\.(?!kit\\.).*"))
                .limit(1)
                .map(frame -> "at " + frame.getFileName() + ":" + frame.getLineNumber());
        return Stream.concat(message.lines().limit(MAX_MESSAGE_LINES), location)
                .map(line -> "          " + TerminalText.escapeLine(line))
                .toList();
    }

    private static String formatShrinkResult(Counterexample counterexample) {
        int requiredCount = counterexample.faults().size();
        int generatedCount = counterexample.generatedFaultCount();
        if (requiredCount == generatedCount) {
            return " fails.";
        }
        return " fails with " + (requiredCount == 0 ? "none" : "only " + requiredCount) + " of its "
                + Plural.of(generatedCount, "random fault") + ".";
    }

    private static List<String> formatDivergence(Counterexample.Divergence divergence) {
        return List.of(
                "Your code is not deterministic, so a replay may differ. Two runs of this seed diverge here:",
                "  one run:  " + divergence.firstRun(),
                "  another:  " + divergence.secondRun(),
                "Check for the system clock, an unseeded Random, a static field, or iteration over a hash set or map.");
    }
}
