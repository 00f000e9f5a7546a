package workbook.cli.handout;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.files.Template;

/** Generates IntelliJ run configurations. The Maven type needs no module name and no compiled code. */
final class RunConfigurations {
    private RunConfigurations() {}

    static void addConfigurationsTo(InMemoryFileTree tree, Path root, List<ExerciseSpec> exercises) {
        addConfiguration(tree, root, "Set up", Map.of("goal", "initialize"));
        exercises.stream()
                .flatMap(exercise -> Stream.of(exercise.module().getNumber(), exercise.id()))
                .distinct()
                .forEach(tag -> addConfiguration(tree, root, "Check " + tag, Map.of("goal", "test", "tag", tag)));
    }

    private static void addConfiguration(InMemoryFileTree tree, Path root, String name, Map<String, String> maven) {
        tree.addFile(
                root.resolve(".run").resolve(name + ".run.xml"),
                Template.renderResource(
                        RunConfigurations.class, "maven.run.xml", Map.of("name", name, "maven", maven)));
    }
}
