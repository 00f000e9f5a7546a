package workbook.calls.internal.task;

/**
 * An error in the input, in a form that can be sent to the node that has the file's path.
 *
 * @param fileIndex the file's index in the job's plan
 */
public record InputError(int fileIndex, Kind kind) {
    public enum Kind {
        UNDECODABLE,
        NUL_CHARACTER,
        NOT_UTF_16,
        INVALID_GZIP,
        WORD_TOO_LONG,
        CHANGED
    }
}
