package workbook.dispatch.history;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import workbook.dispatch.EventSink;

/**
 * Exercise 2.7, a debugging exercise. The starter works under light load, but has three bugs: it deadlocks under heavy
 * load, blocks every other handler on a slow disk, and loses the last records on close. Run the tests, read the
 * failure, and make the smallest fix. {@code batch} is confined to the dispatcher thread.
 *
 * <p>Only {@code ioExecutor} calls {@code historyFile}, and an exception from such a call reaches its thread's uncaught
 * exception handler and prevents no later call. If both the last write and {@code close} throw, one of their exceptions
 * is enough. Once {@code CLOSE} has been handled, handling a record throws {@link RejectedExecutionException}, even
 * while the disk is still busy (rule 9).
 */
public final class HistoryWriter implements JobHistory {
    private final EventSink events;
    private final HistoryFile historyFile;
    private final ExecutorService ioExecutor;
    private final List<String> batch = new ArrayList<>();

    /**
     * Creates a writer with an empty batch.
     *
     * @param events this handler's own bounded queue; {@code post} blocks while it is full
     * @param ioExecutor a single-thread executor that this writer owns; it runs tasks in submission order
     */
    public HistoryWriter(EventSink events, HistoryFile historyFile, ExecutorService ioExecutor) {
        this.events = events;
        this.historyFile = historyFile;
        this.ioExecutor = ioExecutor;
    }

    @Override
    public void recordLine(String line) {
        events.post(new HistoryEvent(HistoryEvent.Type.RECORD, line));
    }

    @Override
    public void flush() {
        events.post(new HistoryEvent(HistoryEvent.Type.FLUSH, ""));
    }

    @Override
    public void close() {
        events.post(new HistoryEvent(HistoryEvent.Type.CLOSE, ""));
    }

    @Override
    public void handle(HistoryEvent event) {
        switch (event.type()) {
            case RECORD -> addToBatch(event.line());
            case FLUSH -> writeBatch();
            case CLOSE -> flushAndClose();
        }
    }

    private void addToBatch(String line) {
        if (ioExecutor.isShutdown()) {
            throw new RejectedExecutionException("The history is closed, so this record is rejected: " + line);
        }
        batch.add(line);
        if (batch.size() == BATCH_SIZE) {
            flush();
        }
    }

    private void writeBatch() {
        if (batch.isEmpty()) {
            return;
        }
        historyFile.appendLines(batch);
        batch.clear();
    }

    private void flushAndClose() {
        ioExecutor.shutdownNow();
        historyFile.close();
    }
}
