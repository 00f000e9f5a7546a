package workbook.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import workbook.cli.build.ClassPathBuilder;
import workbook.cli.launch.Program;
import workbook.cli.launch.SparkProgram;
import workbook.cli.launch.SupervisedRun;
import workbook.cli.selfcheck.ValidatedCommand;
import workbook.kit.TerminalText;
import workbook.kit.spi.ApplicationRunner;
import workbook.kit.spi.JobRequest;
import workbook.kit.spi.JobRunner;

@Command(name = "run", description = "Run a job on one of the five designs, or a Java source file.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RunCommand extends ModuleCommand implements ValidatedCommand {
    /** The values of {@code --on}, in lower case as on the command line, each with its module number. */
    enum RunnerType {
        calls("01"),
        dispatcher("02"),
        machines("03"),
        actors("04"),
        cluster("05"),
        spark("05");

        private final String module;

        RunnerType(String module) {
            this.module = module;
        }
    }

    @Parameters(index = "0", paramLabel = JobOptions.JOB_LABEL, description = JobOptions.JOB_DESCRIPTION)
    private String job;

    @Parameters(index = "1..*", paramLabel = JobOptions.ARGUMENT_LABEL, description = JobOptions.ARGUMENT_DESCRIPTION)
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--on",
            paramLabel = "DESIGN",
            description = "For a job: calls, dispatcher, machines, actors or cluster."
                    + " For a source file: machines (the default), cluster or spark.")
    private @Nullable RunnerType runnerType;

    @Option(names = "--master", paramLabel = "URL", description = "The master for --on spark (local[*]).")
    private @Nullable String sparkMaster;

    /** Lets the benchmarks measure Spark without this command's own startup. */
    @Option(names = "--print-spark-command", hidden = true)
    private boolean printSparkCommand;

    @Mixin
    private JobOptions options;

    @Override
    public void validateArguments() {
        options.validateArguments(job, arguments);
        if (Program.isSourceFileName(job)) {
            if (runnerType == RunnerType.calls
                    || runnerType == RunnerType.dispatcher
                    || runnerType == RunnerType.actors) {
                throw options.createUsageError(
                        "a source file runs on machines, cluster or spark, not on " + runnerType);
            }
        } else if (runnerType == null) {
            throw options.createUsageError("Missing required option: '--on=DESIGN'");
        } else if (runnerType == RunnerType.spark) {
            throw options.createUsageError(
                    "a job runs on calls, dispatcher, machines, actors or cluster, not on spark");
        }
        if (sparkMaster != null && runnerType != RunnerType.spark) {
            throw options.createUsageError("--master needs --on spark. To use a workbook cluster, run submit");
        }
        if (runnerType == RunnerType.spark && isStudentCodeRequested()) {
            throw options.createUsageError("--on spark uses none of your exercises, so omit --mine");
        }
    }

    @Override
    public Integer call() {
        if (!Program.isSourceFileName(job)) {
            return runJob(Objects.requireNonNull(runnerType));
        }
        if (runnerType == RunnerType.spark) {
            return runOnSpark();
        }
        if (runnerType == RunnerType.cluster) {
            getWorkbook().requireModule(runnerType.module);
            return runProgram(job, arguments, ApplicationRunner::runOnCluster);
        }
        return runProgram(job, arguments, ApplicationRunner::runOnMachines);
    }

    private int runOnSpark() {
        SparkProgram program = compileProgram(
                job,
                source -> SparkProgram.compile(
                        source,
                        new ClassPathBuilder(getWorkbook()),
                        createIntegration("spark").buildClassPath(List.of())));
        String master = Objects.requireNonNullElse(sparkMaster, "local[*]");
        if (printSparkCommand) {
            printJson(program.createCommand(master, arguments));
            return WorkbookCommand.SUCCESS;
        }
        AtomicInteger exitCode = new AtomicInteger();
        new SupervisedRun(
                        getWorkbook().getRoot(),
                        false,
                        getConsole().getWriter(),
                        program.program().loader(),
                        context -> exitCode.set(program.run(master, arguments, context.tempDirectory())))
                .run();
        return exitCode.get();
    }

    private int runJob(RunnerType design) {
        return runService(
                JobRunner.class,
                getWorkbook().requireModule(design.module),
                runner -> runner.getName().equals(design.name()),
                (runner, context) -> {
                    JobRequest request = options.createRequest(job, arguments);
                    runner.run(request, context);
                    context.out()
                            .println("The output is in "
                                    + TerminalText.escapeLine(request.output().toString()));
                });
    }
}
