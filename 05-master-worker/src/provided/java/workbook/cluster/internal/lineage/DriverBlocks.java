package workbook.cluster.internal.lineage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import workbook.calls.api.StageId;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.RddTask;
import workbook.cluster.internal.compute.StageCode;
import workbook.rdd.spi.ActionFailedException;
import workbook.rdd.spi.BroadcastValue;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.PartitionInput;
import workbook.rdd.spi.Rdd;

/**
 * The blocks that the driver serves for one action: classes, closures, broadcast values, slices and input files. It
 * serializes each at its first use. Only {@link #open} is thread-safe.
 */
final class DriverBlocks {
    /** The blocks that every task of a stage reads. */
    record StageBlocks(StoredBlock archive, StoredBlock code, List<StoredBlock> broadcasts) {}

    @FunctionalInterface
    private interface Serialization {
        byte[] serialize() throws IOException;
    }

    private final String action;
    private final ApplicationState application;
    private final Map<String, PartitionInput> contents = new ConcurrentHashMap<>();

    DriverBlocks(String action, ApplicationState application) {
        this.action = action;
        this.application = application;
    }

    InputStream open(String file, long offset) throws IOException {
        PartitionInput content = contents.get(file);
        if (content == null) {
            throw new NoSuchFileException(file);
        }
        return content.open(offset);
    }

    /** Serializes the closures of a stage, or throws an {@link ActionFailedException} that names the one at fault. */
    StageBlocks addStage(StageId stage, LineagePruner.StageTarget target) {
        Map<Rdd<?>, StageCode.Step> steps = new LinkedHashMap<>();
        collectSteps(target.rdd(), steps);
        Map<Integer, BroadcastValue<?>> broadcasts = new TreeMap<>();
        UnaryOperator<Object> replacer = part -> {
            if (part instanceof BroadcastValue<?> broadcast) {
                broadcasts.put(broadcast.id(), broadcast);
                return new StageCode.BroadcastReference(formatBroadcastFile(broadcast));
            }
            return part;
        };
        StoredBlock code;
        try {
            code = addBlock(
                    "code-" + stage,
                    "the partitioner or a closure",
                    () -> application.getCodec().writeObject(createStageCode(steps, target), replacer));
        } catch (ActionFailedException failure) {
            // The stage is one object graph, so serialize each step separately to identify the one that failed.
            steps.forEach((rdd, step) -> serialize(
                    "the closure of " + rdd.getName(),
                    () -> application.getCodec().writeObject(step, replacer)));
            throw failure;
        }
        return new StageBlocks(
                addBlock(RddTask.ARCHIVE_FILE, "the classes", application::getArchiveBlock),
                code,
                broadcasts.values().stream()
                        .map(broadcast -> addBlock(
                                formatBroadcastFile(broadcast),
                                "a broadcast value",
                                () -> application.getBroadcastBlock(broadcast)))
                        .toList());
    }

    StoredBlock addInput(PartitionId partition, PartitionInput input) {
        contents.put(formatInputFile(partition), input);
        return StoredBlock.ofDriver(formatInputFile(partition), input.getLength());
    }

    StoredBlock addSlice(PartitionId partition, List<?> slice) {
        return addBlock(formatInputFile(partition), "a parallelized collection", () -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            application.getCodec().writeRecords(slice.iterator(), bytes);
            return bytes.toByteArray();
        });
    }

    private StoredBlock addBlock(String file, String description, Serialization serialization) {
        PartitionInput content = contents.get(file);
        if (content == null) {
            content = new ByteArrayInput(serialize(description, serialization));
            contents.put(file, content);
        }
        return StoredBlock.ofDriver(file, content.getLength());
    }

    private byte[] serialize(String description, Serialization serialization) {
        try {
            return serialization.serialize();
        } catch (NotSerializableException e) {
            throw new ActionFailedException(
                    action + " failed: " + description + " contains a " + e.getMessage()
                            + ", which is not serializable",
                    e);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw new ActionFailedException(action + " failed: cannot serialize " + description + ": " + e, e);
        }
    }

    /** Includes the ancestors of cached datasets, so that a task can compute a partition that is lost later. */
    private static void collectSteps(Rdd<?> rdd, Map<Rdd<?>, StageCode.Step> steps) {
        if (steps.containsKey(rdd)) {
            return;
        }
        List<Rdd<?>> parents = rdd.getDerivation().parents();
        List<Integer> parentIds = parents.stream().map(Rdd::getId).toList();
        steps.put(
                rdd,
                switch (rdd.getDerivation()) {
                    case Derivation.Shuffle _, Derivation.FromSlices _ -> new StageCode.ReadRecords();
                    case Derivation.FromInput source -> new StageCode.ReadInput(source.reader());
                    case Derivation.Narrow narrow -> new StageCode.ApplyFunction(parentIds, narrow.function());
                    case Derivation.Union _ ->
                        new StageCode.SelectParent(
                                parentIds,
                                parents.stream().map(Rdd::getPartitionCount).toList());
                });
        if (!(rdd.getDerivation() instanceof Derivation.Shuffle)) {
            for (Rdd<?> parent : parents) {
                collectSteps(parent, steps);
            }
        }
    }

    private static StageCode createStageCode(Map<Rdd<?>, StageCode.Step> steps, LineagePruner.StageTarget target) {
        Map<Integer, StageCode.Step> stepsById = new HashMap<>();
        Set<Integer> cachedRddIds = new HashSet<>();
        steps.forEach((rdd, step) -> {
            stepsById.put(rdd.getId(), step);
            if (rdd.isCached()) {
                cachedRddIds.add(rdd.getId());
            }
        });
        StageCode.ShuffleWrite shuffleWrite = target.shuffle()
                .map(shuffle -> new StageCode.ShuffleWrite(
                        ((Derivation.Shuffle) shuffle.getDerivation()).selector(), shuffle.getPartitionCount()))
                .orElse(null);
        return new StageCode(stepsById, cachedRddIds, shuffleWrite);
    }

    private static String formatInputFile(PartitionId partition) {
        return "input-" + partition.rddId() + "-" + partition.index();
    }

    private static String formatBroadcastFile(BroadcastValue<?> broadcast) {
        return "broadcast-" + broadcast.id();
    }

    private static final class ByteArrayInput implements PartitionInput {
        private final byte[] bytes;

        ByteArrayInput(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public long getLength() {
            return bytes.length;
        }

        @Override
        public InputStream open(long offset) throws IOException {
            InputStream in = new ByteArrayInputStream(bytes);
            in.skipNBytes(offset);
            return in;
        }
    }
}
