package workbook.cluster.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.kit.net.Address;
import workbook.kit.spi.Application;
import workbook.kit.spi.ApplicationRunner;
import workbook.kit.spi.ClusterRoles;
import workbook.kit.spi.CommandContext;
import workbook.rdd.spi.ActionFailedException;

/** Runs a program that is not on the test's class path, so that executors can get its classes only from the driver. */
@Timeout(120)
class RddApplicationRunnerTest {
    private static final String SOURCE = """
            import workbook.rdd.*;
            public class Sums implements java.util.function.BiConsumer<String, String> {
                record Key(int remainder) implements java.io.Serializable {}
                public void accept(String input, String output) {
                    new JavaSparkContext().textFile(input)
                            .map(line -> Integer.parseInt(line))
                            .mapToPair(number -> new Tuple2<>(new Key(number % 2), number))
                            .reduceByKey(Integer::sum, 1)
                            .saveAsTextFile(output);
                }
            }""";
    private static final ClusterRoles.Endpoint ENDPOINT =
            new ClusterRoles.Endpoint("127.0.0.1", Optional.empty(), Optional.of("the join token"));
    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

    private static URLClassLoader programLoader;

    private final ApplicationRunner runner = new RddApplicationRunner();
    private final ClusterRoles roles = new StandaloneCluster();
    private final StringWriter progress = new StringWriter();

    @TempDir
    Path directory;

    @BeforeAll
    static void compileProgram(@TempDir Path classDirectory) throws IOException {
        Path source = Files.writeString(classDirectory.resolve("Sums.java"), SOURCE);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        for (String name : List.of("Sums", "Sums$Key")) {
            CLASS_FILES.put(name, Files.readAllBytes(classDirectory.resolve(name + ".class")));
        }
        programLoader = new URLClassLoader(
                new URL[] {classDirectory.toUri().toURL()}, RddApplicationRunnerTest.class.getClassLoader());
    }

    @AfterAll
    static void closeLoader() throws IOException {
        programLoader.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesOutputAndOneProgressLinePerStage(boolean onCluster) throws Exception {
        runApplication(createApplication("1\n2\n3\n4\n", false), onCluster);

        assertSums();
        assertThat(progress.toString().replace("\r\n", "\n")).doesNotContain("\r");
        assertThat(progress.toString().lines().filter(line -> line.contains("stage")))
                .map(line -> line.replaceFirst(" \\(.*", ""))
                .containsExactly(
                        "saveAsTextFile, stage 0: 2 of 2 tasks done", "saveAsTextFile, stage 1: 1 of 1 task done");
    }

    @Test
    void redrawsAndErasesAProgressBarOnATerminal() throws Exception {
        runApplication(createApplication("1\n2\n3\n4\n", true), false);

        assertThat(progress.toString())
                .containsPattern("\rsaveAsTextFile, stage 0: 1 of 2 tasks done \\[={10} {10}]\r {65}\r")
                .endsWith(")" + System.lineSeparator());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void reportsLambdaExceptionWithItsLineAndInputFileAndWritesNoOutput(boolean onCluster) throws Exception {
        Application application = createApplication("1\ntwo\n", false);

        assertThatThrownBy(() -> runApplication(application, onCluster))
                .isInstanceOf(ActionFailedException.class)
                .hasMessageContainingAll("\"two\"", "numbers.txt")
                .hasStackTraceContaining("(Sums.java:9)")
                .cause()
                .isInstanceOf(NumberFormatException.class)
                .hasStackTraceContaining("(Sums.java:6)");
        assertThat(directory.toFile().list()).containsOnly("numbers.txt", "driver");
    }

    @Test
    void submitsOnlyToTheWorkerThatAllowsCode() throws Exception {
        Duration timeout = Duration.ofHours(1);
        var masterOptions = new ClusterRoles.MasterOptions(0, 0, Optional.empty(), timeout, timeout);
        try (RunningCommand master =
                new RunningCommand(directory, context -> roles.runMaster(masterOptions, ENDPOINT, context))) {
            Address address = Address.parse(master.awaitOutput("listening on (\\S+)\\R"));
            try (RunningCommand defaultWorker = startWorker(address, Optional.empty());
                    RunningCommand codeWorker = startWorker(address, Optional.of("the code token"))) {
                runner.submitApplication(
                        List.of(address),
                        createApplication("1\n2\n3\n4\n", false),
                        "the code token",
                        ENDPOINT,
                        createContext());

                assertSums();
                assertThat(progress.toString())
                        .contains("1 core on " + codeWorker.awaitOutput("listening on (\\S+) "))
                        .doesNotContain("1 core on " + defaultWorker.awaitOutput("listening on (\\S+) "));
            }
        }
    }

    private void assertSums() throws IOException {
        assertThat(Files.readAllLines(directory.resolve("sums/part-00000")))
                .containsExactlyInAnyOrder("(Key[remainder=0],6)", "(Key[remainder=1],4)");
    }

    private RunningCommand startWorker(Address master, Optional<String> codeToken) {
        var options = new ClusterRoles.WorkerOptions(
                List.of(master), 1, 1 << 30, Duration.ofSeconds(1), Optional.empty(), false, codeToken);
        RunningCommand worker = new RunningCommand(directory, context -> roles.runWorker(options, ENDPOINT, context));
        worker.awaitOutput("Joined the master");
        return worker;
    }

    private void runApplication(Application application, boolean onCluster) throws IOException, InterruptedException {
        if (onCluster) {
            runner.runOnCluster(application, createContext());
        } else {
            runner.runOnMachines(application, createContext());
        }
    }

    @SuppressWarnings("unchecked")
    private Application createApplication(String numbers, boolean interactive) throws Exception {
        Path input = Files.writeString(directory.resolve("numbers.txt"), numbers);
        var program = (BiConsumer<String, String>)
                programLoader.loadClass("Sums").getConstructor().newInstance();
        return new Application(
                "Sums.java",
                programLoader,
                CLASS_FILES,
                () -> program.accept(input.toString(), directory.resolve("sums").toString()),
                new PrintWriter(progress),
                interactive);
    }

    private CommandContext createContext() throws IOException {
        return new CommandContext(
                new PrintWriter(new StringWriter()), Files.createDirectory(directory.resolve("driver")), _ -> {
                    throw new IOException("An application must not start a process");
                });
    }
}
