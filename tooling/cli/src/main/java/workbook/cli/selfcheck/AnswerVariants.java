package workbook.cli.selfcheck;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.files.FileOperations;
import workbook.cli.files.Toml;
import workbook.kit.InvalidInputException;

/**
 * The wrong and right answer variants in an exercise's {@code answers/ID.toml}.
 *
 * @param singleDesign whether the file states why there is no alternative right answer
 */
record AnswerVariants(List<Answer> wrong, List<Answer> right, boolean singleDesign, List<EquivalentMutant> equivalent) {
    /**
     * The reference solution with some regions replaced.
     *
     * @param expectedMessage for a wrong answer, text that the report of its first failure must contain
     */
    record Answer(
            String name,
            @JsonProperty("says") String expectedMessage,
            List<String> imports,
            Map<String, String> regions) {}

    /** A mutant that no test can kill, because it satisfies the exercise's contract. */
    record EquivalentMutant(String id, String reason) {}

    private record RightAnswerTable(String name, List<String> imports, Map<String, String> regions) {}

    private record RootTable(
            @JsonProperty("one-design") Optional<String> singleDesignReason,
            List<Answer> wrong,
            List<RightAnswerTable> right,
            List<EquivalentMutant> equivalent) {}

    static Path getDirectory(CourseModule module) {
        return module.getSolutionDirectory().resolve("answers");
    }

    static AnswerVariants load(ExerciseSpec exercise) {
        Path root = exercise.module().root();
        Path file = getDirectory(exercise.module()).resolve(exercise.id() + ".toml");
        RootTable table = Toml.readFile(root, file, RootTable.class);
        if (table.wrong().stream()
                        .anyMatch(answer -> answer.name().isBlank()
                                || answer.expectedMessage().isBlank())
                || table.right().stream().anyMatch(answer -> answer.name().isBlank())) {
            throw new InvalidInputException(
                    FileOperations.toRelativePath(root, file) + ": 'name' and 'says' must not be blank");
        }
        if (table.equivalent().stream().anyMatch(mutant -> mutant.reason().isBlank())) {
            throw new InvalidInputException(FileOperations.toRelativePath(root, file) + ": 'reason' must not be blank");
        }
        return new AnswerVariants(
                table.wrong(),
                table.right().stream()
                        .map(answer -> new Answer(answer.name(), "", answer.imports(), answer.regions()))
                        .toList(),
                !table.singleDesignReason().orElse("").isBlank(),
                table.equivalent());
    }
}
