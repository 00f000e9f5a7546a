package workbook.cli.build;

import java.util.List;

/** Thrown if the selected sources do not compile. */
public final class CompilationException extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient List<CompileError> errors;

    CompilationException(List<CompileError> errors) {
        super(errors.get(0).formatSummary());
        this.errors = List.copyOf(errors);
    }

    public List<CompileError> getErrors() {
        return errors;
    }
}
