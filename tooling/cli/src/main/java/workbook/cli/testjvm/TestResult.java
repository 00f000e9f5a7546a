package workbook.cli.testjvm;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/** The result of one test. {@code failure} is null if it passed. */
public record TestResult(int step, String name, @Nullable TestFailure failure) {
    public boolean hasPassed() {
        return failure == null;
    }

    /** Returns whether correct code could also have failed in this way. */
    @JsonIgnore
    public boolean isInconclusive() {
        return failure != null && failure.mayBeEnvironmental();
    }
}
