package workbook.calls.spi;

import java.util.List;
import workbook.calls.api.AttemptId;

/** An attempt to run, and the files that it needs on its node, such as the job's code and configuration. */
public record TaskAssignment(AttemptId attempt, List<String> files) {
    public TaskAssignment {
        files = List.copyOf(files);
    }
}
