package workbook.dispatch.history;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import workbook.dispatch.EventSink;

/**
 * Exercise 2.7, a hunt. As you get it, this class works on a quiet day. On a busy one it hangs, on a slow disk it holds
 * up every other handler, and its history lacks the end. Run the tests, read the failure, and change as little as you
 * can. Only the dispatcher's thread touches the batch.
 */
public final class HistoryWriter implements JobHistory {
    private final EventSink events;
    private final HistoryFile historyFile;
    private final ExecutorService ioExecutor;
    private final List<String> batch = new ArrayList<>();

    /**
     * Makes a writer with an empty batch.
     *
     * @param events this handler's own queue, which is bounded: posting waits until there is room
     * @param ioExecutor one thread that runs its tasks in order, and belongs to this writer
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
            // @swap batch-full 1
            // @with flush();
            // Not flush(): only this thread makes room in the queue, so it must never wait for room.
            writeBatch();
            // @end
        }
    }

    private void writeBatch() {
        if (batch.isEmpty()) {
            return;
        }
        // @swap write 2
        // @with historyFile.appendLines(batch);
        List<String> lines = List.copyOf(batch);
        ioExecutor.execute(() -> historyFile.appendLines(lines));
        // @end
        batch.clear();
    }

    private void flushAndClose() {
        // @swap finish 3
        // @with ioExecutor.shutdownNow();
        // @with historyFile.close();
        writeBatch();
        ioExecutor.execute(historyFile::close);
        ioExecutor.shutdown();
        // @end
    }
}
