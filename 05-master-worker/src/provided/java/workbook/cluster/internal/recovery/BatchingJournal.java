package workbook.cluster.internal.recovery;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import workbook.actors.api.ActorContext;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.cluster.recovery.RecoveryJournal;

/**
 * Writes to the store outside the master's thread, one batch at a time. Changes that arrive during a write form the
 * next batch, so a thousand registrations need only a few flushes. Confined to the master actor.
 */
public final class BatchingJournal implements RecoveryJournal {
    private record PendingWrite(MembershipChange change, Runnable onDurable) {}

    /** A message that the journal sends to the master, which must pass it to {@link #handleMessage}. */
    public sealed interface JournalMessage {}

    private record WriteCompleted(int entryCount) implements JournalMessage {}

    private record WriteFailed(Throwable cause) implements JournalMessage {}

    private record RetryWrite() implements JournalMessage {}

    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private final ActorContext master;
    private final PersistenceEngine store;
    private final Consumer<Throwable> onFirstFailure;
    private final Queue<PendingWrite> entries = new ArrayDeque<>();
    private boolean writeInProgress;
    private boolean failing;

    /** {@code onFirstFailure} receives the cause of the first of each series of consecutive failed writes. */
    public BatchingJournal(ActorContext master, PersistenceEngine store, Consumer<Throwable> onFirstFailure) {
        this.master = master;
        this.store = store;
        this.onFirstFailure = onFirstFailure;
    }

    @Override
    public void writeChange(MembershipChange change, Runnable onDurable) {
        entries.add(new PendingWrite(change, onDurable));
        if (!writeInProgress) {
            writeBatch();
        }
    }

    public void handleMessage(JournalMessage message) {
        switch (message) {
            case WriteCompleted written -> {
                failing = false;
                for (int i = 0; i < written.entryCount(); i++) {
                    entries.remove().onDurable().run();
                }
                writeBatch();
            }
            case WriteFailed failed -> {
                if (!failing) {
                    onFirstFailure.accept(failed.cause());
                }
                failing = true;
                master.timers().startSingleTimer(RetryWrite.class, new RetryWrite(), RETRY_DELAY);
            }
            case RetryWrite _ -> writeBatch();
        }
    }

    private void writeBatch() {
        writeInProgress = !entries.isEmpty();
        if (writeInProgress) {
            List<MembershipChange> batch =
                    entries.stream().map(PendingWrite::change).toList();
            master.runBlocking(
                    () -> {
                        store.writeChanges(batch);
                        return new WriteCompleted(batch.size());
                    },
                    WriteFailed::new);
        }
    }
}
