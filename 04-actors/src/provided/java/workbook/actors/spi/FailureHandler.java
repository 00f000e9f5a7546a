package workbook.actors.spi;

import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.SupervisorStrategy;

/** Handles the failures of one actor. Confined to the actor. */
public interface FailureHandler {
    /** A handler threw {@code cause} while it was handling {@code message}. */
    record Failure(Object message, Throwable cause) {}

    void onFailure(Failure failure);

    /** Applies the parent's response to {@link ActorLifecycle#notifySupervisor}. */
    void onDirective(Directive directive, SupervisorStrategy strategy);

    /** The lifecycle operations on the failed actor. */
    interface ActorLifecycle {
        ActorRef self();

        /** Stops delivering messages, which stay queued. The parent's directive is still delivered. */
        void suspendMailbox();

        void resumeMailbox();

        /** Reports {@code failure} to the parent. A later mailbox run calls {@link FailureHandler#onDirective}. */
        void notifySupervisor(Failure failure);

        /** Stops the children, then runs {@code onAllStopped}, possibly in a later mailbox run. */
        void stopChildren(Runnable onAllStopped);

        /** Calls the instance's {@code postStop} and discards the instance. */
        void stopInstance();

        /** Creates a new instance and calls its {@code preStart}. If either throws, the actor stops. */
        void startInstance();

        void cancelTimers();

        /** Stops the actor permanently, with its children and timers. */
        void stop();
    }
}
