package workbook.kit.time;

/** A handle to a scheduled task. */
@FunctionalInterface
public interface Cancellable {
    /** Prevents the task from starting. Has no effect if it has already started. */
    void cancel();
}
