package workbook.cli.handout;

import java.util.List;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.kit.InvalidInputException;

/**
 * The contents of a hand-out, as selected by the options of {@code handout}.
 *
 * @param modules the included modules, in course order
 * @param solved the modules whose exercises are pre-solved
 * @param released the modules whose reference solution is included, for {@code skip} and {@code solution}
 * @param coreOnly whether the starred exercises are pre-solved
 * @param hintCount the number of hints to include per step
 */
public record HandoutSelection(
        List<CourseModule> modules,
        List<CourseModule> solved,
        List<CourseModule> released,
        boolean coreOnly,
        int hintCount) {

    boolean isPresolved(ExerciseSpec exercise) {
        return solved.contains(exercise.module()) || (coreOnly && !exercise.core());
    }

    boolean isWithheld(ExerciseSpec exercise) {
        return !isPresolved(exercise) && !released.contains(exercise.module());
    }

    /** Returns the exercises that students must solve. */
    public List<ExerciseSpec> getAssignedExercises(Workbook workbook) {
        return modules.stream()
                .flatMap(module -> workbook.getExercises(module).stream())
                .filter(exercise -> !isPresolved(exercise))
                .toList();
    }

    /** Returns the starred prerequisites of core exercises that are neither pre-solved nor released. */
    public List<ExerciseSpec> findRequiredStarredExercises(Workbook workbook) {
        return getAssignedExercises(workbook).stream()
                .filter(ExerciseSpec::core)
                .flatMap(exercise -> workbook.getWithPrerequisites(exercise).stream())
                .filter(prerequisite -> !prerequisite.core() && isWithheld(prerequisite))
                .distinct()
                .toList();
    }

    /** Throws {@link InvalidInputException} unless {@code modules} includes the dependencies of each module. */
    public void requireModuleDependencies(Workbook workbook) {
        for (CourseModule module : modules) {
            List<String> missing = workbook.getModulesWithDependencies(module).stream()
                    .filter(dependency -> !modules.contains(dependency))
                    .map(CourseModule::getNumber)
                    .toList();
            if (!missing.isEmpty()) {
                String numbers = String.join(",", missing);
                throw new InvalidInputException("module " + module.getNumber() + " depends on " + numbers
                        + ". Add that to --modules, or include it pre-solved with --solved " + numbers);
            }
        }
    }
}
