package workbook.integrations.hadoop.dispatch;

import workbook.dispatch.EventHandlerRegistry;
import workbook.dispatch.HandlerRegistryTest;
import workbook.testkit.conformance.ExpectedDifferences;

/** Runs the tests of exercise 2.1 on Hadoop's dispatcher. */
@ExpectedDifferences(DispatcherDifferencesTest.class)
class HadoopRegistryAdapterTest extends HandlerRegistryTest {
    @Override
    protected EventHandlerRegistry createRegistry() {
        return new HadoopRegistryAdapter();
    }
}
