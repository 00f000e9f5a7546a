package workbook.cluster.internal.transfer;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Consumer;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Props;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchFailure;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchRequest;
import workbook.cluster.internal.transfer.TransferMessage.ChunkFetchSuccess;

/** Serves chunk requests, with at most {@code MAX_CONCURRENT_READS} reads in progress. Confined to the actor. */
public final class BlockServer extends Actor {
    private static final int MAX_CONCURRENT_READS = 4;

    private record ChunkRequest(ChunkFetchRequest chunk, ActorRef replyTo) {}

    private record ChunkResponse(ActorRef replyTo, TransferMessage message) {}

    private final BlockSource source;
    private final Consumer<Throwable> onFailure;
    /** A set, so that retries of a request do not accumulate while the disk is slow. */
    private final SequencedSet<ChunkRequest> pendingRequests = new LinkedHashSet<>();

    private int activeReadCount;

    private BlockServer(BlockSource source, Consumer<Throwable> onFailure) {
        this.source = source;
        this.onFailure = onFailure;
    }

    /** If a read fails, the server calls {@code onFailure} on an I/O thread and then replies with the failure. */
    public static Props createProps(BlockSource source, Consumer<Throwable> onFailure) {
        return Props.of(() -> new BlockServer(source, onFailure));
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case ChunkFetchRequest chunk -> pendingRequests.add(new ChunkRequest(chunk, sender()));
            case ChunkResponse response -> {
                activeReadCount--;
                response.replyTo().tell(response.message());
            }
            default -> unhandled(message);
        }
        while (!pendingRequests.isEmpty() && activeReadCount < MAX_CONCURRENT_READS) {
            activeReadCount++;
            serveRequest(pendingRequests.removeFirst());
        }
    }

    private void serveRequest(ChunkRequest request) {
        context().runBlocking(() -> new ChunkResponse(request.replyTo(), readChunk(request.chunk())), failure -> {
            onFailure.accept(failure);
            return new ChunkResponse(request.replyTo(), new ChunkFetchFailure(FailureMessages.formatFailure(failure)));
        });
    }

    private ChunkFetchSuccess readChunk(ChunkFetchRequest request) throws IOException {
        try (InputStream in = source.open(request.file(), request.offset())) {
            byte[] bytes = new byte[request.length()];
            if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw new EOFException(request.file() + " ends before offset " + (request.offset() + bytes.length));
            }
            return new ChunkFetchSuccess(request.offset(), bytes);
        }
    }
}
