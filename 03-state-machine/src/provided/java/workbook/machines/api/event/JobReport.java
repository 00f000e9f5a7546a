package workbook.machines.api.event;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import workbook.calls.api.JobId;
import workbook.dispatch.Event;

/** The result that a job posts once, when it enters a final state. {@code diagnostics} are in chronological order. */
public record JobReport(JobId job, JobState state, List<String> diagnostics, Map<JobCounter, Long> counters)
        implements Event<JobReport.Type> {
    public enum Type {
        JOB_FINISHED
    }

    public JobReport {
        diagnostics = List.copyOf(diagnostics);
        counters = Collections.unmodifiableMap(new TreeMap<>(counters));
    }

    @Override
    public Type type() {
        return Type.JOB_FINISHED;
    }

    public long getCounter(JobCounter counter) {
        return counters.getOrDefault(counter, 0L);
    }
}
