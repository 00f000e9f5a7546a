package workbook.cli.selfcheck;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine;
import workbook.cli.catalogue.Workbook;
import workbook.kit.InvalidInputException;

/** Validates a command line from the documentation against the CLI's parser. */
final class DocumentedCommandCheck {
    private static final Pattern TOKEN = Pattern.compile("\"([^\"]*)\"|(\\S+)");
    private static final Pattern COMMAND_END = Pattern.compile("\\s([#|<>&;\\\\]|2>|\\s\\s)");
    private static final Pattern PLACEHOLDER = Pattern.compile("[\\[$].*|.*\\.\\.\\..*|[A-Z:|]+(\\|all)?");

    private final Workbook workbook;
    private final Supplier<CommandLine> parserFactory;

    DocumentedCommandCheck(Workbook workbook, Supplier<CommandLine> parserFactory) {
        this.workbook = workbook;
        this.parserFactory = parserFactory;
    }

    /**
     * Returns the first error in {@code arguments}, the text after {@code ./workbook}.
     *
     * @param complete whether required options must be present; ignored if an argument is a placeholder such as ID
     */
    Optional<String> findProblem(String arguments, boolean complete) {
        List<String> tokens = TOKEN.matcher(COMMAND_END.split(arguments, 2)[0])
                .results()
                .map(token -> token.group(1) == null ? token.group(2) : token.group(1))
                .toList();
        if (tokens.isEmpty() || tokens.get(0).startsWith("-") || isPlaceholder(tokens.get(0))) {
            return Optional.empty();
        }
        CommandLine parser = parserFactory.get();
        CommandLine command = parser.getSubcommands().get(tokens.get(0));
        if (command == null) {
            return Optional.of("there is no command '" + tokens.get(0) + "'");
        }
        try {
            for (String token : tokens) {
                if (token.matches("\\[?--")) {
                    break; // The remaining tokens are a program's arguments.
                }
                String option = token.replaceAll("^\\[|[]=].*", "");
                if (option.startsWith("--") && command.getCommandSpec().findOption(option) == null) {
                    return Optional.of(tokens.get(0) + " has no option " + option);
                }
                if (Workbook.isExerciseId(token)) {
                    workbook.getExercise(token);
                }
            }
            if (tokens.size() > 1 && tokens.get(1).matches("\\d\\d")) {
                workbook.getModule(tokens.get(1));
            }
            if (complete && tokens.stream().noneMatch(DocumentedCommandCheck::isPlaceholder)) {
                parser.parseArgs(tokens.toArray(String[]::new));
                if (!command.isUsageHelpRequested() && command.getCommand() instanceof ValidatedCommand validated) {
                    validated.validateArguments();
                }
            }
            return Optional.empty();
        } catch (InvalidInputException | CommandLine.ParameterException rejection) {
            return Optional.ofNullable(rejection.getMessage());
        }
    }

    private static boolean isPlaceholder(String token) {
        return PLACEHOLDER.matcher(token).matches();
    }
}
