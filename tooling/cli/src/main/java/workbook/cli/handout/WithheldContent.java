package workbook.cli.handout;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.catalogue.Workbook;
import workbook.cli.source.AnnotatedSolution;
import workbook.cli.source.IdentifierScanner;
import workbook.cli.source.MarkedRegion;
import workbook.cli.source.SourceFile;
import workbook.cli.source.SourceVariants;

/**
 * The answers and hints that a hand-out withholds. Only letters and digits are compared, so an answer is also detected
 * when it is reformatted, quoted or part of a patch.
 */
final class WithheldContent {
    /** Shorter code, such as {@code this.clock = clock;}, would cause false positives. */
    private static final int MIN_CODE_LENGTH = 30;

    private static final int MIN_HINT_LENGTH = 20;
    private static final Pattern NON_ALPHANUMERIC = Pattern.compile("[^\\p{L}\\p{N}]+");

    private final Map<String, String> descriptionsByContent = new LinkedHashMap<>();
    private final Set<String> classFiles = new HashSet<>();
    private final Set<String> releasedSources = new HashSet<>();

    WithheldContent(Workbook workbook, HandoutSelection selection) {
        SourceVariants variants = new SourceVariants(workbook);
        for (ExerciseSpec exercise : workbook.selectExercises("all")) {
            List<SourceFile> solution = variants.renderSolution(exercise);
            solution.forEach(file -> classFiles.add(file.getClassName().replace('.', '/')));
            if (selection.isWithheld(exercise)) {
                addAnswers(exercise, variants);
            } else {
                solution.forEach(file -> releasedSources.add(file.text()));
            }
            for (ExerciseSpec.Step step : exercise.steps()) {
                step.hints().stream()
                        .skip(selection.hintCount())
                        .map(WithheldContent::normalizeText)
                        .filter(hint -> hint.length() >= MIN_HINT_LENGTH)
                        .forEach(hint -> descriptionsByContent.put(hint, "a withheld hint for " + exercise.id()));
            }
        }
    }

    /** Whether {@code path} is a class file of an exercise, and may thus be the compiled reference solution. */
    boolean isStudentClass(String path) {
        String outer = path.replaceFirst("(\\$[^/]*)?\\.class$", "");
        return !outer.equals(path) && classFiles.stream().anyMatch(outer::endsWith);
    }

    /** Returns a description of the first withheld answer or hint that {@code text} contains. */
    Optional<String> findLeak(String text) {
        if (releasedSources.contains(text)) {
            return Optional.empty();
        }
        List<String> normalizedTexts = new ArrayList<>(List.of(normalizeText(text)));
        if (text.contains("//") || text.contains("/*")) {
            normalizedTexts.add(normalizeCode(text));
        }
        return descriptionsByContent.entrySet().stream()
                .filter(entry -> normalizedTexts.stream().anyMatch(normalized -> normalized.contains(entry.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private void addAnswers(ExerciseSpec exercise, SourceVariants variants) {
        String starter = normalizeCode(
                variants.getStarter(exercise).stream().map(SourceFile::text).collect(Collectors.joining("\n")));
        for (AnnotatedSolution file : variants.readReference(exercise)) {
            List<String> answers =
                    new ArrayList<>(List.of(normalizeCode(file.renderSolution().text())));
            file.getRegions().stream()
                    .filter(region -> region.kind() != MarkedRegion.Kind.PART)
                    .map(region -> normalizeCode(region.text()))
                    .filter(answer -> answer.length() >= MIN_CODE_LENGTH)
                    .forEach(answers::add);
            // The starter of a debugging exercise may contain the correct lines at a different position.
            answers.stream()
                    .filter(answer -> !starter.contains(answer))
                    .forEach(answer -> descriptionsByContent.put(answer, "an answer to " + exercise.id()));
        }
    }

    private static String normalizeCode(String java) {
        return normalizeText(IdentifierScanner.stripComments(java));
    }

    private static String normalizeText(String text) {
        return NON_ALPHANUMERIC.matcher(text).replaceAll("");
    }
}
