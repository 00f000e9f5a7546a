package workbook.dispatch.history;

import workbook.dispatch.EventHandler;

/**
 * Writes a job's history records, in order and in batches. The three methods declared here are thread-safe. Each posts
 * an event to a bounded queue, and so blocks while that queue is full.
 */
public interface JobHistory extends EventHandler<HistoryEvent> {
    /** The number of records per write, unless {@link #flush} or {@link #close} is called first. */
    int BATCH_SIZE = 4;

    void recordLine(String line);

    /** Requests that the buffered records be written without waiting for a full batch. */
    void flush();

    /** Requests that the buffered records be written, the history file closed, and the I/O executor shut down. */
    void close();
}
