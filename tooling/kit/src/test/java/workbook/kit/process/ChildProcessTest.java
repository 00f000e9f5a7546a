package workbook.kit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.RunFailedException;

class ChildProcessTest {
    @TempDir
    Path directory;

    @Test
    void reportsTheLastUnconsumedLineWithoutTheCommandPrefix() throws IOException {
        Process process = startProgram("IO.println(\"workbook: no port\"); IO.println(\"{}\");");
        CompletableFuture<RunFailedException> failure = new CompletableFuture<>();

        try (ChildProcess child = new ChildProcess("master", process, "{}"::equals, failure::complete)) {
            assertThatThrownBy(() -> child.awaitLine("(ready)")).hasMessage("master exited: no port");
            assertThat(failure.join()).hasMessage("master exited: no port");
        }
    }

    @Test
    void exchangesLinesAndDoesNotReportAKillAsAFailure() throws IOException, InterruptedException {
        Process process = startProgram("IO.println(\"port \" + IO.readln()); IO.readln();");
        List<RunFailedException> failures = new CopyOnWriteArrayList<>();

        try (ChildProcess child = new ChildProcess("master", process, _ -> false, failures::add)) {
            child.sendLine("7077");
            assertThat(child.awaitLine("port (\\d+)")).isEqualTo("7077");
        }

        assertThat(process.isAlive()).isFalse();
        assertThat(failures).isEmpty();
    }

    private Process startProgram(String body) throws IOException {
        Path source = Files.writeString(directory.resolve("Child.java"), "void main() { " + body + " }");
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return new ProcessBuilder(java.toString(), source.toString()).start();
    }
}
