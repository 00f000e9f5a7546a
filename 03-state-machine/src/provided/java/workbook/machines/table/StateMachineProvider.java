package workbook.machines.table;

/** Creates a state machine for an operand, so that the operand does not depend on the table or the listener. */
@FunctionalInterface
public interface StateMachineProvider<O, S extends Enum<S>, T extends Enum<T>, E> {
    StateMachine<S, T, E> createMachine(O operand);
}
