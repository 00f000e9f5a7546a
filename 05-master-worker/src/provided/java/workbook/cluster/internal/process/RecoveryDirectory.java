package workbook.cluster.internal.process;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import workbook.cluster.internal.recovery.LogPersistenceEngine;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;
import workbook.kit.storage.DirectoryStorage;
import workbook.kit.storage.Storage;

/** The {@code --recovery-dir} directory, locked by one master. The lock is released when the process exits. */
final class RecoveryDirectory implements Closeable {
    private final FileChannel lock;
    private final PersistenceEngine store;

    private RecoveryDirectory(FileChannel lock, PersistenceEngine store) {
        this.lock = lock;
        this.store = store;
    }

    /**
     * Creates {@code directory} if necessary, locks it, and reads its store.
     *
     * @throws InvalidInputException if another master holds the lock, or the store is corrupt
     */
    static RecoveryDirectory open(Path directory) throws IOException {
        Storage storage = new DirectoryStorage(directory);
        FileChannel lock =
                FileChannel.open(directory.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (!tryLock(lock)) {
                throw new InvalidInputException("another master is using the recovery directory "
                        + TerminalText.escapeLine(directory.toString()));
            }
            return new RecoveryDirectory(lock, openStore(storage, directory.resolve(LogPersistenceEngine.FILE_NAME)));
        } catch (IOException | RuntimeException | Error e) {
            lock.close();
            throw e;
        }
    }

    PersistenceEngine getStore() {
        return store;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static boolean tryLock(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static PersistenceEngine openStore(Storage storage, Path file) {
        try {
            return ClusterComponentFactory.openPersistenceEngine(storage);
        } catch (IOException e) {
            throw new InvalidInputException(
                    TerminalText.escapeLine("cannot recover from " + file + ": " + e.getMessage()
                            + ". The file was not modified; move it to start with an empty store"),
                    e);
        }
    }
}
