package workbook.cli.launch;

import java.io.NotSerializableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;

/** Wraps the exception that ended a user's {@link Program}. */
public final class ProgramException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_CAUSE_DEPTH = 20;
    private static final int MAX_FRAME_COUNT = 20;

    private final Throwable thrown;
    private final String fileName;

    ProgramException(Throwable thrown, String fileName) {
        super(thrown);
        this.thrown = thrown;
        this.fileName = fileName;
    }

    /** Returns the command's error, which starts with the program's line if a stack frame has one. */
    public RuntimeException toCommandError() {
        String location = getCauses().reversed().stream()
                .flatMap(cause -> Stream.of(cause.getStackTrace()))
                .filter(this::isProgramFrame)
                .findFirst()
                .map(frame -> fileName + ":" + frame.getLineNumber() + ": ")
                .orElse("");
        String message = location + (hasCompleteMessage(thrown) ? thrown.getMessage() : thrown);
        return thrown instanceof InvalidInputException
                ? new InvalidInputException(message, thrown)
                : new RunFailedException(message, thrown);
    }

    /** Returns the stack trace of each cause that the message does not explain, down to the program's outermost frame. */
    public List<String> formatStackTrace() {
        List<String> lines = new ArrayList<>();
        if (thrown instanceof InvalidInputException || thrown instanceof RunFailedException) {
            return lines;
        }
        for (Throwable cause : getCauses()) {
            if (hasCompleteMessage(cause)
                    || (cause instanceof NotSerializableException && hasCompleteMessage(thrown))) {
                continue;
            }
            ((lines.isEmpty() ? "" : "Caused by: ") + cause).lines().forEach(lines::add);
            List<StackTraceElement> frames = List.of(cause.getStackTrace());
            int frameCount = frames.stream().map(this::isProgramFrame).toList().lastIndexOf(true) + 1;
            frames.stream()
                    .limit(frameCount == 0 ? MAX_FRAME_COUNT : Math.min(frameCount, MAX_FRAME_COUNT))
                    .forEach(frame -> lines.add("    at " + frame));
            if (frameCount > MAX_FRAME_COUNT) {
                lines.add("    ... " + (frameCount - MAX_FRAME_COUNT) + " more");
            }
        }
        return lines;
    }

    private List<Throwable> getCauses() {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSE_DEPTH)
                .toList();
    }

    /** Returns whether {@code failure} is one of the workbook's exceptions, whose messages are written for users. */
    private static boolean hasCompleteMessage(Throwable failure) {
        return failure.getClass().getName().matches("workbook\\.(kit|rdd\\.spi)\\.\\w+");
    }

    private boolean isProgramFrame(StackTraceElement frame) {
        return fileName.equals(frame.getFileName()) && frame.getModuleName() == null;
    }
}
