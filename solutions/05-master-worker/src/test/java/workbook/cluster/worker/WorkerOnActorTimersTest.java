package workbook.cluster.worker;

import workbook.actors.ActorTimers;
import workbook.actors.api.testing.TestActorContext;

/** Runs the tests of exercise 5.3 with the {@code ActorTimers} implementation. */
class WorkerOnActorTimersTest extends WorkerTest {
    @Override
    TestActorContext createContext() {
        return new TestActorContext((time, actor) ->
                new ActorTimers(time, tick -> tick.takeMessage().ifPresent(actor)));
    }
}
