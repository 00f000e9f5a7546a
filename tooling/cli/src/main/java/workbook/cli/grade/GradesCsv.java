package workbook.cli.grade;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import workbook.cli.catalogue.ExerciseSpec;
import workbook.kit.TerminalText;

/** Formats grades as CSV, with text cells escaped against formula injection. */
final class GradesCsv {
    /** In locales whose list separator is a semicolon, a spreadsheet starts a new cell after one, even in quotes. */
    private static final Pattern FORMULA = Pattern.compile("(?U)(^|;)(?=[\\s\"]*[=+@\\-\uFF1D\uFF0B\uFF20\uFF0D])");

    private GradesCsv() {}

    static String formatCsv(List<ExerciseSpec> exercises, List<SubmissionGrade> grades) {
        StringBuilder csv = new StringBuilder("submission,student,");
        exercises.forEach(exercise -> csv.append(exercise.id()).append(','));
        csv.append("total,notes\r\n");
        for (SubmissionGrade grade : grades) {
            csv.append(escapeCell(grade.name()) + "," + escapeCell(grade.student()) + ",");
            grade.scores().forEach(score -> csv.append(score.computePoints()).append(','));
            csv.append(grade.getTotalPoints() + "," + escapeCell(grade.joinNotes()) + "\r\n");
        }
        // Excel needs a byte-order mark to detect UTF-8. Omit it from ASCII output, because scripts may not expect it.
        return (StandardCharsets.US_ASCII.newEncoder().canEncode(csv) ? "" : "\uFEFF") + csv;
    }

    private static String escapeCell(String text) {
        String escaped = FORMULA.matcher(TerminalText.escapeLine(text)).replaceAll("$1'");
        return "\"" + escaped.replace("\"", "\"\"") + "\"";
    }
}
