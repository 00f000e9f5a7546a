package workbook.actors;

import workbook.actors.api.Directive;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.spi.FailureHandler;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;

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
    // @drop window-state 3
    private MonotonicTime windowStart = MonotonicTime.START;
    private int restartCount;
    // @end

    public FaultHandling(ActorLifecycle actor, Clock clock) {
        this.actor = actor;
        this.clock = clock;
    }

    @Override
    public void onFailure(Failure failure) {
        // @todo on-failure 1 report the failure
        // @say The actor's state may be inconsistent, and the directive arrives later.
        actor.suspendMailbox();
        actor.notifySupervisor(failure);
        // @end
    }

    @Override
    public void onDirective(Directive directive, SupervisorStrategy strategy) {
        // @todo on-directive 1 apply the directive
        // @say Switch on directive. For RESTART, call restartOrStop (steps 2 and 3).
        switch (directive) {
            case RESUME -> actor.resumeMailbox();
            case RESTART -> restartOrStop(strategy);
            case STOP -> actor.stop();
        }
        // @end
    }

    private void restart() {
        // @todo restart 2 restart the actor
        // @say Follow rule 17. The new instance may reuse the names of the old children.
        actor.stopChildren(() -> {
            actor.stopInstance();
            actor.cancelTimers();
            actor.startInstance();
            actor.resumeMailbox();
        });
        // @end
    }

    private void restartOrStop(SupervisorStrategy strategy) {
        // @swap over-limit 3
        // @with // TODO 4.7, step 3: Stop the actor if this restart exceeds maxRestarts. About 13 lines.
        // @with restart();
        // @part window
        MonotonicTime now = clock.now();
        if (restartCount == 0 || now.durationSince(windowStart).compareTo(strategy.window()) >= 0) {
            windowStart = now;
            restartCount = 0;
        }
        // @end
        // @part limit
        restartCount++;
        if (restartCount > strategy.maxRestarts()) {
            actor.stop();
        } else {
            restart();
        }
        // @end
        // @end
    }
}
