package workbook.cli.command;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import workbook.cli.launch.Program;
import workbook.kit.spi.JobRequest;

/** The options that {@code run} and {@code submit} share. They apply only to the built-in jobs. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class JobOptions {
    static final String JOB_LABEL = "JOB|FILE.java";
    static final String JOB_DESCRIPTION =
            "word-count, top-words (on machines or a cluster), or a source file with a main method.";
    static final String ARGUMENT_LABEL = "INPUT|ARG";
    static final String ARGUMENT_DESCRIPTION = "A job's input files, or, after --, a program's arguments.";

    @Spec
    private CommandSpec mixin;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--output", paramLabel = "DIR", description = "A job's output directory, which must not exist.")
    private @Nullable Path output;

    @Option(
            names = "--reducers",
            paramLabel = "N",
            defaultValue = "2",
            converter = OptionConverters.ReducersConverter.class,
            description = "The number of output partitions (${DEFAULT-VALUE}).")
    private int reducers;

    @Option(
            names = "--split-size",
            paramLabel = "SIZE",
            defaultValue = "16M",
            converter = OptionConverters.SizeConverter.class,
            description = "The input size per map task (${DEFAULT-VALUE}).")
    private long splitBytes;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            defaultValue = "UTF-8",
            description = "The input's encoding (${DEFAULT-VALUE}).")
    private Charset encoding;

    /** Requires input and output for a built-in {@code job}, and rejects these options for a source file. */
    void validateArguments(String job, List<String> arguments) {
        if (Program.isSourceFileName(job)) {
            for (OptionSpec option : mixin.options()) {
                if (command.commandLine().getParseResult().hasMatchedOption(option.longestName())) {
                    throw createUsageError(option.longestName() + " is for the built-in jobs. Put the arguments of "
                            + job + " after --");
                }
            }
        } else if (arguments.isEmpty()) {
            throw createUsageError("Missing required parameter: 'INPUT'. A program's name must end in .java");
        } else if (output == null) {
            throw createUsageError("Missing required option: '--output=DIR'");
        } else {
            arguments.forEach(this::parseInput);
        }
    }

    JobRequest createRequest(String job, List<String> inputs) {
        List<Path> paths = inputs.stream().map(this::parseInput).toList();
        return new JobRequest(job, paths, Objects.requireNonNull(output), reducers, splitBytes, encoding);
    }

    ParameterException createUsageError(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    private Path parseInput(String input) {
        if (WorkbookCommand.isEmptyValue(input)) {
            throw createUsageError("the value of INPUT cannot be empty");
        }
        try {
            return OptionConverters.parsePath(input);
        } catch (TypeConversionException e) {
            throw createUsageError("invalid value for INPUT: " + e.getMessage());
        }
    }
}
