package workbook.dashboard;

import java.util.Objects;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;

/** Formats an exception thrown by a visualization as a one-line message for the page. */
final class ErrorFormatter {
    private static final int MAX_CAUSE_DEPTH = 20;

    private ErrorFormatter() {}

    static String formatError(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSE_DEPTH)
                .filter(cause -> cause instanceof Todo
                        || cause instanceof InvalidInputException
                        || cause instanceof RunFailedException)
                .map(cause -> String.valueOf(cause.getMessage()))
                .findFirst()
                .orElseGet(() -> "The code threw " + failure);
    }
}
