package workbook.cluster.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.kit.sim.Simulation;

class SimulatedClusterDemoTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(strings = {"", "one", "to be or not to be that is the question whether it is nobler in the mind"})
    void injectsBothFaultsDuringTheJobForAnyInputSize(String text) throws IOException {
        Path input = Files.writeString(tempDirectory.resolve("in.txt"), text);
        StringWriter out = new StringWriter();

        new SimulatedClusterDemo(Simulation.createUntraced(1), new PrintWriter(out))
                .run(input, tempDirectory.resolve("out"));

        assertThat(ReferenceWordCount.readOutputCounts(tempDirectory.resolve("out")))
                .isEqualTo(ReferenceWordCount.countWords(text));
        assertThat(out.toString())
                .containsSubsequence(
                        ClusterDemoSettings.KILLED_MESSAGE,
                        ClusterDemoSettings.PAUSED_MESSAGE,
                        "Lost the executor",
                        "Lost the executor",
                        "3 of 3 tasks done");
    }
}
