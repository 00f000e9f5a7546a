package workbook.cli.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import workbook.testkit.WorkbookRoot;

/** Verifies the order and wording of the TODO comments in the course's starters. */
class TodoOrderTest {
    private static final Pattern TODO_STEP_PATTERN = Pattern.compile(" {8}// TODO \\S+, step (\\d+):");

    private final Path root = WorkbookRoot.findDirectory();
    private final List<SourceFile> starters = SourceFile.readAll(root, root.resolve("solutions")).stream()
            .filter(file -> file.path().matches("solutions/[^/]+/src/main/.*"))
            .map(file -> AnnotatedSolution.parse(file).renderSolvedUpTo(0, "0.0"))
            .toList();

    @Test
    void requiresFirstTodoOfMethodToHaveLowestStep() {
        assertThat(starters).isNotEmpty();
        for (SourceFile starter : starters) {
            for (String method : starter.text().split("\n {4}}\n", -1)) {
                List<Integer> steps = TODO_STEP_PATTERN
                        .matcher(method)
                        .results()
                        .map(todo -> Integer.valueOf(todo.group(1)))
                        .toList();
                assertThat(steps)
                        .as("TODO steps of one method in %s (move the later step to a separate method)", starter.path())
                        .allMatch(step -> step >= steps.get(0));
            }
        }
    }

    @Test
    void requiresTodoToStartWithCapitalLetter() {
        assertThat(starters.stream().flatMap(starter -> starter.text().lines()))
                .filteredOn(line -> line.contains("// TODO"))
                .isNotEmpty()
                .allMatch(line -> line.matches(" *// TODO \\S+, step \\d+: [A-Z].*"));
    }
}
