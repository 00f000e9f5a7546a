package workbook.integrations.benchmarks.machines;

/**
 * An event that a state machine received, and the resulting state.
 *
 * @param machineIndex the zero-based index among the machines that use the same transition table
 */
record RecordedTransition<S extends Enum<S>, T extends Enum<T>>(int machineIndex, T type, S to) {}
