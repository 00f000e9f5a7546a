package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.TempFileGroup;

/**
 * The files of one attempt.
 *
 * @param inputs the blocks that the attempt may read, by file name
 * @param output receives the file that is named after the attempt
 * @param cache receives the partitions that the attempt caches
 * @param spills discarded when the attempt ends
 */
public record TaskFiles(
        Map<String, Block> inputs,
        BlockOpener opener,
        TempFileGroup output,
        TempFileGroup cache,
        TempFileGroup spills) {
    /** Opens a block at its first byte. Other bytes may follow it in the stream. */
    @FunctionalInterface
    public interface BlockOpener {
        InputStream openBlock(Block block) throws IOException;
    }

    public static TaskFiles of(
            List<Block> inputs, BlockOpener opener, TempFileGroup output, TempFileGroup cache, TempFileGroup spills) {
        return new TaskFiles(
                inputs.stream().collect(Collectors.toMap(Block::file, block -> block)), opener, output, cache, spills);
    }

    Block getInput(String file) {
        return requireNonNull(inputs.get(file), () -> file + " is not an input of the task");
    }
}
