package workbook.integrations.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import workbook.integrations.benchmarks.harness.BenchmarkContext;
import workbook.integrations.benchmarks.harness.BenchmarkRun;
import workbook.kit.RunFailedException;
import workbook.kit.storage.Directories;

/** Runs an example on the workbook or on Spark, after it is compiled. The score is the elapsed time in seconds. */
record ExampleProgramRun(ExampleProgram program, boolean onSpark, long inputBytes) implements BenchmarkRun {
    private static final String OUTPUT_NAME = "output";

    @Override
    public Map<String, Double> measureOnce(BenchmarkContext context) throws IOException, InterruptedException {
        Path directory = context.getTempDirectory().resolve(program.getBenchmarkName() + "-" + inputBytes);
        Path expectedFile = directory.resolve("expected.txt");
        if (Files.notExists(expectedFile)) {
            Files.write(expectedFile, program.generateInput(Files.createDirectories(directory), inputBytes));
        }
        Directories.deleteTree(directory.resolve(OUTPUT_NAME));
        Path log = directory.resolve("log");
        ProcessBuilder command = compileProgram(context, log).directory(directory.toFile());
        command.command().addAll(program.getInputArguments());
        command.command().add(OUTPUT_NAME);

        double seconds = context.measureSeconds(command, log);

        if (!program.matchesOutput(Files.readAllLines(expectedFile), readPartFiles(directory.resolve(OUTPUT_NAME)))) {
            throw new RunFailedException("the output of " + program.getFileName() + " is incorrect");
        }
        return Map.of(SCORE, seconds);
    }

    /** Fills the class cache, and returns the command that runs the program, without the program's arguments. */
    private ProcessBuilder compileProgram(BenchmarkContext context, Path log) throws IOException, InterruptedException {
        String source = context.getRoot()
                .resolve("05-master-worker/examples")
                .resolve(program.getFileName())
                .toString();
        if (!onSpark) {
            // Without arguments, the program fails as soon as it is compiled.
            context.runToCompletion(context.createWorkbookCommand(List.of("run", source)), log);
            return context.createWorkbookCommand(List.of("run", source, "--"));
        }
        context.measureSeconds(
                context.createLauncherCommand(List.of("run", source, "--on", "spark", "--print-spark-command")), log);
        String logText = Files.readString(log);
        // Progress lines may precede the JSON array.
        String json = logText.substring(logText.indexOf("[ \""));
        List<String> command = new ArrayList<>(List.of(JsonMapper.shared().readValue(json, String[].class)));
        command.add(1, "-Djava.io.tmpdir=" + context.getTempDirectory());
        ProcessBuilder spark = new ProcessBuilder(command);
        spark.environment().put("SPARK_LOCAL_IP", SparkCommands.HOST);
        return spark;
    }

    private static List<String> readPartFiles(Path output) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.list(output)) {
            for (Path file : files.sorted().toList()) {
                if (String.valueOf(file.getFileName()).startsWith("part-")) {
                    lines.addAll(Files.readAllLines(file));
                }
            }
        }
        return lines;
    }
}
