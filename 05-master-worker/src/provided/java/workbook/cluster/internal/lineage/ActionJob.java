package workbook.cluster.internal.lineage;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.StageId;
import workbook.calls.api.TaskId;
import workbook.cluster.internal.compute.BlockCodec;
import workbook.cluster.internal.compute.BlockIterator;
import workbook.cluster.internal.compute.PartitionId;
import workbook.cluster.internal.compute.RddTask;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.plan.StagePlan;
import workbook.cluster.plan.StagePlanner;
import workbook.kit.InvalidInputException;
import workbook.rdd.spi.ActionFailedException;
import workbook.rdd.spi.Derivation;
import workbook.rdd.spi.Rdd;
import workbook.rdd.spi.RddBackend;

/** An action of an application: computes some partitions of a dataset from the blocks that already exist. */
public final class ActionJob implements JobDefinition {
    private record StageDefinition(LineagePruner.StageTarget target, DriverBlocks.StageBlocks blocks) {}

    /** Per stage, because the job may hold a later stage's task until an earlier stage is complete again. */
    private record CacheClaim(StageId stage, PartitionId partition) {}

    private record CommittedOutput(List<AttemptId> attempts, TempFileGroup files) {}

    private final String action;
    private final Rdd<?> rdd;
    private final List<Integer> partitions;
    private final BlockTracker blocks;
    private final BlockCodec codec;
    private final DriverBlocks driverBlocks;
    private final List<StageDefinition> stages = new ArrayList<>();

    /** The map outputs that the current plan computes, as a shuffle's id and a partition of its parent. */
    private final Set<PartitionId> plannedMapOutputs = new HashSet<>();

    /** The task that computes each missing cached partition, which two tasks of a union can both need. */
    private final Map<CacheClaim, TaskId> cacheClaims = new HashMap<>();

    private final Map<AttemptId, Long> resultLengths = new HashMap<>();
    private @Nullable CommittedOutput committedOutput;

    /** {@code partitions} must not be empty. */
    public ActionJob(String action, Rdd<?> rdd, List<Integer> partitions, ApplicationState application) {
        this.action = action;
        this.rdd = rdd;
        this.partitions = List.copyOf(partitions);
        this.blocks = application.getBlocks();
        this.codec = application.getCodec();
        this.driverBlocks = new DriverBlocks(action, application);
    }

    public String getAction() {
        return action;
    }

    @Override
    public List<PlannedStage> planStages(JobId job, StagePlanner planner) {
        stages.clear();
        plannedMapOutputs.clear();
        LineagePruner pruner = new LineagePruner(blocks);
        List<PlannedStage> planned = new ArrayList<>();
        List<StagePlan> plans;
        try {
            plans = planner.planStages(pruner.createGraph(action, rdd, partitions));
        } catch (StackOverflowError e) {
            throw toJobFailure("its lineage is too deep. Run an action on a cached dataset every few iterations", null);
        }
        for (StagePlan plan : plans) {
            Stage stage = plan.toStage(job.getStageId(stages.size()));
            LineagePruner.StageTarget target = pruner.getTarget(plan);
            int rddId = target.shuffle().map(Rdd::getId).orElse(rdd.getId());
            stages.add(new StageDefinition(target, driverBlocks.addStage(stage.id(), target)));
            if (target.shuffle().isPresent()) {
                target.partitions().forEach(index -> plannedMapOutputs.add(new PartitionId(rddId, index)));
            }
            planned.add(new PlannedStage(
                    stage,
                    rddId,
                    pruner.getShuffleIds(plan),
                    target.partitions(),
                    target.rdd().getPartitionCount()));
        }
        return planned;
    }

    @Override
    public TaskResolution resolveTask(TaskId task) {
        StageDefinition stage = stages.get(task.stage().index());
        int index = stage.target().partitions().get(task.index());
        InputResolver resolver = new InputResolver();
        resolver.visitPartition(stage.target().rdd(), index);
        List<CacheClaim> claims = resolver.missingCachedPartitions.stream()
                .map(partition -> new CacheClaim(task.stage(), partition))
                .toList();
        releaseClaims(task);
        if (resolver.planOutdated) {
            return new TaskResolution.PlanOutdated();
        }
        if (resolver.waiting) {
            return new TaskResolution.Waiting();
        }
        if (claims.stream().anyMatch(cacheClaims::containsKey)) {
            return new TaskResolution.AwaitingCache();
        }
        claims.forEach(claim -> cacheClaims.put(claim, task));
        List<StoredBlock> inputs =
                new ArrayList<>(List.of(stage.blocks().archive(), stage.blocks().code()));
        inputs.addAll(stage.blocks().broadcasts());
        inputs.addAll(resolver.inputs);
        RddTask description = new RddTask(
                new PartitionId(stage.target().rdd().getId(), index),
                stage.blocks().code().block().file(),
                getFileNames(stage.blocks().broadcasts()),
                resolver.bindings);
        return new TaskResolution.Ready(new TaskCode.Submitted(description), inputs);
    }

