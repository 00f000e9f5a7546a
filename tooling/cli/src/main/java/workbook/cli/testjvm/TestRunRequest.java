package workbook.cli.testjvm;

import java.util.List;
import java.util.Map;

/**
 * A request to the test JVM to run the tests of one step.
 *
 * @param runId the same for the steps of one check, which then share their loaded classes
 * @param modelChecked whether the tests use Lincheck
 * @param properties system properties for the tests
 */
public record TestRunRequest(
        long runId,
        List<String> classPath,
        String testClass,
        boolean modelChecked,
        Map<String, String> properties,
        int step,
        boolean stopAtFailure) {}
