package workbook.cluster.internal.executor;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.calls.api.AttemptId;
import workbook.calls.internal.task.InputSplitException;
import workbook.calls.internal.task.PartitionIndex;
import workbook.calls.internal.task.SortedRunSource;
import workbook.calls.internal.task.TaskBody;
import workbook.cluster.internal.compute.RddTask;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.compute.TaskCode;
import workbook.cluster.internal.compute.TaskFailedException;
import workbook.cluster.internal.compute.TaskFiles;
import workbook.cluster.internal.compute.TaskOutput;
import workbook.cluster.internal.executor.TaskMessage.LaunchTask;
import workbook.cluster.internal.transfer.Block;
import workbook.cluster.internal.transfer.BlockFetcher;
import workbook.cluster.internal.transfer.FailureMessages;
import workbook.cluster.internal.transfer.TempFileGroup;
import workbook.cluster.internal.transfer.TransferSettings;

/**
 * Runs one attempt: fetches its inputs sequentially, computes on an I/O thread, reports to the executor, and stops.
 * Stopping this actor kills the attempt. Mutable state is confined to the actor.
 */
final class AttemptRunner extends Actor {
    /** Sent to the executor when {@code attempt} has fetched all its inputs. */
    record InputsFetched(AttemptId attempt) {}

    record AttemptFinished(AttemptId attempt, TaskEndReason endReason) {}

    private record InputBlock(ActorRef owner, Block block) {}

    private record ComputeFailed(Throwable cause) {}

    private final LaunchTask launchMessage;
    private final List<InputBlock> inputs;
    private final TempFileGroup inputFiles;
    private final TempFileGroup output;
    private final TaskBody taskBody;
    private final Optional<RddTaskRunner> rddRunner;
    private final TransferSettings transferSettings;
    private final ErrorLog errorLog;
    private int fetchedCount;

    AttemptRunner(
            LaunchTask launchMessage,
            TempFileGroup inputFiles,
            TempFileGroup output,
            TaskBody taskBody,
            Optional<RddTaskRunner> rddRunner,
            TransferSettings transferSettings,
            ErrorLog errorLog) {
        this.launchMessage = launchMessage;
        this.inputs = launchMessage.inputs().stream()
                .flatMap(source -> source.blocks().stream().map(block -> new InputBlock(source.owner(), block)))
                .filter(input -> rddRunner.isEmpty()
                        || !rddRunner.get().isLoaded(input.block().file()))
                .toList();
        this.inputFiles = inputFiles;
        this.output = output;
        this.taskBody = taskBody;
        this.rddRunner = rddRunner;
        this.transferSettings = transferSettings;
        this.errorLog = errorLog;
    }

    @Override
    public void preStart() {
        if (launchMessage.code() instanceof TaskCode.Submitted && rddRunner.isEmpty()) {
            finishAttempt(new TaskEndReason.Failed("the worker was started without --allow-code"));
        } else {
            fetchOrCompute();
        }
    }

    @Override
    public void receive(Object message) {
        switch (message) {
            case BlockFetcher.FetchSucceeded _ -> {
                fetchedCount++;
                fetchOrCompute();
            }
            case BlockFetcher.SourceFailed failure -> failFetch(inputs.get(fetchedCount), failure.reason());
            case BlockFetcher.WriteFailed failure -> failAttempt(failure.cause());
            case ComputeFailed failure -> failAttempt(failure.cause());
            case TaskEndReason endReason -> finishAttempt(endReason);
            default -> unhandled(message);
        }
    }

    @Override
    public void postStop() {
        inputFiles.discardFiles();
    }

    private void fetchOrCompute() {
        if (fetchedCount < inputs.size()) {
            InputBlock next = inputs.get(fetchedCount);
            context().actorOf(BlockFetcher.createProps(next.owner(), next.block(), inputFiles, transferSettings));
        } else {
            context().parent().tell(new InputsFetched(launchMessage.attempt()));
            context().runBlocking(this::runTask, AttemptRunner::toEndReason);
        }
    }

    private TaskEndReason runTask() throws IOException {
        return switch (launchMessage.code()) {
            case TaskCode.BuiltIn task -> new TaskEndReason.Succeeded(new TaskOutput(runBuiltInTask(task), List.of()));
            case TaskCode.Submitted(RddTask task) -> runRddTask(task, rddRunner.orElseThrow());
        };
    }

    private TaskEndReason runRddTask(RddTask task, RddTaskRunner runner) throws IOException {
        TaskFiles files = TaskFiles.of(
                inputs.stream().map(InputBlock::block).toList(),
                block -> inputFiles.openFile(block.file()),
                output,
                output,
                inputFiles);
        try {
            return new TaskEndReason.Succeeded(runner.runTask(launchMessage.attempt(), task, files));
        } catch (TaskFailedException failure) {
            return new TaskEndReason.ExceptionThrown(failure.formatReason(), runner.serializeFailure(failure));
        }
    }

    private PartitionIndex runBuiltInTask(TaskCode.BuiltIn task) throws IOException {
        List<SortedRunSource> files = inputs.stream()
                .<SortedRunSource>map(
                        input -> () -> inputFiles.openFile(input.block().file()))
                .toList();
        try (OutputStream out = output.createFile(launchMessage.attempt().toString())) {
            if (task.split().isEmpty()) {
                return taskBody.runMerge(task.operation(), files, out);
            }
            try (InputStream bytes = files.get(0).open()) {
                return taskBody.runMap(task.split().get(), bytes, task.partitionCount(), out);
            }
        }
    }

    private static Object toEndReason(Throwable failure) {
        return failure instanceof InputSplitException input
                ? new TaskEndReason.InvalidInput(input.getError())
                : new ComputeFailed(failure);
    }

    private void failAttempt(Throwable cause) {
        errorLog.logError(launchMessage.attempt() + " failed", cause);
        finishAttempt(new TaskEndReason.Failed(FailureMessages.formatFailure(cause)));
    }

    private void failFetch(InputBlock input, String reason) {
        String file = input.block().file();
        errorLog.logError(
                launchMessage.attempt() + " cannot fetch " + file + " from " + input.owner(), new IOException(reason));
        finishAttempt(new TaskEndReason.FetchFailed(file, reason));
    }

    private void finishAttempt(TaskEndReason endReason) {
        context().parent().tell(new AttemptFinished(launchMessage.attempt(), endReason));
        context().stop(self());
    }
}