    @Override
    public void registerOutput(AttemptId attempt, TaskOutput output) {
        LineagePruner.StageTarget target =
                stages.get(attempt.task().stage().index()).target();
        int index = target.partitions().get(attempt.task().index());
        target.shuffle()
                .ifPresentOrElse(
                        shuffle -> blocks.registerMapOutput(shuffle.getId(), index, attempt, output.index()),
                        () -> resultLengths.put(attempt, output.index().getLength(0)));
        output.cachedPartitions().forEach(cached -> blocks.registerCachedPartition(cached, attempt));
        releaseClaims(attempt.task());
    }

    @Override
    public InputStream openDriverBlock(String file, long offset) throws IOException {
        return driverBlocks.open(file, offset);
    }

    /** Any other error fails only the attempt, and a killed attempt of an earlier action can cause one. */
    @Override
    public Optional<RuntimeException> toInputFailure(Throwable cause) {
        return cause instanceof InvalidInputException invalid ? Optional.of(invalid) : Optional.empty();
    }

    /** Only the task knows which of its files it was reading, so its {@link TaskFailedException} names the file. */
    @Override
    public String describeInput(TaskId task) {
        return "";
    }

    /** Only retains the files, so that {@link #readResults} can deserialize them on the application's thread. */
    @Override
    public void commitOutput(List<AttemptId> attempts, TempFileGroup partFiles) {
        committedOutput = new CommittedOutput(attempts, partFiles);
    }

    @Override
    public RuntimeException toJobFailure(String reason, @Nullable Throwable cause) {
        return cause instanceof InvalidInputException invalid
                ? invalid
                : new ActionFailedException(action + " failed: " + reason, cause);
    }

    @Override
    public Optional<TaskFailedException> readFailure(byte[] block) {
        try {
            return Optional.of((TaskFailedException)
                    codec.readObject(new ByteArrayInputStream(block), block.length, UnaryOperator.identity()));
        } catch (IOException | ClassCastException _) {
            return Optional.empty();
        }
    }

    /** Passes each partition of the committed result to {@code handler}, and then discards the result's files. */
    public <T> void readResults(RddBackend.ResultHandler<T> handler) {
        CommittedOutput output = requireNonNull(committedOutput, "The job succeeded without committing its output");
        try {
            for (AttemptId attempt : output.attempts()) {
                try (BlockIterator<T> records = codec.readRecords(
                        output.files().openFile(attempt.toString()), requireNonNull(resultLengths.get(attempt)))) {
                    handler.handlePartition(partitions.get(attempt.task().index()), records);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            output.files().discardFiles();
        }
    }

    private void releaseClaims(TaskId task) {
        cacheClaims.values().removeIf(task::equals);
    }

    private static List<String> getFileNames(List<StoredBlock> storedBlocks) {
        return storedBlocks.stream().map(stored -> stored.block().file()).toList();
    }

    /** Finds the blocks from which a task computes its partition. */
    private final class InputResolver {
        private final Set<PartitionId> visited = new HashSet<>();
        private final List<RddTask.Binding> bindings = new ArrayList<>();
        private final List<StoredBlock> inputs = new ArrayList<>();
        private final List<PartitionId> missingCachedPartitions = new ArrayList<>();
        private boolean waiting;
        private boolean planOutdated;

        void visitPartition(Rdd<?> dataset, int index) {
            PartitionId partition = new PartitionId(dataset.getId(), index);
            if (!visited.add(partition)) {
                return;
            }
            Optional<StoredBlock> cached = blocks.findCachedPartition(partition);
            if (cached.isPresent()) {
                bindBlocks(partition, true, List.of(cached.get()));
                return;
            }
            if (dataset.isCached()) {
                missingCachedPartitions.add(partition);
            }
            switch (dataset.getDerivation()) {
                case Derivation.FromInput source ->
                    bindBlocks(
                            partition,
                            false,
                            List.of(driverBlocks.addInput(
                                    partition, source.inputs().get(index))));
                case Derivation.FromSlices source ->
                    bindBlocks(
                            partition,
                            false,
                            List.of(driverBlocks.addSlice(
                                    partition, source.slices().get(index))));
                case Derivation.Shuffle shuffle ->
                    bindShuffleBlocks(partition, shuffle.parent().getPartitionCount());
                case Derivation.Narrow _, Derivation.Union _ ->
                    LineagePruner.visitNarrowParents(dataset, index, this::visitPartition);
            }
        }

        private void bindShuffleBlocks(PartitionId partition, int mapCount) {
            List<StoredBlock> found = new ArrayList<>();
            for (int mapPartition = 0; mapPartition < mapCount; mapPartition++) {
                Optional<StoredBlock> block =
                        blocks.findShuffleBlock(partition.rddId(), mapPartition, partition.index());
                if (block.isEmpty()) {
                    waiting = true;
                    planOutdated |= !plannedMapOutputs.contains(new PartitionId(partition.rddId(), mapPartition));
                } else if (block.get().block().length() > 0) {
                    found.add(block.get());
                }
            }
            bindBlocks(partition, false, found);
        }

        private void bindBlocks(PartitionId partition, boolean cached, List<StoredBlock> found) {
            bindings.add(new RddTask.Binding(partition, cached, getFileNames(found)));
            inputs.addAll(found);
        }
    }
}
