package workbook.cluster.master;

import workbook.actors.ActorTimers;
import workbook.actors.api.testing.TestActorContext;

/** Runs the tests of exercise 5.2 with the {@code ActorTimers} implementation. */
class MasterOnActorTimersTest extends MasterTest {
    @Override
    TestActorContext createContext() {
        return new TestActorContext((time, actor) ->
                new ActorTimers(time, tick -> tick.takeMessage().ifPresent(actor)));
    }
}
