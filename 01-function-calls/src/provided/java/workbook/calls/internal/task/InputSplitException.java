package workbook.calls.internal.task;

import java.io.IOException;

/** Thrown if a split's content is invalid, so that a retry would fail in the same way. */
public final class InputSplitException extends IOException {
    private static final long serialVersionUID = 1L;

    private final int fileIndex;
    private final InputError.Kind kind;

    public InputSplitException(InputError error) {
        super(error.toString());
        this.fileIndex = error.fileIndex();
        this.kind = error.kind();
    }

    public InputError getError() {
        return new InputError(fileIndex, kind);
    }
}
