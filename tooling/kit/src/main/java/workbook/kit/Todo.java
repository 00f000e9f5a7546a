package workbook.kit;

import java.util.function.Consumer;

/**
 * Thrown by exercise code that is not implemented yet. It is an {@link Error}, and its constructor notifies the running
 * test or command, so a retry loop, supervisor or future that catches it cannot suppress it.
 */
public final class Todo extends Error {
    private static final long serialVersionUID = 1L;
    private static volatile Consumer<Todo> listener = todo -> {};

    private final String exercise;
    private final String task;

    public Todo(String exercise, String task) {
        super("Exercise " + exercise + " is not implemented yet: " + task);
        this.exercise = exercise;
        this.task = task;
        listener.accept(this);
    }

    /** Sets the listener that each later constructor call invokes, and returns the previous listener. */
    public static synchronized Consumer<Todo> setListener(Consumer<Todo> newListener) {
        Consumer<Todo> previous = listener;
        listener = newListener;
        return previous;
    }

    public String getExerciseId() {
        return exercise;
    }

    public String getTask() {
        return task;
    }
}
