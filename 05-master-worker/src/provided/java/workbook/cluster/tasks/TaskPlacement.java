package workbook.cluster.tasks;

import workbook.calls.api.AttemptId;
import workbook.cluster.api.protocol.ExecutorId;

/** The assignment of {@code attempt} to one core of {@code executor}. */
public record TaskPlacement(AttemptId attempt, ExecutorId executor) {}
