package workbook.cluster.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.WorkerId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.recovery.ChecksummedRecordFormat;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;

class LogPersistenceEngineTest {
    private static final WorkerId WORKER_A = ClusterTestData.createWorkerId("h-a");
    private static final WorkerId WORKER_B = ClusterTestData.createWorkerId("h-b");

    private final Storage storage = new MemoryStorage();

    @Test
    void recoversAddedMembersThatWereNotRemoved() throws IOException {
        PersistenceEngine store = openStore();
        assertThat(store.getPersistedMembers()).isEmpty();
        store.writeChanges(
                List.of(MembershipChange.ofAdded(WORKER_A), MembershipChange.ofAdded(ClusterTestData.APP_ID)));
        store.writeChanges(List.of(MembershipChange.ofAdded(WORKER_B), MembershipChange.ofRemoved(WORKER_A)));

        assertThat(openStore().getPersistedMembers()).containsExactly(WORKER_B, ClusterTestData.APP_ID);
    }

    @Test
    void discardsATornRecordBeforeAppending() throws IOException {
        openStore().writeChanges(List.of(MembershipChange.ofAdded(WORKER_A), MembershipChange.ofAdded(WORKER_B)));
        byte[] validLog = readLogBytes();
        storage.replace(LogPersistenceEngine.FILE_NAME, Arrays.copyOf(validLog, validLog.length - 5));

        openStore().writeChanges(List.of(MembershipChange.ofAdded(ClusterTestData.APP_ID)));

        assertThat(openStore().getPersistedMembers()).containsExactly(WORKER_A, ClusterTestData.APP_ID);
    }

    @Test
    void rejectsACorruptFileWithoutModifyingIt() throws IOException {
        openStore().writeChanges(List.of(MembershipChange.ofAdded(WORKER_A)));
        byte[] validLog = readLogBytes();
        for (int offset = 0; offset < validLog.length; offset++) {
            byte[] corrupt = validLog.clone();
            corrupt[offset] ^= 0x10;
            storage.replace(LogPersistenceEngine.FILE_NAME, corrupt);

            assertThatThrownBy(this::openStore).isInstanceOf(IOException.class).hasMessageContaining("corrupt");
            assertThat(readLogBytes()).isEqualTo(corrupt);
        }
    }

    @Test
    void rejectsAnUnknownVersionOrAnInvalidRecord() throws IOException {
        storage.replace(LogPersistenceEngine.FILE_NAME, "workbook recovery store, version 2\n".getBytes(UTF_8));
        assertThatThrownBy(this::openStore).hasMessageContaining("version 1");

        storage.delete(LogPersistenceEngine.FILE_NAME);
        openStore().writeChanges(List.of());
        storage.append(LogPersistenceEngine.FILE_NAME, new ChecksummedRecordFormat().encodeRecord(new byte[] {1}));
        assertThatThrownBy(this::openStore).hasMessageContaining("malformed record");
    }

    @Test
    void compactsTheLogUnderMembershipChurn() throws IOException {
        PersistenceEngine store = openStore();
        for (int incarnation = 0; incarnation < 2000; incarnation++) {
            store.writeChanges(List.of(
                    MembershipChange.ofAdded(ClusterTestData.createWorkerId("h-a", incarnation + 1)),
                    MembershipChange.ofRemoved(ClusterTestData.createWorkerId("h-a", incarnation))));
        }

        assertThat(storage.size(LogPersistenceEngine.FILE_NAME)).isLessThan(4000);
        assertThat(openStore().getPersistedMembers()).containsExactly(ClusterTestData.createWorkerId("h-a", 2000));
    }

    private PersistenceEngine openStore() throws IOException {
        return ClusterComponentFactory.openPersistenceEngine(storage);
    }

    private byte[] readLogBytes() throws IOException {
        try (InputStream in = storage.open(LogPersistenceEngine.FILE_NAME, 0)) {
            return in.readAllBytes();
        }
    }
}
