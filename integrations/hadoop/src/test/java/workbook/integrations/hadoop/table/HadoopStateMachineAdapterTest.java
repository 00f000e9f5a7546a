package workbook.integrations.hadoop.table;

import workbook.machines.table.StateMachine;
import workbook.machines.table.TableStateMachineTest;
import workbook.machines.table.TransitionListener;
import workbook.machines.table.TransitionTable;
import workbook.testkit.conformance.ExpectedDifferences;

/** Runs the tests of exercise 3.3 on Hadoop's state machine. */
@ExpectedDifferences(StateMachineDifferencesTest.class)
class HadoopStateMachineAdapterTest extends TableStateMachineTest {
    @Override
    protected <O, S extends Enum<S>, T extends Enum<T>, E> StateMachine<S, T, E> createMachine(
            TransitionTable<O, S, T, E> table, O operand, TransitionListener<S, T> listener) {
        return new HadoopStateMachineAdapter<>(table, operand, listener);
    }
}
