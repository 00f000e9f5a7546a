package workbook.cluster.tasks;

import java.util.ArrayList;
import java.util.List;
import workbook.calls.api.AttemptId;
import workbook.dispatch.Event;
import workbook.dispatch.EventSink;
import workbook.machines.api.event.AttemptEvent;

/** Records each reported event as a string that starts with the name of the {@code JobEventReporter} method. */
final class AttemptReportRecorder implements EventSink {
    private final List<String> reports = new ArrayList<>();

    static String formatLaunched(AttemptId attempt) {
        return "reportLaunched " + attempt;
    }

    static String formatDone(AttemptId attempt) {
        return "reportDone " + attempt;
    }

    static String formatFailed(AttemptId attempt, String reason) {
        return "reportFailure " + attempt + ": " + reason;
    }

    static String formatContainerStopped(AttemptId attempt) {
        return "reportContainerStopped " + attempt;
    }

    static String formatOutputLost(AttemptId attempt) {
        return "reportOutputLost " + attempt;
    }

    /** Formats the source's event of {@code reportFetchFailure}. The reader's is {@link #formatContainerStopped}. */
    static String formatFetchFailure(AttemptId source) {
        return "reportFetchFailure for source " + source;
    }

    @Override
    public void post(Event<?> event) {
        reports.add(event instanceof AttemptEvent attemptEvent ? formatEvent(attemptEvent) : event.toString());
    }

    /** Removes and returns the recorded reports. */
    List<String> drainReports() {
        List<String> drained = List.copyOf(reports);
        reports.clear();
        return drained;
    }

    private static String formatEvent(AttemptEvent attemptEvent) {
        return switch (attemptEvent.type()) {
            case TA_CONTAINER_LAUNCHED -> formatLaunched(attemptEvent.attempt());
            case TA_DONE -> formatDone(attemptEvent.attempt());
            case TA_FAILMSG -> {
                AttemptEvent.Failure failure = (AttemptEvent.Failure) attemptEvent;
                yield failure.fatal()
                        ? "reportFatalFailure " + attemptEvent.attempt()
                        : formatFailed(attemptEvent.attempt(), failure.reason());
            }
            case TA_CONTAINER_CLEANED -> formatContainerStopped(attemptEvent.attempt());
            case TA_KILL -> formatOutputLost(attemptEvent.attempt());
            case TA_TOO_MANY_FETCH_FAILURE -> formatFetchFailure(attemptEvent.attempt());
            default -> attemptEvent.toString();
        };
    }
}
