package workbook.cluster.internal.executor;

import workbook.calls.internal.task.InputError;
import workbook.cluster.internal.compute.RddTaskRunner;
import workbook.cluster.internal.compute.TaskOutput;

/** The result of an attempt on its executor. */
public sealed interface TaskEndReason {
    /** The executor serves the output as a file that is named after the attempt. */
    record Succeeded(TaskOutput output) implements TaskEndReason {}

    /** A failure that a retry may not repeat. */
    record Failed(String reason) implements TaskEndReason {}

    /** An application's task threw {@code exception}, which {@link RddTaskRunner#serializeFailure} serialized. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
    record ExceptionThrown(String reason, byte[] exception) implements TaskEndReason {}

    /** The input named {@code file} could not be fetched. */
    record FetchFailed(String file, String reason) implements TaskEndReason {}

    /** The input is invalid, so every retry would fail. */
    record InvalidInput(InputError error) implements TaskEndReason {}
}
