package workbook.cluster.demo.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.dashboard.RecordedVisualization;
import workbook.kit.spi.CommandContext;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;
import workbook.kit.trace.TraceReader;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationRun;

class ClusterVisualizationProviderTest {
    @Test
    void recordsADeterministicRunWithTwoWorkerLosses(@TempDir Path directory) throws Exception {
        Visualization visualization = createVisualization(directory);

        RecordedVisualization.recordTraceFile(visualization, directory.resolve("first-trace"));
        RecordedVisualization.recordTraceFile(visualization, directory.resolve("second-trace"));

        List<TraceEvent> trace = TraceReader.readTrace(directory.resolve("first-trace"));
        assertThat(trace)
                .map(TraceEvent::text)
                .containsSubsequence(
                        "removes worker-1", "has lost its output", "removes worker-2", "registers worker-2");
        assertThat(trace.stream().flatMap(event -> event.findDetail("lines").stream()))
                .containsExactly("to\t300\nbe\t200\nnot\t100\nor\t100");
        assertThat(directory.resolve("second-trace")).hasSameBinaryContentAs(directory.resolve("first-trace"));
        assertThat(directory.resolve("tmp")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"worker-1", "worker-2", "worker-3"})
    void deliversAnySelectedWorkersFirstMessageFirst(String worker, @TempDir Path directory) throws Exception {
        List<TraceEvent> trace = new ArrayList<>();
        try (VisualizationRun run = createVisualization(directory).start(ParameterValues.DEFAULTS, trace::add)) {
            while (findFramesSentBy(worker, trace).findAny().isEmpty()) {
                assertThat(run.runStep(MonotonicTime.START.plus(Duration.ofSeconds(1))))
                        .as("%s sends a frame to the master within 1 s", worker)
                        .isTrue();
            }
            run.getControls().stream()
                    .filter(control -> control.verb().equals("deliver"))
                    .forEach(control -> control.effect()
                            .accept(findFramesSentBy(worker, trace).findFirst().orElseThrow()));
        }

        assertThat(trace)
                .filteredOn(event -> event.kind() == Trace.Kind.DELIVER)
                .map(TraceEvent::text)
                .containsExactly("receives RegisterWorker from " + worker);
    }

    @Test
    void tracesTheStageGraphOfAJoinAndItsLostPartitions(@TempDir Path directory) throws Exception {
        List<TraceEvent> trace = new ArrayList<>();
        ParameterValues parameters = new ParameterValues(Map.of("job", "a join"));
        try (VisualizationRun run = createVisualization(directory).start(parameters, trace::add)) {
            runUntilDetail(run, trace, "stage", "2");
            run.getControls().stream()
                    .filter(control -> control.verb().equals("kill"))
                    .forEach(control -> control.effect().accept("worker-1"));
            runUntilDetail(run, trace, "about", "words");
        }

        assertThat(trace.stream().flatMap(event -> event.findDetail("graph").stream()))
                .containsExactly("\ts0: map\n\ts1: map\n0,1\ts2: join");
        assertThat(trace)
                .filteredOn(event -> event.text().equals("has lost its output"))
                .map(event -> event.details().get("stage"))
                .containsOnly("0", "1");
        assertThat(trace.stream().flatMap(event -> event.findDetail("lines").stream()))
                .containsExactly("to\t300/100\nbe\t200/100\nnot\t100/100\nor\t100/100");
    }

    private static void runUntilDetail(VisualizationRun run, List<TraceEvent> trace, String key, String value) {
        for (int index = 0; ; index++) {
            while (index == trace.size()) {
                assertThat(run.runStep(MonotonicTime.START.plus(Duration.ofMinutes(10))))
                        .as("an event has %s=%s within 10 minutes", key, value)
                        .isTrue();
            }
            if (value.equals(trace.get(index).details().get(key))) {
                return;
            }
        }
    }

    private static Stream<String> findFramesSentBy(String node, List<TraceEvent> trace) {
        return trace.stream()
                .filter(event -> event.node().equals(node))
                .flatMap(event -> event.findDetail(TraceKeys.FRAME).stream());
    }

    private static Visualization createVisualization(Path directory) throws IOException {
        Path input = Files.writeString(directory.resolve("input.txt"), "to be or not to be to\n".repeat(100));
        Path tempDirectory = Files.createDirectory(directory.resolve("tmp"));
        return new ClusterVisualizationProvider()
                .createVisualization(
                        input, new CommandContext(new PrintWriter(new StringWriter()), tempDirectory, arguments -> {
                            throw new IOException("A simulated run must not start a process");
                        }));
    }
}
