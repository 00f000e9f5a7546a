package workbook.cli.grade;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.cli.check.CheckResult;
import workbook.cli.files.Template;

/** Computes the class statistics that {@code report.html} shows. */
final class HtmlGradeReport {
    /** The outcome of one step, among the {@code compiledCount} submissions that compiled. */
    record StepRow(String exercise, ExerciseSpec.Step step, int failedCount, int compiledCount, String topFailure) {}

    /** The number of submissions with each outcome of one exercise. */
    record ExerciseRow(String exercise, long passedCount, long failedCount, int compileErrorCount, int untestedCount) {}

    private HtmlGradeReport() {}

    static String renderHtml(List<ExerciseSpec> exercises, List<SubmissionGrade> grades, long seed) {
        List<StepRow> stepRows = new ArrayList<>();
        List<ExerciseRow> exerciseRows = new ArrayList<>();
        for (ExerciseSpec exercise : exercises) {
            List<ExerciseScore> scores = grades.stream()
                    .flatMap(grade -> grade.scores().stream())
                    .filter(score -> score.exercise().equals(exercise))
                    .toList();
            List<CheckResult> results =
                    scores.stream().flatMap(score -> score.result().stream()).toList();
            List<CheckResult> compiled = results.stream()
                    .filter(result -> result.compileErrors().isEmpty())
                    .toList();
            long passedCount =
                    scores.stream().filter(ExerciseScore::isFullScore).count();
            exerciseRows.add(new ExerciseRow(
                    exercise.formatLabel(),
                    passedCount,
                    compiled.size() - passedCount,
                    results.size() - compiled.size(),
                    scores.size() - results.size()));
            exercise.steps().forEach(step -> stepRows.add(createStepRow(exercise, step, compiled)));
        }
        stepRows.removeIf(row -> row.failedCount() == 0);
        stepRows.sort(Comparator.comparingInt(StepRow::failedCount).reversed());
        return Template.renderResource(
                HtmlGradeReport.class,
                "report.html",
                Map.of(
                        "seed",
                        seed,
                        "steps",
                        stepRows,
                        "exercises",
                        exerciseRows,
                        "grades",
                        grades,
                        "count",
                        grades.size()));
    }

    private static StepRow createStepRow(ExerciseSpec exercise, ExerciseSpec.Step step, List<CheckResult> compiled) {
        List<String> failedTests = compiled.stream()
                .flatMap(result -> result.getFailures().stream()
                        .filter(failure -> failure.step() == step.number())
                        .limit(1))
                .map(CheckResult.FailedTest::test)
                .toList();
        Map<String, Long> countsByTest =
                failedTests.stream().collect(Collectors.groupingBy(test -> test, TreeMap::new, Collectors.counting()));
        String topFailure = countsByTest.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
                .orElse("");
        return new StepRow(exercise.formatLabel(), step, failedTests.size(), compiled.size(), topFailure);
    }
}
