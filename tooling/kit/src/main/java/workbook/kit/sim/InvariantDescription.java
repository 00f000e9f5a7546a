package workbook.kit.sim;

/**
 * The description of an invariant in a failure report.
 *
 * @param statement the invariant, such as "Rule 3: a worker whose heartbeats arrive in time stays registered."
 * @param question a debugging hint, such as "was the worker or the master paused?"
 */
public record InvariantDescription(String statement, String question) {}
