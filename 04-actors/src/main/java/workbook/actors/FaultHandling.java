package workbook.actors;

import workbook.actors.api.Directive;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.spi.FailureHandler;
import workbook.kit.Todo;
import workbook.kit.time.Clock;

/**
 * Exercise 4.7. Handles the failures of one actor, across all its instances. Confined to the actor.
 *
 * <ul>
 *   <li>Rule 16: a failed actor is suspended before its parent is notified, and until the directive arrives. The failed
 *       message is not retried. A resume only resumes the mailbox. A stop needs only {@code actor.stop()}.
 *   <li>Rule 17: a restart keeps only the ref and the mailbox. In order: the children stop, the old instance stops, its
 *       timers are cancelled (including any that {@code postStop} started), and a new instance starts.
 *   <li>Rule 18: a restart that would exceed {@code maxRestarts} within {@code window} stops the actor. A restart
 *       starts a window if none is active. The window expires when its full duration has elapsed. A resume does not
 *       count. The time of a restart is when its directive arrives.
 * </ul>
 *
 * <p>If the strategy changes, the new limit applies at the latest from the next window. Assume that {@code window} is
 * at most a few years, and that adding it to a time does not overflow.
 */
public final class FaultHandling implements FailureHandler {
    private final ActorLifecycle actor;
    private final Clock clock;

    public FaultHandling(ActorLifecycle actor, Clock clock) {
        this.actor = actor;
        this.clock = clock;
    }

    @Override
    public void onFailure(Failure failure) {
        // TODO 4.7, step 1: The actor's state may be inconsistent, and the directive arrives later. About 2 lines.
        throw new Todo("4.7", "report the failure");
    }

    @Override
    public void onDirective(Directive directive, SupervisorStrategy strategy) {
        // TODO 4.7, step 1: Switch on directive. For RESTART, call restartOrStop (steps 2 and 3). About 5 lines.
        throw new Todo("4.7", "apply the directive");
    }

    private void restart() {
        // TODO 4.7, step 2: Follow rule 17. The new instance may reuse the names of the old children. About 6 lines.
        throw new Todo("4.7", "restart the actor");
    }

    private void restartOrStop(SupervisorStrategy strategy) {
        // TODO 4.7, step 3: Stop the actor if this restart exceeds maxRestarts. About 13 lines.
        restart();
    }
}
