package workbook.calls.spi;

/** Runs one attempt on the calling thread. Thread-safe. */
@FunctionalInterface
public interface TaskRunner {
    AttemptResult run(TaskAssignment assignment) throws InterruptedException;
}
