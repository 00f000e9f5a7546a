package workbook.cluster.internal.lineage;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import workbook.cluster.internal.code.ApplicationCode;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.compute.BlockCodec;
import workbook.rdd.spi.BroadcastValue;

/** What an application's driver keeps between actions. Not thread-safe. */
public final class ApplicationState {
    private final String name;
    private final BlockTracker blocks = new BlockTracker();
    private final ApplicationSigner signer;
    private final BlockCodec codec;
    private final byte[] archiveBlock;

    /** Each value is serialized once, so that every executor gets the same one. */
    private final Map<Integer, byte[]> broadcastBlocks = new HashMap<>();

    public ApplicationState(ApplicationCode code, String applicationId) {
        this.name = code.name();
        this.signer = new ApplicationSigner(code.access(), applicationId);
        this.codec = new BlockCodec(signer, code.classLoader());
        this.archiveBlock = signer.createFrame(code.archive());
    }

    public String getName() {
        return name;
    }

    public ApplicationSigner getSigner() {
        return signer;
    }

    public BlockTracker getBlocks() {
        return blocks;
    }

    BlockCodec getCodec() {
        return codec;
    }

    byte[] getArchiveBlock() {
        return archiveBlock;
    }

    byte[] getBroadcastBlock(BroadcastValue<?> broadcast) throws IOException {
        byte[] block = broadcastBlocks.get(broadcast.id());
        if (block == null) {
            block = codec.writeObject(broadcast, UnaryOperator.identity());
            broadcastBlocks.put(broadcast.id(), block);
        }
        return block;
    }
}
