package workbook.cluster.internal.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.fixtures.ClusterTestData;
import workbook.cluster.internal.wiring.ClusterComponentFactory;
import workbook.cluster.recovery.ChecksummedRecordFormat;
import workbook.cluster.recovery.MembershipChange;
import workbook.cluster.recovery.PersistenceEngine;
import workbook.kit.storage.MemoryStorage;
import workbook.kit.storage.Storage;
import workbook.testkit.Seeds;

/** After any corruption of members.log, opening it either fails or returns a membership that was once persisted. */
class RecoveryLogFuzzTest {
    private final Storage storage = new MemoryStorage();
    private final List<List<MemberId>> states = new ArrayList<>();
    private final List<Integer> sizes = new ArrayList<>();
    private byte[] validLog = {};

    @BeforeEach
    void writeLog() throws IOException {
        PersistenceEngine store = ClusterComponentFactory.openPersistenceEngine(storage);
        for (List<MembershipChange> changes : List.of(
                List.<MembershipChange>of(),
                List.of(MembershipChange.ofAdded(ClusterTestData.createWorkerId("h-a"))),
                List.of(MembershipChange.ofAdded(ClusterTestData.APP_ID)),
                List.of(MembershipChange.ofRemoved(ClusterTestData.createWorkerId("h-a"))),
                List.of(MembershipChange.ofAdded(ClusterTestData.createWorkerId("h-b"))))) {
            store.writeChanges(changes);
            states.add(ClusterComponentFactory.openPersistenceEngine(storage).getPersistedMembers());
            sizes.add((int) storage.size(LogPersistenceEngine.FILE_NAME));
        }
        try (InputStream in = storage.open(LogPersistenceEngine.FILE_NAME, 0)) {
            validLog = in.readAllBytes();
        }
    }

    @Test
    void recoversUpToTheLastCompleteRecordOfATruncatedFile() throws IOException {
        int state = 0;
        for (int length = sizes.get(0); length <= validLog.length; length++) {
            state = Math.max(state, sizes.indexOf(length));
            assertThat(loadMembers(Arrays.copyOf(validLog, length)))
                    .as("%d bytes", length)
                    .isEqualTo(states.get(state));
        }
    }

    @Test
    void rejectsAnyCorruptedBytes() {
        Seeds.streamSeeds(5_000).forEach(seed -> {
            RandomGenerator random = new SplittableRandom(seed);
            byte[] corrupt = validLog.clone();
            int offset = random.nextInt(validLog.length);
            byte fillByte = (byte) random.nextInt(-1, 2);
            for (int i = offset; i < Math.min(validLog.length, offset + 1 + random.nextInt(40)); i++) {
                corrupt[i] = seed % 2 == 0 ? fillByte : (byte) random.nextInt();
            }
            if (!Arrays.equals(corrupt, validLog)) {
                assertThatIOException()
                        .as("seed %d", seed)
                        .isThrownBy(() -> loadMembers(corrupt))
                        .withMessageContaining("corrupt");
            }
        });
    }

    @Test
    void rejectsOrAppliesOneChangeForAnyChecksummedPayload() throws IOException {
        byte[] payload = Arrays.copyOfRange(validLog, sizes.get(0) + 8, sizes.get(1) - 4);
        int rejectedCount = 0;
        for (long seed : Seeds.streamSeeds(3_000).toArray()) {
            RandomGenerator random = new SplittableRandom(seed);
            byte[] other = Arrays.copyOf(payload, payload.length + random.nextInt(-1, 2));
            other[random.nextInt(other.length)] = (byte) random.nextInt();
            storage.replace(LogPersistenceEngine.FILE_NAME, Arrays.copyOf(validLog, sizes.get(0)));
            storage.append(LogPersistenceEngine.FILE_NAME, new ChecksummedRecordFormat().encodeRecord(other));
            try {
                assertThat(ClusterComponentFactory.openPersistenceEngine(storage)
                                .getPersistedMembers())
                        .as("seed %d", seed)
                        .hasSizeLessThan(2);
            } catch (IOException rejection) {
                assertThat(rejection).as("seed %d", seed).hasMessageContaining("malformed record");
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isBetween(1_000, 2_900);
    }

    @Test
    void rejectsAFileOver64MiBWithoutReadingIt() {
        assertThatIOException()
                .isThrownBy(() -> loadMembers(new byte[64 << 20]))
                .withMessageContaining("corrupt");
        assertThatIOException()
                .isThrownBy(() -> loadMembers(new byte[(64 << 20) + 1]))
                .withMessageContaining("larger");
    }

    private List<MemberId> loadMembers(byte[] file) throws IOException {
        storage.replace(LogPersistenceEngine.FILE_NAME, file);
        return ClusterComponentFactory.openPersistenceEngine(storage).getPersistedMembers();
    }
}
