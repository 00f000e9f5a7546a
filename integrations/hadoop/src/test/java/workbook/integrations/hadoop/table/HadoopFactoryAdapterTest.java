package workbook.integrations.hadoop.table;

import workbook.machines.table.StateMachineFactoryTest;
import workbook.machines.table.TransitionTableBuilder;
import workbook.testkit.conformance.ExpectedDifferences;

/** Runs the tests of exercise 3.2 on Hadoop's {@code StateMachineFactory}. */
@ExpectedDifferences(StateMachineDifferencesTest.class)
class HadoopFactoryAdapterTest extends StateMachineFactoryTest {
    @Override
    protected <O, S extends Enum<S>, T extends Enum<T>, E> TransitionTableBuilder<O, S, T, E> createFactory() {
        return new HadoopFactoryAdapter<>();
    }
}
