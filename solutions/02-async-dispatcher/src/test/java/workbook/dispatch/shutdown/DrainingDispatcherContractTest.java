package workbook.dispatch.shutdown;

import workbook.dispatch.AsyncDispatcherTest;
import workbook.dispatch.Dispatcher;
import workbook.dispatch.ErrorPolicy;
import workbook.dispatch.Event;
import workbook.dispatch.EventHandler;
import workbook.dispatch.EventQueue;

/** Runs exercise 2.2's tests on a {@link DrainingDispatcher} that wraps the real dispatcher and queue. */
class DrainingDispatcherContractTest extends AsyncDispatcherTest {
    @Override
    protected Dispatcher createDispatcher(EventQueue queue, EventHandler<Event<?>> handler, ErrorPolicy policy) {
        return new DrainingDispatcher(handler, innerHandler -> super.createDispatcher(queue, innerHandler, policy));
    }
}
