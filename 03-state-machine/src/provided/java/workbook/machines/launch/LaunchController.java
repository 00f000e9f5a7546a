package workbook.machines.launch;

/**
 * Controls the launch of one task whose download has started. Each input occurs at most once. A download cannot be
 * cancelled, so {@code DOWNLOADED} always occurs. {@code EXITED} occurs only if the task was launched and not stopped.
 * {@code KILL} can occur at any time. Not thread-safe.
 */
public interface LaunchController {
    enum Input {
        DOWNLOADED,
        EXITED,
        KILL
    }

    enum Action {
        NOTHING,
        LAUNCH,
        /** Deletes the task's files. Must occur exactly once, after the download, when no process uses them. */
        CLEAN_UP,
        /** Stops the process, which must be running, and then deletes the files. */
        STOP_AND_CLEAN_UP
    }

    enum State {
        DOWNLOADING,
        /** The task was killed, but its download is still writing files. */
        CANCELLING,
        RUNNING,
        /** The process exited on its own. A later kill does not change that. */
        DONE,
        /** The task was killed before it could exit, and its files are deleted. */
        KILLED
    }

    /** A transition: in state {@code from}, input {@code on} causes {@code action} and leads to state {@code to}. */
    record TransitionRule(State from, Input on, Action action, State to) {}

    Action handleInput(Input input);
}
