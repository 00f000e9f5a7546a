package workbook.cluster.internal.compute;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.job.LocalJob;
import workbook.cluster.internal.code.ApplicationSigner;
import workbook.cluster.internal.code.CodeAccess;
import workbook.cluster.internal.transfer.Block;

/**
 * Runs the tasks of one application on one executor. It loads the application's classes and each broadcast value at
 * their first use, and shares them among the tasks. Thread-safe.
 */
public final class RddTaskRunner {
    /** Keeps a failure report well below the maximum frame size. */
    private static final int MAX_FAILURE_BYTES = 256 << 10;

    private final CodeAccess access;
    private final ApplicationSigner signer;
    private final long taskMemoryBytes;
    private final Map<String, Object> broadcasts = new ConcurrentHashMap<>();
    private volatile @Nullable BlockCodec codec;

    /** A task spills to keep its maps and sort buffers within {@code taskMemoryBytes}. */
    public RddTaskRunner(CodeAccess access, ApplicationSigner signer, long taskMemoryBytes) {
        this.access = access;
        this.signer = signer;
        this.taskMemoryBytes = taskMemoryBytes;
    }

    /** Divides half of the heap among the tasks of this JVM, of which at least {@code cores} can run concurrently. */
    public static long computeTaskMemoryBytes(int cores) {
        return Runtime.getRuntime().maxMemory() / 2 / Math.max(cores, LocalJob.getDefaultSlotCount());
    }

    public ApplicationSigner getSigner() {
        return signer;
    }

    /** Returns whether {@code file} is the class archive or a broadcast value, and is already loaded. Does not block. */
    public boolean isLoaded(String file) {
        return file.equals(RddTask.ARCHIVE_FILE) ? codec != null : broadcasts.containsKey(file);
    }

    /**
     * Runs {@code task} on the calling thread.
     *
     * @throws IOException if the application's classes cannot be loaded
     */
    public TaskOutput runTask(AttemptId attempt, RddTask task, TaskFiles files)
            throws IOException, TaskFailedException {
        BlockCodec taskCodec = loadClasses(files);
        TaskResources resources = new TaskResources(taskCodec, files.spills(), taskMemoryBytes);
        TaskPipeline pipeline = new TaskPipeline(attempt, task.bindings(), files, resources);
        try (resources) {
            loadBroadcasts(task.broadcastFiles(), files, taskCodec);
            StageCode code = (StageCode) readObject(task.codeFile(), files, taskCodec);
            return pipeline.writePartition(code, task.partition());
        } catch (Throwable thrown) {
            throw TaskFailedException.of(thrown, pipeline.getInputName());
        }
    }

    /** Returns a block for {@link BlockCodec#readObject} with {@code failure}, which {@link #runTask} threw. */
    public byte[] serializeFailure(TaskFailedException failure) throws IOException {
        BlockCodec loadedCodec = requireNonNull(codec);
        try {
            byte[] block = loadedCodec.writeObject(failure, UnaryOperator.identity());
            if (block.length <= MAX_FAILURE_BYTES) {
                return block;
            }
        } catch (NotSerializableException _) {
            // The exception has a field that cannot be sent, so send its summary.
        }
        return loadedCodec.writeObject(failure.toSummary(), UnaryOperator.identity());
    }

    private synchronized BlockCodec loadClasses(TaskFiles files) throws IOException {
        BlockCodec loaded = codec;
        if (loaded == null) {
            Block archive = files.getInput(RddTask.ARCHIVE_FILE);
            try (InputStream in = files.opener().openBlock(archive)) {
                loaded = new BlockCodec(
                        signer,
                        access.loadClasses(
                                signer.readFrame(in, archive.length()).data()));
            }
            codec = loaded;
        }
        return loaded;
    }

    private synchronized void loadBroadcasts(List<String> broadcastFiles, TaskFiles files, BlockCodec taskCodec)
            throws IOException {
        for (String file : broadcastFiles) {
            if (!broadcasts.containsKey(file)) {
                broadcasts.put(file, readObject(file, files, taskCodec));
            }
        }
    }

    private Object readObject(String file, TaskFiles files, BlockCodec taskCodec) throws IOException {
        Block block = files.getInput(file);
        try (InputStream in = files.opener().openBlock(block)) {
            return taskCodec.readObject(
                    in,
                    block.length(),
                    part -> part instanceof StageCode.BroadcastReference reference
                            ? requireNonNull(broadcasts.get(reference.file()))
                            : part);
        }
    }
}
