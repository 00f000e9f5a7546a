package workbook.cluster.internal.transfer;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchFailure;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchSuccess;

/**
 * Fetches one block into a temporary file of the same name, sends the {@link FetchResult} to its parent, and stops.
 * Chunks can be lost, duplicated or reordered. The window advances only when a write completes, which bounds memory
 * use. Confined to the actor.
 */
public final class BlockFetcher extends Actor {
    /** The result of a fetch. Its sender is the fetcher. */
    public sealed interface FetchResult {}

    public record FetchSucceeded() implements FetchResult {}

    /** The block's owner could not read the block, or is unreachable. */
    public record SourceFailed(String reason) implements FetchResult {}

    /** The local write failed. */
    public record WriteFailed(Throwable cause) implements FetchResult {}

    private record RetryRequest() {}

    private record WriteCompleted(OutputStream file) {}

    private final ActorRef owner;
    private final Block block;
    private final TempFileGroup files;
    private final TransferSettings settings;
    private final Map<Long, byte[]> receivedChunks = new HashMap<>();
    /** Every byte before this offset has been submitted for writing. */
    private long writeOffset;
    /** Every byte before this offset has been requested. */
    private long requestOffset;

    private @Nullable OutputStream file;
    private boolean writing;
    private int retryCount;

    private BlockFetcher(ActorRef owner, Block block, TempFileGroup files, TransferSettings settings) {
        this.owner = owner;
        this.block = block;
        this.files = files;
        this.settings = settings;
        this.writeOffset = block.offset();
        this.requestOffset = block.offset();
    }

    /** Unless the fetch succeeds, the parent must discard {@code files}, which closes the partially written file. */
    public static Props createProps(ActorRef owner, Block block, TempFileGroup files, TransferSettings settings) {
        return Props.of(() -> new BlockFetcher(owner, block, files, settings));
    }

    @Override
    public void preStart() {
        if (block.length() == 0) {
            writeChunks(List.of());
        } else {
            requestChunks(settings.windowSize());
        }
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case ChunkFetchSuccess chunk -> {
                if (chunk.offset() >= writeOffset) {
                    receivedChunks.put(chunk.offset(), chunk.bytes());
                    retryCount = 0;
                    writeContiguousChunks();
                }
            }
            case WriteCompleted written -> {
                file = written.file();
                writing = false;
                requestChunks(settings.windowSize());
                writeContiguousChunks();
            }
            case RetryRequest _ -> retryRequest();
            case ChunkFetchFailure readFailure -> finishFetch(new SourceFailed(readFailure.reason()));
            case FetchResult result -> finishFetch(result);
            default -> unhandled(message);
        }
    }

    /** Requests those of the next {@code chunkCount} chunks that are not yet requested. */
    private void requestChunks(int chunkCount) {
        long end = Math.min(block.getEndOffset(), writeOffset + (long) chunkCount * settings.chunkBytes());
        for (requestOffset = Math.max(requestOffset, writeOffset);
                requestOffset < end;
                requestOffset += settings.chunkBytes()) {
            if (!receivedChunks.containsKey(requestOffset)) {
                int length = (int) Math.min(settings.chunkBytes(), block.getEndOffset() - requestOffset);
                owner.tell(new ChunkFetchRequest(block.file(), requestOffset, length), self());
            }
        }
        timers().startSingleTimer(RetryRequest.class, new RetryRequest(), settings.retryInterval());
    }

    /** Shrinks the window to one chunk after a timeout, as TCP does, because the connection may be congested. */
    private void retryRequest() {
        if (++retryCount > settings.maxRetries()) {
            finishFetch(new SourceFailed("no reply to " + retryCount + " requests"));
        } else {
            requestOffset = writeOffset;
            requestChunks(1);
        }
    }

    private void writeContiguousChunks() {
        if (writing || !receivedChunks.containsKey(writeOffset)) {
            return;
        }
        List<byte[]> chunks = new ArrayList<>();
        for (byte[] next = receivedChunks.remove(writeOffset);
                next != null;
                next = receivedChunks.remove(writeOffset)) {
            chunks.add(next);
            writeOffset += next.length;
        }
        writeChunks(chunks);
    }

    private void writeChunks(List<byte[]> chunks) {
        writing = true;
        // Time spent on the local write must not count toward the owner's timeout.
        timers().cancel(RetryRequest.class);
        OutputStream openFile = file;
        boolean isLastWrite = writeOffset >= block.getEndOffset();
        context()
                .runBlocking(
                        () -> appendChunks(
                                openFile == null ? files.createFile(block.file()) : openFile, chunks, isLastWrite),
                        WriteFailed::new);
    }

    private static Object appendChunks(OutputStream file, List<byte[]> chunks, boolean isLastWrite) throws IOException {
        for (byte[] chunk : chunks) {
            file.write(chunk);
        }
        if (isLastWrite) {
            file.close();
            return new FetchSucceeded();
        }
        return new WriteCompleted(file);
    }

    private void finishFetch(FetchResult result) {
        context().parent().tell(result, self());
        context().stop(self());
    }
}
