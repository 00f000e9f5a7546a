package workbook.cli.student;

import java.util.List;
import java.util.Optional;
import workbook.cli.catalogue.ExerciseSpec;

/** A student's progress in all exercises, in course order. */
public record CourseProgress(List<ExerciseProgress> entries) {
    private static final int BAR_WIDTH = 18;

    /**
     * Returns the first exercise that does not pass. An unmodified starred exercise before the last started one is
     * returned only when all others pass.
     */
    public Optional<ExerciseSpec> findNextExercise() {
        int lastStartedIndex = entries.size() - 1;
        while (lastStartedIndex >= 0 && entries.get(lastStartedIndex).status() == ExerciseProgress.Status.TODO) {
            lastStartedIndex--;
        }
        List<ExerciseProgress> earlierEntries = entries.subList(0, lastStartedIndex + 1);
        List<ExerciseProgress> unfinished =
                entries.stream().filter(each -> !each.isDone()).toList();
        return unfinished.stream()
                .filter(each -> each.exercise().core()
                        || each.status() != ExerciseProgress.Status.TODO
                        || !earlierEntries.contains(each))
                .findFirst()
                .or(() -> unfinished.stream().findFirst())
                .map(ExerciseProgress::exercise);
    }

    /** Returns the first exercise after {@code current} that does not pass, wrapping around at the end. */
    public Optional<ExerciseSpec> findNextExerciseAfter(ExerciseSpec current) {
        int index = entries.stream().map(ExerciseProgress::exercise).toList().indexOf(current);
        for (int offset = 1; offset < entries.size(); offset++) {
            ExerciseProgress entry = entries.get((index + offset) % entries.size());
            if (!entry.isDone()) {
                return Optional.of(entry.exercise());
            }
        }
        return Optional.empty();
    }

    public CourseProgress withEntry(ExerciseProgress updated) {
        return new CourseProgress(entries.stream()
                .map(old -> old.exercise().equals(updated.exercise()) ? updated : old)
                .toList());
    }

    public String formatProgressBars() {
        return "Core " + formatProgressBar(true) + "   Starred " + formatProgressBar(false);
    }

    /** Skipped exercises are drawn as {@code ~} and are not counted. */
    private String formatProgressBar(boolean core) {
        List<ExerciseProgress.Status> statuses = entries.stream()
                .filter(each -> each.exercise().core() == core)
                .map(ExerciseProgress::status)
                .toList();
        long passed =
                statuses.stream().filter(ExerciseProgress.Status.PASSED::equals).count();
        long skipped = statuses.stream()
                .filter(ExerciseProgress.Status.BORROWED::equals)
                .count();
        int passedWidth = computeWidth(passed, statuses.size());
        int skippedWidth = computeWidth(passed + skipped, statuses.size()) - passedWidth;
        return "[" + "#".repeat(passedWidth) + "~".repeat(skippedWidth)
                + "-".repeat(BAR_WIDTH - passedWidth - skippedWidth) + "] " + passed + "/" + statuses.size();
    }

    private static int computeWidth(long count, int total) {
        return count == 0 ? 0 : (int) Math.max(1, count * BAR_WIDTH / total);
    }
}
