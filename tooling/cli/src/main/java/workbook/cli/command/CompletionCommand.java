package workbook.cli.command;

import java.util.List;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;

@Command(name = "completion", description = "Print a completion script for bash and zsh.")
final class CompletionCommand extends Subcommand {
    @Override
    public Integer call() {
        CommandLine commands = new WorkbookCommand(getEnvironment()).createCommandLine();
        for (CommandLine command : commands.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            for (PositionalParamSpec parameter : List.copyOf(spec.positionalParameters())) {
                if (parameter.paramLabel().matches("(ID|NN)\\b.*")) {
                    spec.remove(parameter);
                    spec.addPositional(parameter.toBuilder()
                            .index("0")
                            .completionCandidates(getCandidates(parameter.paramLabel()))
                            .build());
                }
            }
        }
        getConsole()
                .getWriter()
                .print(AutoComplete.bash("workbook", commands)
                        + "complete -F _complete_workbook -o default ./workbook\n");
        getConsole().getWriter().flush();
        return WorkbookCommand.SUCCESS;
    }

    /** Returns the completion candidates for a parameter {@code label} such as {@code ID|NN|all}. */
    private List<String> getCandidates(String label) {
        return Stream.of(label.split("\\|"))
                .flatMap(kind -> switch (kind) {
                    case "ID" ->
                        getWorkbook().getExercises(error -> {}).stream().map(ExerciseSpec::id);
                    case "NN" -> getWorkbook().getModules().stream().map(CourseModule::getNumber);
                    default -> Stream.of(kind);
                })
                .toList();
    }
}
