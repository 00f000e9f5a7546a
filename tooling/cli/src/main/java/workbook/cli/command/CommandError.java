package workbook.cli.command;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.storage.FileErrors;

/** The exit code and the one-line error message of a failed command. */
record CommandError(int exitCode, String message) {
    static CommandError fromParseError(ParameterException parseError) {
        CommandLine command = parseError.getCommandLine();
        String help = ". See ./" + command.getCommandSpec().qualifiedName() + " --help";
        // picocli reports a missing argument first, but the cause is often a misspelled one.
        List<String> unmatchedArguments = command.getUnmatchedArguments();
        if (unmatchedArguments.isEmpty()) {
            String sentence = String.valueOf(parseError.getMessage())
                    .replaceFirst("positional parameter at index \\S+ \\((.*?)\\)", "$1")
                    .replaceFirst("\\.$", "");
            return new CommandError(
                    WorkbookCommand.USAGE_ERROR,
                    sentence.substring(0, 1).toLowerCase(Locale.ROOT) + sentence.substring(1) + help);
        }
        String argument = unmatchedArguments.get(0);
        UnmatchedArgumentException unmatched = new UnmatchedArgumentException(command, List.of(argument));
        boolean isCommand = command.getParent() == null && !unmatched.isUnknownOption();
        String problem = (isCommand ? "there is no command '" : "unexpected argument '") + argument + "'";
        List<String> suggestions =
                Workbook.isExerciseId(argument) ? List.of("watch " + argument) : unmatched.getSuggestions();
        boolean hasSuggestion = !suggestions.isEmpty() && (isCommand || unmatched.isUnknownOption());
        return new CommandError(
                WorkbookCommand.USAGE_ERROR,
                problem + (hasSuggestion ? ". Did you mean " + suggestions.get(0) + "?" : help));
    }

    /** Returns the error for {@code failure}, or empty if it is a bug in the tool and needs a stack trace. */
    static Optional<CommandError> fromFailure(Throwable failure) {
        Throwable cause = failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
        return switch (cause) {
            case InvalidInputException e ->
                Optional.of(new CommandError(WorkbookCommand.USAGE_ERROR, String.valueOf(e.getMessage())));
            case RunFailedException e ->
                Optional.of(new CommandError(WorkbookCommand.FAILURE, String.valueOf(e.getMessage())));
            case IOException e -> Optional.of(new CommandError(WorkbookCommand.FAILURE, FileErrors.formatFailure(e)));
            case null, default -> Optional.empty();
        };
    }

    /** Appends advice to the message if it names {@code stateDirectory} and that directory is not writable. */
    CommandError withReadOnlyAdvice(Path stateDirectory) {
        return message.contains(stateDirectory.toString())
                        && !FileOperations.isWritableDirectory(FileOperations.findNearestExisting(stateDirectory))
                ? new CommandError(exitCode, message + ". Work in a copy of the workbook that you can write to")
                : this;
    }
}
