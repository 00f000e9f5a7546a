package workbook.cluster.internal.lineage;

import java.util.Optional;
import workbook.calls.api.AttemptId;
import workbook.cluster.internal.transfer.Block;

/**
 * An input of a task.
 *
 * @param producer the attempt that wrote the block, or empty if the driver serves it
 */
public record StoredBlock(Block block, Optional<AttemptId> producer) {
    static StoredBlock ofDriver(String file, long length) {
        return new StoredBlock(new Block(file, 0, length), Optional.empty());
    }
}
