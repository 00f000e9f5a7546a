package workbook.cluster.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.actors.api.testing.TestActorContext;
import workbook.actors.api.testing.TestProbe;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchFailure;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchSuccess;
import workbook.kit.storage.MemoryStorage;

class BlockFetcherTest {
    private static final TransferSettings SETTINGS = new TransferSettings(2, 3, Duration.ofSeconds(1), 2);
    private static final String FILE_CONTENT = "..abcdefghi..";

    private final TestProbe owner = TestProbe.of("owner");
    private final TempFileGroup files = new TempFileGroup(new MemoryStorage(), Runnable::run, "in-");
    private final TestActorContext fetcher = new TestActorContext();

    private void startFetch(long length) {
        fetcher.start(BlockFetcher.createProps(owner, new Block("f", 2, length), files, SETTINGS));
    }

    private void sendChunks(int... offsets) {
        for (int offset : offsets) {
            fetcher.tell(new ChunkFetchSuccess(
                    offset,
                    FILE_CONTENT.substring(offset, Math.min(offset + 2, 11)).getBytes(UTF_8)));
        }
    }

    private List<Long> drainRequestedOffsets() {
        return owner.drainMessages(ChunkFetchRequest.class).stream()
                .map(ChunkFetchRequest::offset)
                .toList();
    }

    private String readStoredContent() throws IOException {
        try (InputStream in = files.openFile("f")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void reassemblesDuplicateAndOutOfOrderChunks() throws IOException {
        startFetch(9);
        sendChunks(6, 4, 4, 2, 2);
        fetcher.runPendingBlockingCalls();
        assertThat(owner.drainMessages()).endsWith(new ChunkFetchRequest("f", 8, 2), new ChunkFetchRequest("f", 10, 1));
        sendChunks(4, 10, 8);
        fetcher.runPendingBlockingCalls();

        fetcher.parent().expectMessage(BlockFetcher.FetchSucceeded.class);
        assertThat(readStoredContent()).isEqualTo("abcdefghi");
        assertThat(fetcher.isStopped(fetcher.self())).isTrue();
    }

    @Test
    void neitherRequestsNorTimesOutWhileAWriteIsPending() {
        startFetch(9);
        assertThat(drainRequestedOffsets()).containsExactly(2L, 4L, 6L);

        sendChunks(2, 4, 6);
        fetcher.getTime().advanceBy(Duration.ofMinutes(5));

        assertThat(drainRequestedOffsets()).isEmpty();
        assertThat(fetcher.parent().drainMessages()).isEmpty();
    }

    @Test
    void retriesOneChunkAndThenRequestsTheMissingOnes() {
        startFetch(9);
        drainRequestedOffsets();
        sendChunks(6);

        fetcher.getTime().advanceBy(SETTINGS.retryInterval());
        assertThat(drainRequestedOffsets()).containsExactly(2L);

        sendChunks(2);
        fetcher.runPendingBlockingCalls();
        assertThat(drainRequestedOffsets()).containsExactly(4L, 8L);
    }

    @Test
    void failsOnlyAfterMaxConsecutiveRetries() {
        startFetch(9);
        fetcher.getTime().advanceBy(SETTINGS.retryInterval().multipliedBy(2));
        sendChunks(4);
        fetcher.getTime().advanceBy(SETTINGS.retryInterval().multipliedBy(2));
        assertThat(fetcher.parent().drainMessages()).isEmpty();

        fetcher.getTime().advanceBy(SETTINGS.retryInterval());

        fetcher.parent().expectMessage(BlockFetcher.SourceFailed.class);
    }

    @Test
    void failsImmediatelyOnChunkFetchFailure() {
        startFetch(9);

        fetcher.tell(new ChunkFetchFailure("file not found"));

        assertThat(fetcher.parent().drainMessages()).containsExactly(new BlockFetcher.SourceFailed("file not found"));
    }

    @Test
    void reportsALocalWriteErrorAsWriteFailed() {
        startFetch(9);
        files.discardFiles();

        sendChunks(2);
        fetcher.runPendingBlockingCalls();

        fetcher.parent().expectMessage(BlockFetcher.WriteFailed.class);
    }

    @Test
    void completesAnEmptyBlockWithoutARequest() throws IOException {
        startFetch(0);
        fetcher.runPendingBlockingCalls();

        fetcher.parent().expectMessage(BlockFetcher.FetchSucceeded.class);
        assertThat(readStoredContent()).isEmpty();
        assertThat(drainRequestedOffsets()).isEmpty();
    }

    @Test
    void dividesMaxBytesInFlightAmongConcurrentFetches() {
        assertThat(TransferSettings.DEFAULT.withConcurrentFetches(8)).isEqualTo(TransferSettings.DEFAULT);
        assertThat(TransferSettings.DEFAULT.withConcurrentFetches(4096).chunkBytes())
                .isEqualTo(512);
    }
}
