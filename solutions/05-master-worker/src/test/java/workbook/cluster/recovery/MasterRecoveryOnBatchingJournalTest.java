package workbook.cluster.recovery;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import workbook.actors.api.Actor;
import workbook.actors.api.Props;
import workbook.actors.api.testing.TestActorContext;
import workbook.cluster.internal.recovery.BatchingJournal;
import workbook.cluster.internal.recovery.BatchingJournal.JournalMessage;
import workbook.cluster.internal.recovery.LogPersistenceEngine;
import workbook.kit.storage.MemoryStorage;

/** Runs the tests of exercise 5.8 with a {@link BatchingJournal} that writes to a {@link LogPersistenceEngine}. */
class MasterRecoveryOnBatchingJournalTest extends MasterRecoveryTest {
    @Override
    ManualJournal createJournal() {
        Queue<JournalMessage> mailbox = new ArrayDeque<>();
        TestActorContext master = new TestActorContext().start(Props.of(() -> new Actor() {
            @Override
            public void receive(Object message) {
                mailbox.add((JournalMessage) message);
            }
        }));
        BatchingJournal journal = new BatchingJournal(master, openEmptyStore(), cause -> {
            throw new AssertionError("A write to the in-memory store failed", cause);
        });
        return new ManualJournal() {
            @Override
            public void writeChange(MembershipChange change, Runnable onDurable) {
                journal.writeChange(change, onDurable);
            }

            @Override
            public boolean completeNextBatch() {
                master.runPendingBlockingCalls();
                if (mailbox.isEmpty()) {
                    return false;
                }
                journal.handleMessage(mailbox.remove());
                return true;
            }
        };
    }

    private static PersistenceEngine openEmptyStore() {
        try {
            return LogPersistenceEngine.open(new MemoryStorage(), new ChecksummedRecordFormat());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
