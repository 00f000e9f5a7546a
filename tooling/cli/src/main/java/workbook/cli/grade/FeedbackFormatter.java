package workbook.cli.grade;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Consumer;
import workbook.cli.console.CheckResultView;
import workbook.cli.console.ConsolePrinter;

/** Formats one student's feedback in the output format of {@code check}. The feedback names no other student. */
final class FeedbackFormatter {
    private FeedbackFormatter() {}

    static String formatFeedback(SubmissionGrade grade) {
        return captureOutput(console -> {
            console.printRow(ConsolePrinter.Style.PLAIN, grade.student(), grade.formatScore());
            grade.getStudentVisibleNotes().forEach(console::printWrapped);
            for (ExerciseScore score : grade.scores()) {
                console.printBlankLine();
                console.printRow(
                        ConsolePrinter.Style.PLAIN,
                        score.exercise().formatLabel(),
                        score.computePoints() + "/" + score.exercise().points());
                printScoreDetails(score, console);
            }
        });
    }

    static String formatFeedback(ExerciseScore score) {
        return captureOutput(console -> printScoreDetails(score, console));
    }

    private static void printScoreDetails(ExerciseScore score, ConsolePrinter console) {
        CheckResultView view = new CheckResultView(console);
        score.result()
                .ifPresentOrElse(
                        result -> {
                            view.printSteps(result);
                            view.printFirstFailure(result);
                        },
                        () -> console.printWrapped("  Not tested: " + score.zeroReason() + "."));
    }

    private static String captureOutput(Consumer<ConsolePrinter> printer) {
        StringWriter text = new StringWriter();
        printer.accept(new ConsolePrinter(new PrintWriter(text), false));
        return text.toString().replace(System.lineSeparator(), "\n");
    }
}
