package workbook.cluster.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchFailure;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchSuccess;
import workbook.kit.storage.MemoryStorage;

class BlockServerTest {
    private final MemoryStorage storage = new MemoryStorage();
    private final List<Throwable> failures = new ArrayList<>();
    private final TestActorContext server =
            new TestActorContext().start(BlockServer.createProps(storage::open, failures::add));
    private final TestProbe reader = TestProbe.of("reader");

    @BeforeEach
    void writeFile() throws IOException {
        storage.replace("f", new byte[] {0, 1, 2, 3, 4});
    }

    @Test
    void repliesWithTheRequestedBytes() {
        server.tell(new ChunkFetchRequest("f", 1, 3), reader);
        server.runPendingBlockingCalls();

        ChunkFetchSuccess chunk = reader.expectMessage(ChunkFetchSuccess.class);
        assertThat(chunk.offset()).isEqualTo(1);
        assertThat(chunk.bytes()).containsExactly(1, 2, 3);
    }

    @Test
    void rejectsAMissingFileAPathAndAnOutOfRangeRead() {
        server.tell(new ChunkFetchRequest("g", 0, 1), reader);
        server.tell(new ChunkFetchRequest("../f", 0, 1), reader);
        server.tell(new ChunkFetchRequest("f", 3, 3), reader);
        server.runPendingBlockingCalls();

        assertThat(reader.drainMessages()).hasSize(3).hasOnlyElementsOfType(ChunkFetchFailure.class);
        assertThat(failures).hasSize(3);
    }

    @Test
    void deduplicatesRetriesWhileReadsArePending() {
        for (int retry = 0; retry < 1000; retry++) {
            server.tell(new ChunkFetchRequest("f", 0, 5), reader);
        }
        assertThat(server.getPendingBlockingCallCount()).isEqualTo(4);

        server.runPendingBlockingCalls();

        assertThat(reader.drainMessages()).hasSize(5);
    }

    @Test
    void rejectsARequestLargerThanMaxChunkBytes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ChunkFetchRequest("f", 0, TransferSettings.MAX_CHUNK_BYTES + 1));
    }
}
