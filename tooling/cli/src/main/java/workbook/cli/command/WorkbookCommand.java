package workbook.cli.command;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import workbook.cli.catalogue.Workbook;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.files.ShutdownGuard;
import workbook.cli.launch.CdsArchive;
import workbook.cli.selfcheck.ValidatedCommand;
import workbook.cli.student.HandoutInstaller;
import workbook.cli.testjvm.TestJvmPool;
import workbook.kit.ErrorLine;
import workbook.kit.net.Address;

/** The root command: parses the arguments, runs the subcommand, and maps failures to an error line and an exit code. */
@Command(name = "workbook", description = "With no command, opens your next exercise, and checks it on every save.")
public final class WorkbookCommand implements Callable<Integer> {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int USAGE_ERROR = 2;

    private static final List<Class<?>> SUBCOMMANDS = List.of(
            WatchCommand.class,
            ListCommand.class,
            CheckCommand.class,
            HintCommand.class,
            SolutionCommand.class,
            ExerciseFileCommand.SkipCommand.class,
            ExerciseFileCommand.ResetCommand.class,
            ExerciseFileCommand.RestoreCommand.class,
            UpgradeCommand.class,
            PackCommand.class,
            DemoCommand.class,
            RunCommand.class,
            ClusterCommand.MasterCommand.class,
            ClusterCommand.WorkerCommand.class,
            ClusterCommand.SubmitCommand.class,
            DemoSubprocessCommand.class,
            InitCommand.class,
            HandoutCommand.class,
            GradeCommand.class,
            SelfcheckCommand.class,
            BenchCommand.class,
            LatencyBenchmarkCommand.class,
            CompletionCommand.class,
            CommandLine.HelpCommand.class);

    private final ProcessEnvironment environment;
    private @Nullable Workbook workbook;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    WorkbookCommand(ProcessEnvironment environment) {
        this.environment = environment;
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(TestJvmPool::closeAll));
        Runtime.getRuntime().addShutdownHook(new Thread(ShutdownGuard::awaitOperations));
        System.exit(new WorkbookCommand(ProcessEnvironment.ofCurrentProcess()).run(args));
    }

    @Override
    public Integer call() {
        return environment.interactive() ? run("watch") : run("watch", "--once");
    }

    /**
     * Runs {@code args}. Registers only the named subcommand, because registering all takes a fifth of the startup
     * time.
     */
    int run(String... args) {
        List<Class<?>> matching = SUBCOMMANDS.stream()
                .filter(type -> args.length > 0
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .filter(type -> type != CommandLine.HelpCommand.class)
                .limit(1)
                .toList();
        return createCommandLine(matching.isEmpty() ? SUBCOMMANDS : matching).execute(args);
    }

    CommandLine createCommandLine() {
        return createCommandLine(SUBCOMMANDS);
    }

    private CommandLine createCommandLine(List<Class<?>> subcommands) {
        CommandLine rootCommand = new CommandLine(this);
        subcommands.forEach(rootCommand::addSubcommand);
        return rootCommand
                .registerConverter(Duration.class, OptionConverters::parseDuration)
                .registerConverter(Address.class, OptionConverters::parseAddress)
                .registerConverter(Charset.class, OptionConverters::parseCharset)
                .registerConverter(Path.class, OptionConverters::parsePath)
                .setExecutionStrategy(WorkbookCommand::executeParsed)
                .setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setOut(environment.out().getWriter())
                .setErr(environment.err().getWriter())
                .setParameterExceptionHandler((parseError, args) -> printError(CommandError.fromParseError(parseError)))
                .setExecutionExceptionHandler((failure, command, parsed) -> handleException(failure));
    }

    ProcessEnvironment getEnvironment() {
        return environment;
    }

    Workbook getWorkbook() {
        if (workbook == null) {
            workbook = new Workbook(environment.root());
            new HandoutInstaller(workbook, environment.err()::printWrapped).installHandout();
            CdsArchive.updateIfStale(workbook.getRoot(), CdsTrainingRun.class);
        }
        return workbook;
    }

    /** Rejects empty values, which usually come from an unset shell variable and must not act as defaults. */
    private static int executeParsed(ParseResult parsed) {
        for (ParseResult part = parsed; part != null; part = part.subcommand()) {
            for (ArgSpec argument : part.matchedArgs()) {
                // A program may take any argument, such as a delimiter.
                if (argument.arity().max() > 0
                        && !argument.paramLabel().equals(JobOptions.ARGUMENT_LABEL)
                        && argument.originalStringValues().stream().anyMatch(WorkbookCommand::isEmptyValue)) {
                    String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
                    throw new ParameterException(
                            part.commandSpec().commandLine(), "the value of " + name + " cannot be empty");
                }
            }
            if (!part.isUsageHelpRequested() && part.commandSpec().userObject() instanceof ValidatedCommand command) {
                command.validateArguments();
            }
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    static boolean isEmptyValue(String value) {
        return value.matches("[\\s,]*");
    }

    private int handleException(Exception failure) throws Exception {
        if (failure instanceof CompletionException && failure.getCause() instanceof Exception cause) {
            return handleException(cause);
        }
        if (failure instanceof CancellationException) {
            // A signal is terminating the process, so no message is needed.
            return FAILURE;
        }
        CommandError error = CommandError.fromFailure(failure).orElseThrow(() -> failure);
        return printError(workbook == null ? error : error.withReadOnlyAdvice(workbook.resolveStatePath("")));
    }

    private int printError(CommandError error) {
        environment.err().printVerbatim(ConsolePrinter.Style.PLAIN, ErrorLine.PREFIX + error.message());
        return error.exitCode();
    }
}
