package workbook.cli.catalogue;

import java.util.List;
import java.util.Optional;

/**
 * One entry of a module's exercises.toml.
 *
 * @param files the files that it owns, relative to the workbook's root
 * @param testFile the file of its test class, relative to the workbook's root, if the catalogue names it
 * @param prerequisites the ids of the earlier exercises whose code its tests run
 */
public record ExerciseSpec(
        CourseModule module,
        String id,
        String title,
        List<String> files,
        Optional<String> testFile,
        List<String> prerequisites,
        boolean core,
        int points,
        int minutes,
        boolean debugging,
        String debrief,
        List<Step> steps) {

    /** One step of an exercise. {@code number} is 1-based. */
    public record Step(int number, String title, List<String> hints) {}

    public Step getStep(int number) {
        return steps.get(number - 1);
    }

    /** Returns the id and title, with an asterisk if the exercise is not core. */
    public String formatLabel() {
        return id + (core ? " " : "* ") + title;
    }
}
