package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Code that could forge a test result must not compile, in {@code check} or in {@code grade}. */
class ForbiddenApiCheckerTest extends AbstractCliTest {
    @Test
    void reportsEachForbiddenApiAsCompileError() {
        String[] forbiddenStatements = {
            "getClass().getDeclaredFields()[0].setAccessible(true);",
            "Thread.currentThread().getContextClassLoader().getParent();",
            "java.lang.invoke.MethodHandles.privateLookupIn(null, null);",
            "java.nio.file.Path.of(\"solutions\");",
            "new java.io.PrintWriter(\"results.json\");",
            "new java.io.FileInputStream(\"solutions\") {};",
            "new java.net.Socket();",
            "new workbook.kit.storage.DirectoryStorage(null);",
            "new workbook.kit.process.ChildProcess(null, null, null);",
            "java.util.function.Supplier<?> make = ProcessBuilder::new;",
            "Syst\\u0065m.setProperty(\"workbook.seed\", \"1\");",
            "java.net.URI.create(\"file:solutions\").toURL().openStream();",
            "new java.util.logging.FileHandler();",
            "java.lang.management.ManagementFactory.getThreadMXBean().setThreadCpuTimeEnabled(false);",
            "workbook.kit.storage.TempDirectory.create();",
            "workbook.kit.storage.Directories.deleteTree(null);",
            "workbook.kit.Todo.setListener(null);",
            "workbook.testkit.RunningTest.resetTimeouts();",
            "org.mockito.Mockito.framework();",
            "java.lang.foreign.Linker.nativeLinker();",
        };
        writeDoubler("try {\n" + String.join("\n", forbiddenStatements) + "\n} catch (Exception e) {} return 2 * n;");

        var errors = runCommand("check 1.2 --json").parseJson().path(0).path("compileErrors");

        assertThat(errors).allMatch(error -> error.path("message").asString().contains("forbidden"));
        assertThat(errors.valueStream().map(error -> error.path("source").asString()))
                .containsOnly(forbiddenStatements);
    }

    @Test
    void reportsProvidedRuntimeClassesAsCompileErrors() {
        List<String> types = List.of(
                "workbook.rdd.internal.DiskApplicationFiles",
                "workbook.rdd.spi.ApplicationEnvironment",
                "workbook.cluster.internal.code.TokenCodeAccess",
                "workbook.calls.internal.job.JobPlan",
                "workbook.cluster.demo.ClusterDemo");
        for (String type : types) {
            int dotIndex = type.lastIndexOf('.');
            writeFile(
                    "01-sums/src/provided/java/" + type.replace('.', '/') + ".java",
                    "package %s; public class %s {}"
                            .formatted(type.substring(0, dotIndex), type.substring(dotIndex + 1)));
        }
        List<String> statements =
                types.stream().map(type -> "new " + type + "();").toList();
        writeDoubler("\n" + String.join("\n", statements) + "\nreturn 2 * n;");

        var errors = runCommand("check 1.2 --json").parseJson().path(0).path("compileErrors");

        assertThat(errors).allMatch(error -> error.path("message").asString().contains("forbidden"));
        assertThat(errors.valueStream().map(error -> error.path("source").asString()))
                .hasSameElementsAs(statements);
    }

