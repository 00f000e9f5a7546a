package workbook.cli.catalogue;

import com.github.difflib.DiffUtils;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Suggests an exercise for a mistyped id. */
final class ExerciseIdSuggester {
    private static final int MAX_EDIT_DISTANCE = 1;
    private static final int MIN_NAME_LENGTH = 3;

    private ExerciseIdSuggester() {}

    /** Matches {@code input} as a substring of a title or file name, or else as an id within an edit distance of 1. */
    static Optional<ExerciseSpec> findClosest(List<ExerciseSpec> exercises, String input) {
        String name = extractLetters(input);
        if (name.length() >= MIN_NAME_LENGTH) {
            return exercises.stream()
                    .filter(exercise -> extractLetters(exercise.title()).contains(name)
                            || exercise.files().stream()
                                    .anyMatch(file -> extractLetters(file.substring(file.lastIndexOf('/')))
                                            .contains(name)))
                    .findFirst();
        }
        List<Integer> digits = extractDigits(input);
        return exercises.stream()
                .filter(exercise ->
                        !digits.isEmpty() && extractDigits(exercise.id()).get(0).equals(digits.get(0)))
                .filter(exercise -> computeEditDistance(digits, extractDigits(exercise.id())) <= MAX_EDIT_DISTANCE)
                .min(Comparator.comparingInt(
                                (ExerciseSpec exercise) -> computeEditDistance(digits, extractDigits(exercise.id())))
                        .thenComparingInt(exercise -> -CatalogueFile.getSortKey(exercise.id())));
    }

    private static String extractLetters(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }

    private static List<Integer> extractDigits(String text) {
        return text.replaceAll("\\D", "")
                .replaceFirst("^0+", "")
                .chars()
                .boxed()
                .toList();
    }

    private static int computeEditDistance(List<Integer> from, List<Integer> to) {
        return DiffUtils.diff(from, to).getDeltas().stream()
                .mapToInt(delta ->
                        Math.max(delta.getSource().size(), delta.getTarget().size()))
                .sum();
    }
}
