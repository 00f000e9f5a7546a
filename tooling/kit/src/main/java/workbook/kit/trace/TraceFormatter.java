package workbook.kit.trace;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import workbook.kit.TerminalText;
import workbook.kit.time.MonotonicTime;

/** Formats trace events as terminal lines: time, subject and text. */
public final class TraceFormatter {

    private TraceFormatter() {}

    /** Returns a line such as {@code " 37.004s  master removes worker-1"}. */
    public static String formatLine(TraceEvent event) {
        return formatLine(event.time(), formatSentence(event));
    }

    public static String formatLine(MonotonicTime time, String sentence) {
        return "%8s  %s".formatted(formatTime(time), TerminalText.escapeLine(sentence));
    }

    /** Returns the subject and text, after the node unless the subject contains it. A violation has only its text. */
    public static String formatSentence(TraceEvent event) {
        if (event.findDetail(TraceKeys.RULE).isPresent()) {
            return TerminalText.escapeLine(event.text());
        }
        String subject = event.subject();
        String prefix = subject.isEmpty()
                ? event.node() + ":"
                : subject.contains(event.node()) ? subject : event.node() + ": " + subject;
        return TerminalText.escapeLine(prefix + " " + event.text());
    }

    /** Formats {@code time} in seconds with three decimals, such as {@code 37.004s}. */
    public static String formatTime(MonotonicTime time) {
        return toSeconds(time.nanos()).toPlainString() + "s";
    }

    /** Formats {@code duration} in seconds with up to three decimals, such as {@code 25s} or {@code 0.25s}. */
    public static String formatDuration(Duration duration) {
        return toSeconds(duration.toNanos()).stripTrailingZeros().toPlainString() + "s";
    }

    private static BigDecimal toSeconds(long nanos) {
        return BigDecimal.valueOf(nanos, 9).setScale(3, RoundingMode.DOWN);
    }
}
