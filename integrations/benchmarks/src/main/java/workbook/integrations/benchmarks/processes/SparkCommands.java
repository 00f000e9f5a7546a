package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import workbook.integrations.benchmarks.harness.BenchmarkContext;

/** Starts Spark from its Maven jars, on loopback. This avoids the extra launcher JVM of Spark's scripts. */
final class SparkCommands {
    static final String HOST = "127.0.0.1";

    private SparkCommands() {}

    /** Returns a {@code java} command. {@code arguments} holds JVM options, the main class and its arguments. */
    static ProcessBuilder createJavaCommand(BenchmarkContext context, List<String> arguments) throws IOException {
        List<String> javaArguments = new ArrayList<>();
        Stream.of("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch")
                .forEach(name -> javaArguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        javaArguments.add("-Dspark.master.rest.enabled=false");
        javaArguments.addAll(arguments);
        ProcessBuilder command = context.createJavaCommand(context.getIntegrationClassPath("spark"), javaArguments);
        command.environment().put("SPARK_LOCAL_IP", HOST);
        Path sparkHome = Files.createDirectories(context.getTempDirectory().resolve("spark-home"));
        command.environment().put("SPARK_HOME", sparkHome.toString());
        return command;
    }
}
