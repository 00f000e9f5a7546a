package workbook.cli.selfcheck;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import workbook.kit.InvalidInputException;

/** The selfcheck results of one exercise, one module or the documentation. Not thread-safe. */
public final class Findings {
    /** A failed check, with the condition that it describes and the violations that it found. */
    public record FailedCheck(int checkNumber, String description, List<String> problems) {}

    private final String subject;
    private final List<FailedCheck> failedChecks = new ArrayList<>();
    private int passedCount;

    Findings(String subject) {
        this.subject = subject;
    }

    /** Runs {@code test}, which fails if it adds a problem to its list or throws {@link InvalidInputException}. */
    void runCheck(int checkNumber, String description, Consumer<List<String>> test) {
        List<String> problems = new ArrayList<>();
        try {
            test.accept(problems);
        } catch (InvalidInputException error) {
            problems.add(String.valueOf(error.getMessage()));
        }
        if (problems.isEmpty()) {
            passedCount++;
        } else {
            failedChecks.add(new FailedCheck(checkNumber, description, problems));
        }
    }

    public String getSubject() {
        return subject;
    }

    public int getPassedCount() {
        return passedCount;
    }

    public List<FailedCheck> getFailedChecks() {
        return failedChecks;
    }
}
