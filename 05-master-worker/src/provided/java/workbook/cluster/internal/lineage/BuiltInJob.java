package workbook.cluster.internal.lineage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.api.Stage;
import workbook.calls.api.TaskId;
import workbook.calls.internal.task.InputSplit;
import workbook.calls.internal.task.InputSplitException;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.transfer.FailureMessages;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.plan.StagePlan;
import workbook.cluster.plan.StagePlanner;
import workbook.kit.Plural;
import workbook.kit.RunFailedException;

/** A built-in job, in which the first stage reads the splits and every other stage reads the previous one. */
public final class BuiltInJob implements JobDefinition {
    private final JobFiles files;
    private final BlockTracker blocks;
    private final Map<String, Integer> splitIndexesByName = new HashMap<>();
    private final List<Stage> stages = new ArrayList<>();

    public BuiltInJob(JobFiles files, BlockTracker blocks) {
        this.files = files;
        this.blocks = blocks;
        IntStream.range(0, files.getSplits().size())
                .forEach(split -> splitIndexesByName.put(formatSplitName(split), split));
    }

    /** A stage's index is also the id of the shuffle that it writes. */
    @Override
    public List<PlannedStage> planStages(JobId job, StagePlanner planner) {
        stages.clear();
        List<PlannedStage> planned = new ArrayList<>();
        for (StagePlan plan : planner.planStages(files.getGraph())) {
            int index = stages.size();
            Stage stage = plan.toStage(job.getStageId(index));
            stages.add(stage);
            planned.add(new PlannedStage(
                    stage,
                    index,
                    index == 0 ? List.of() : List.of(index - 1),
                    IntStream.range(0, stage.taskCount()).boxed().toList(),
                    stage.taskCount()));
        }
        return planned;
    }

    @Override
    public TaskResolution resolveTask(TaskId task) {
        int stage = task.stage().index();
        Optional<InputSplit> split = stage == 0 ? Optional.of(files.getSplits().get(task.index())) : Optional.empty();
        List<StoredBlock> inputs = new ArrayList<>();
        if (split.isPresent()) {
            inputs.add(StoredBlock.ofDriver(
                    formatSplitName(task.index()), split.get().getLength()));
        } else {
            for (int map = 0; map < stages.get(stage - 1).taskCount(); map++) {
                Optional<StoredBlock> block = blocks.findShuffleBlock(stage - 1, map, task.index());
                if (block.isEmpty()) {
                    return new TaskResolution.Waiting();
                }
                inputs.add(block.get());
            }
        }
        int partitionCount =
                stage == stages.size() - 1 ? 1 : stages.get(stage + 1).taskCount();
        return new TaskResolution.Ready(
                new TaskCode.BuiltIn(stages.get(stage).operation(), split, partitionCount), inputs);
    }

    @Override
    public void registerOutput(AttemptId attempt, TaskOutput output) {
        blocks.registerMapOutput(attempt.task().stage().index(), attempt.task().index(), attempt, output.index());
    }

    @Override
    public InputStream openDriverBlock(String file, long offset) throws IOException {
        Integer split = splitIndexesByName.get(file);
        if (split == null) {
            throw new NoSuchFileException(file);
        }
        return files.openSplit(split, offset);
    }

    @Override
    public Optional<RuntimeException> toInputFailure(Throwable cause) {
        return Optional.of(
                cause instanceof InputSplitException input
                        ? files.toInputException(input.getError())
                        : new RunFailedException(
                                "the input could not be read: " + FailureMessages.formatFailure(cause)));
    }

    @Override
    public RuntimeException toJobFailure(String reason, @Nullable Throwable cause) {
        return new RunFailedException("the job failed: " + reason);
    }

    /** A built-in job has no code token, so it deserializes nothing. */
    @Override
    public Optional<TaskFailedException> readFailure(byte[] block) {
        return Optional.empty();
    }

    @Override
    public String describeInput(TaskId task) {
        List<InputSplit.FileSegment> segments =
                task.stage().index() == 0 ? files.getSplits().get(task.index()).segments() : List.of();
        if (segments.isEmpty()) {
            return "";
        }
        String otherFiles = segments.size() == 1 ? "" : " and " + Plural.of(segments.size() - 1, "more file");
        return " (input: " + files.getInputName(segments.getFirst().fileIndex()) + otherFiles + ")";
    }

    @Override
    public void commitOutput(List<AttemptId> attempts, TempFileGroup partFiles) throws IOException {
        files.commitOutput(attempts, partFiles);
    }

    private static String formatSplitName(int split) {
        return "split-" + split;
    }
}
