package workbook.testkitclient;

import java.util.HashSet;
import java.util.Set;

/** A sample for model checking. Only {@link #finishNonAtomically} has a race condition. */
final class AttemptTracker {
    private final Set<String> running = new HashSet<>(Set.of("a"));
    private int finishedCount;

    synchronized void finish(String attempt) {
        if (running.remove(attempt)) {
            finishedCount++;
        }
    }

    void finishNonAtomically(String attempt) {
        synchronized (this) {
            if (!running.contains(attempt)) {
                return;
            }
        }
        synchronized (this) {
            running.remove(attempt);
            finishedCount++;
        }
    }

    synchronized boolean kill(String attempt) {
        return running.remove(attempt);
    }

    synchronized int getFinishedCount() {
        return finishedCount;
    }
}
