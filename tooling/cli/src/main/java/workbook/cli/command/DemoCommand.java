package workbook.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.FileOperations;
import workbook.cli.launch.ModuleServices;
import workbook.cli.source.DemoRecording;
import workbook.cli.source.HandoutModule;
import workbook.dashboard.DashboardTab;
import workbook.dashboard.RecordedVisualization;
import workbook.kit.InvalidInputException;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;

@Command(name = "demo", description = "Run the demo of one module, or of all modules.")
final class DemoCommand extends ModuleCommand {
    @Parameters(arity = "0..1", paramLabel = "NN", description = "A module, such as 02.")
    private @Nullable String moduleNumber;

    @Option(names = "--input", paramLabel = "FILE", description = "UTF-8 text to count (the lessons and docs).")
    private @Nullable Path input;

    @Option(names = "--web", description = "Serve the demo as an interactive web page.")
    private boolean web;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = OptionConverters.PortConverter.class,
            description =
                    "With --web: the page's port (" + WebDemo.DEFAULT_PORT + " if it is free); 0 is any free port.")
    private @Nullable Integer port;

    @Option(names = "--play", paramLabel = "FILE", description = "With --web: show a trace file instead.")
    private @Nullable Path playFile;

    @Option(
            names = "--record",
            paramLabel = "FILE",
            description = "Record the module's initial visualization to a new trace file.")
    private @Nullable Path recordFile;

    @Option(names = "--zookeeper", description = "With 05: kill the leader and show the failover to a standby.")
    private boolean zookeeper;

    @Option(names = "--join", description = "With 05: run an RDD program with a join, and kill a worker.")
    private boolean join;

    @Override
    List<String> getRequiredIntegrations() {
        return zookeeper ? List.of("zookeeper") : List.of();
    }

    @Override
    public Integer call() {
        List<CourseModule> modules = moduleNumber == null
                ? getWorkbook().getModules()
                : List.of(getWorkbook().getModule(moduleNumber));
        if (input != null && !(Files.isRegularFile(input) && Files.isReadable(input))) {
            throw new InvalidInputException(
                    "the input " + input + (Files.exists(input) ? " is not a readable file" : " does not exist"));
        }
        if (!web && (port != null || playFile != null)) {
            throw new InvalidInputException("--port and --play need --web");
        }
        if (playFile != null && input != null) {
            throw new InvalidInputException("--play replays a recorded trace, so it takes no --input");
        }
        if (zookeeper && join) {
            throw new InvalidInputException("--zookeeper and --join are different demos, so pass only one");
        }
        Optional<String> optionName = zookeeper || join ? Optional.of(join ? "join" : "zookeeper") : Optional.empty();
        if (optionName.isPresent()
                && (web
                        || recordFile != null
                        || modules.size() > 1
                        || !modules.get(0).getNumber().equals("05"))) {
            throw new InvalidInputException(
                    "--" + optionName.get() + " needs module 05, and neither --web nor --record");
        }
        if (recordFile != null) {
            return recordTrace(modules.get(0), recordFile);
        }
        if (web) {
            return serveDashboard(modules.get(0));
        }
        for (CourseModule module : modules) {
            DemoRecording transcript = new HandoutModule(module).getTranscript();
            if (optionName.isEmpty() && shouldUseRecording(transcript, module)) {
                printTranscript(module, transcript);
                continue;
            }
            Predicate<Demo> filter = demo -> demo.getModuleId().equals(module.getNumber())
                    && demo.getOptionName().equals(optionName);
            runService(Demo.class, module, filter, (demo, context) -> {
                getConsole().printBlankLine();
                getConsole()
                        .printWrapped(ConsolePrinter.Style.BOLD, "== " + demo.getModuleId() + " " + demo.getTitle());
                demo.run(resolveInputFile(context), context);
            });
        }
        return WorkbookCommand.SUCCESS;
    }

    private int serveDashboard(CourseModule initialModule) {
        ModuleServices services = createServices();
        return runSupervised(services, getClass().getClassLoader(), context -> {
            Optional<Integer> requestedPort = Optional.ofNullable(port);
            if (playFile != null) {
                RecordedVisualization recording = RecordedVisualization.readTraceFile(playFile);
                DashboardTab tab = new DashboardTab(
                        "trace", FileOperations.getFileName(playFile), RecordedVisualization.SOURCE, () -> recording);
                WebDemo.serveDashboard(List.of(tab), tab.id(), requestedPort, context.out());
            } else {
                List<DashboardTab> tabs = getWorkbook().getModules().stream()
                        .map(module -> shouldUseRecording(new HandoutModule(module).getTraceRecording(), module)
                                ? WebDemo.createRecordedTab(module)
                                : WebDemo.createTab(module, services, () -> resolveInputFile(context), context))
                        .toList();
                if (tabs.stream().anyMatch(tab -> tab.source().equals(RecordedVisualization.SOURCE))) {
                    getConsole()
                            .printWrapped(
                                    ConsolePrinter.Style.WARNING,
                                    "Modules that your code cannot run yet show a recording.");
                } else {
                    printCodeSource(services.usesStudentCode());
                }
                WebDemo.serveDashboard(tabs, initialModule.getNumber(), requestedPort, context.out());
            }
        });
    }

    private int recordTrace(CourseModule module, Path file) {
        if (web || moduleNumber == null) {
            throw new InvalidInputException("--record needs a module, such as 05, and no --web");
        }
        if (Files.exists(file)) {
            throw new InvalidInputException(file + " already exists");
        }
        FileOperations.requireCreatable(file);
        ModuleServices services = createServices();
        printCodeSource(services.usesStudentCode());
        return runSupervised(services, getClass().getClassLoader(), context -> {
            RecordedVisualization.recordTraceFile(
                    WebDemo.createVisualization(module, services, resolveInputFile(context), context), file);
            getConsole().printWrapped(ConsolePrinter.Style.PLAIN, "Play it with: ./workbook demo --web --play " + file);
        });
    }

    /** Returns whether to play the hand-out's recording, which is used until every exercise that it ran passes. */
    private boolean shouldUseRecording(DemoRecording demoRecording, CourseModule module) {
        if (!demoRecording.exists()
                || !createServices().usesStudentCode()
                || isStudentCodeRequested()
                || input != null) {
            return false;
        }
        // Last exercise first: it is the most likely to be an unmodified starter, which needs no test run.
        boolean allSolved = demoRecording.readExerciseIds().reversed().stream()
                .allMatch(id -> createStudentChecker()
                        .getProgress(getWorkbook().getExercise(id))
                        .isDone());
        return !(allSolved && createServices().isCompilable(module));
    }

    private void printTranscript(CourseModule module, DemoRecording transcript) {
        getConsole().printBlankLine();
        getConsole()
                .printWrapped(
                        ConsolePrinter.Style.BOLD,
                        "== " + module.getNumber() + " " + getWorkbook().getTitle(module));
        getConsole()
                .printWrapped(
                        ConsolePrinter.Style.WARNING,
                        "A recording of the reference solutions. Your own code runs here once it compiles and these pass: "
                                + String.join(", ", transcript.readExerciseIds()) + ". To run it now, add --mine.");
        getConsole().printBlankLine();
        FileOperations.readText(transcript.file())
                .lines()
                .forEach(line -> getConsole().printVerbatim(ConsolePrinter.Style.PLAIN, line));
    }

    private Path resolveInputFile(CommandContext context) {
        return input == null ? getWorkbook().writeSampleInput(context.tempDirectory()) : input;
    }
}