    @Test
    void acceptsAllowedApis() {
        writeDoubler("""
                var handle = java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class);
                int[] cell = {n};
                handle.getAndAdd(cell, 0, n);
                new java.io.PrintWriter(new java.io.StringWriter()).println(getClass().getSimpleName() + int.class);
                new Thread(() -> {}) {}.setDaemon(System.nanoTime() > cell.length);
                java.net.URI.create("workbook://system@host:1/user").getHost();
                java.util.logging.Logger.getLogger("mine").log(java.util.logging.Level.FINE, "here");
                java.lang.reflect.Array.newInstance(int.class, 1);
                java.nio.channels.Channels.newChannel(new java.io.ByteArrayOutputStream()).isOpen();
                java.lang.management.ManagementFactory.getThreadMXBean().findDeadlockedThreads();
                return java.util.stream.IntStream.of(cell).sum();""");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void acceptsSolutionWithVirtualThreads() {
        writeDoubler("""
                try (var executor = java.util.concurrent.Executors.newVirtualThreadPerTaskExecutor()) {
                    Thread.ofVirtual().start(() -> {}).join();
                    Thread.startVirtualThread(() -> {}).join();
                    var doubled = java.util.stream.Stream.of(n)
                            .gather(java.util.stream.Gatherers.mapConcurrent(2, each -> 2 * each));
                    return executor.submit(doubled::toList).get().getFirst();
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }""");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void acceptsJava25LanguageFeatures() {
        writeDoubler("""
                record Pair(int left, int right) {}
                class Early extends Thread {
                    Early(int number) {
                        String name = "early-" + number;
                        super(name);
                    }
                }
                IO.println(new Early(n).getName() + Thread.ofPlatform().unstarted(() -> {}).isVirtual());
                return switch ((Object) List.of(new Pair(n, n)).getLast()) {
                    case Pair(int left, _) when left == 0 -> 0;
                    case Pair(var left, var right) -> left + right;
                    default -> throw new MatchException("not a pair", null);
                };""");
        replaceInFile(DOUBLER, "package workbook.sums;", "package workbook.sums; import module java.base;");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void packWarnsAboutForbiddenApi() {
        Path zip = root.resolve("ann.zip");
        assertThat(runCommand("pack --student ann --output", zip).stdout()).doesNotContain("Grading will not");
        writeDoubler("return System.getenv(\"DEBUG\") == null ? 2 * n : 0;");
        runCommand("pack --student ann --output", zip)
                .assertOutput(
                        0, "Grading will not compile this: " + DOUBLER + ":9: java.lang.System.getenv is forbidden");
    }

    @Test
    void reportsOverlongClassNameAsCompileError() {
        String solution = readFile("solutions/" + DOUBLER);
        int maxNameLength = 249 - "workbook.sums.".length();
        writeFile(DOUBLER, solution + "class " + "A".repeat(maxNameLength) + " {}");
        runCommand("check 1.2").assertOutput(0, "1 passed");
        writeFile(DOUBLER, solution + "class " + "A".repeat(maxNameLength + 1) + " {}");
        runCommand("check 1.2").assertOutput(1, "longer than 249 bytes");
    }

    @Test
    void rejectsClassThatShadowsAnotherClass() {
        String solution = readFile("solutions/" + DOUBLER);
        writeFile(DOUBLER, solution + "class Wiring {}");
        runCommand("check 1.2").assertOutput(1, "already named Wiring");
        writeFile(DOUBLER, solution + "class DoublerTest {}");
        runCommand("check 1.2").assertOutput(1, "already named DoublerTest");
        writeFile(DOUBLER, solution + "class Integer {}");
        runCommand("check 1.2").assertOutput(1, "hides java.lang.Integer");
        writeFile(
                "01-sums/src/main/java/workbook/testkit/Seeds.java", "package workbook.testkit; public class Seeds {}");
        writeFile(DOUBLER, solution + "class UsesSeeds { workbook.testkit.Seeds seeds; }");
        runCommand("check 1.2").assertOutput(1, "workbook.testkit.Seeds is in a package of the tool");
    }

    @Test
    void recoversFromCompilerStackOverflow() {
        writeDoubler("return " + "(".repeat(50_000) + "n" + ")".repeat(50_000) + ";");
        runCommand("check 1.2").assertOutput(1, "the compiler aborted");
        writeDoubler("return n + n;");
        runCommand("check 1.2").assertOutput(0, "1 passed");
    }

    @Test
    void reportsFileThatCausesCompilerStackOverflow() {
        String helper = "01-sums/src/main/java/workbook/sums/Deep.java";
        writeDoubler("return Deep.twice(n);");
        // The first overflows the stack in the parser, and the second in type checking.
        for (String nestedExpression :
                List.of("(".repeat(50_000) + "n" + ")".repeat(50_000), "n" + " * n".repeat(50_000))) {
            writeFile(
                    helper,
                    "package workbook.sums; class Deep { static int twice(int n) { return " + nestedExpression
                            + "; } }");
            runCommand("check 1.2").assertOutput(1, helper + " the compiler aborted with StackOverflowError.");
        }
    }
}
