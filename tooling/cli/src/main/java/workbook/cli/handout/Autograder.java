package workbook.cli.handout;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.check.TestFiles;
import workbook.cli.files.InMemoryFileTree;
import workbook.cli.files.Template;
import workbook.kit.InvalidInputException;

/** Writes a Gradescope autograder: two scripts and the files that {@code grade} needs. */
public final class Autograder {
    private static final List<String> SCRIPTS = List.of("run_autograder", "setup.sh");

    private Autograder() {}

    public static void writeZip(Workbook workbook, List<ExerciseSpec> gradedExercises, long seed, Path target) {
        if (!InMemoryFileTree.isZipName(target)) {
            throw new InvalidInputException(
                    "Gradescope requires a zip, so the output name must end in .zip: " + target);
        }
        InMemoryFileTree.requireReplaceable(target, SCRIPTS.get(0), "an autograder");
        InMemoryFileTree tree = new InMemoryFileTree(workbook.getRoot());
        CliDistribution.addFilesTo(tree, workbook);
        for (CourseModule module : workbook.getModulesWithDependencies(gradedExercises)) {
            module.getGradingPaths().forEach(tree::addFromDisk);
            TestFiles.findUserTests(workbook, module).forEach(tree::removeFile);
        }
        String ids = gradedExercises.stream().map(ExerciseSpec::id).collect(Collectors.joining(","));
        Map<String, String> values = Map.of("only", ids, "seed", Long.toString(seed));
        SCRIPTS.forEach(name -> tree.addFile(
                workbook.getRoot().resolve(name), Template.renderResource(Autograder.class, name, values)));
        tree.writeTo(target, _ -> {});
    }
}
