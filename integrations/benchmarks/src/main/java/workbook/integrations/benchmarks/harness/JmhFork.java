package workbook.integrations.benchmarks.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.RunFailedException;

/**
 * Runs one JMH benchmark method in a new JVM. The annotations of {@code benchmark} set the warm-up and measurement
 * times. The metrics are JMH's score and each auxiliary counter, by name.
 *
 * @param implementation the value of the benchmark's {@code implementation} parameter
 */
public record JmhFork(Class<?> benchmark, String method, String implementation) implements BenchmarkRun {
    /** Used for both the workbook's implementation and the baseline. */
    private static final List<String> JVM_OPTIONS = List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC");

    /** The first line of a stack trace. */
    private static final Pattern EXCEPTION_LINE =
            Pattern.compile("(?m)^(?:.* )?([\\w.$]+(?:Exception|Error|Todo|Failed)(?:: .*)?)\\R\\s+at ");

    @Override
    public Map<String, Double> measureOnce(BenchmarkContext context) throws IOException, InterruptedException {
        Path scores = Files.createTempFile(context.getTempDirectory(), "scores", ".json");
        Path log = Files.createTempFile(context.getTempDirectory(), "jmh", ".log");
        List<String> arguments = new ArrayList<>(JVM_OPTIONS);
        arguments.addAll(
                List.of("@" + context.getRoot().resolve("tooling/java.options"), "-Djmh.separateClasspathJAR=true"));
        arguments.addAll(List.of("org.openjdk.jmh.Main", Pattern.quote(benchmark.getName() + "." + method) + "$"));
        arguments.addAll(List.of("-p", "implementation=" + implementation, "-f", "1", "-foe", "true"));
        arguments.addAll(List.of("-rf", "json", "-rff", scores.toString()));
        if (!context.runToCompletion(context.createJavaCommand(context.getClassPath(), arguments), log)) {
            throw new RunFailedException(
                    extractFailureCause(new String(Files.readAllBytes(log), StandardCharsets.UTF_8)));
        }
        JsonNode result = JsonMapper.shared().readTree(scores).required(0);
        Map<String, Double> metrics = new HashMap<>();
        metrics.put(SCORE, result.required("primaryMetric").required("score").asDouble());
        result.required("secondaryMetrics")
                .properties()
                .forEach(counter -> metrics.put(
                        counter.getKey(), counter.getValue().required("score").asDouble()));
        return metrics;
    }

    static String extractFailureCause(String log) {
        Matcher matcher = EXCEPTION_LINE.matcher(log);
        return matcher.find()
                ? matcher.group(1).replaceFirst("^workbook\\.kit\\.\\w+: ", "")
                : "JMH failed: "
                        + log.strip().lines().reduce((earlier, last) -> last).orElse("no output");
    }
}
