package workbook.cluster.internal.simulation;

import java.util.List;
import java.util.Optional;
import workbook.cluster.internal.driver.DriverEvent;
import workbook.kit.sim.InvariantDescription;
import workbook.kit.sim.Simulation;

/** A successful job commits exactly the expected counts, and a failed job commits nothing. */
record ExactCountsInvariant(Simulation sim, GeneratedJob generatedJob) implements ClusterListener {
    private static final InvariantDescription RULE = new InvariantDescription(
            "A job commits exact counts or no output.", "which task output was duplicated or omitted?");

    @Override
    public void onDriverEvent(DriverEvent event) {
        if (event instanceof DriverEvent.JobFinished finished) {
            Optional<List<String>> expected =
                    finished.failure().isPresent() ? Optional.empty() : Optional.of(generatedJob.expectedLines());
            Optional<List<String>> actual = generatedJob
                    .job()
                    .getOutput()
                    .map(parts -> parts.stream().flatMap(String::lines).sorted().toList());
            if (!actual.equals(expected)) {
                sim.reportViolation(RULE, "driver committed " + actual + ", expected " + expected);
            }
        }
    }
}
