package workbook.actors.internal;

import static java.util.Objects.requireNonNull;

import workbook.actors.api.Actor;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Directive;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.spi.FailureHandler;

/**
 * The failure path of one actor, in order: {@link #handleFailure} calls the {@link FailureHandler}, which calls
 * {@link #notifySupervisor}; the parent runs {@link #applySupervisorStrategy}; the handler applies the directive
 * through the remaining methods. Confined to the actor, except for {@code applySupervisorStrategy}.
 */
final class LocalActorLifecycle implements FailureHandler.ActorLifecycle {
    private final LocalActorRef actor;
    private final FailureHandler failureHandler;

    LocalActorLifecycle(LocalActorRef actor) {
        this.actor = actor;
        LocalActorSystem system = actor.getSystem();
        this.failureHandler =
                system.getFactory().createFailureHandler(this, system.getHost().clock());
    }

    void handleFailure(Object message, Exception cause) {
        failureHandler.onFailure(new FailureHandler.Failure(message, cause));
    }

    @Override
    public ActorRef self() {
        return actor;
    }

    @Override
    public void suspendMailbox() {
        actor.setSuspended(true);
    }

    @Override
    public void resumeMailbox() {
        runUnlessStopping(() -> actor.setSuspended(false));
    }

    @Override
    public void notifySupervisor(FailureHandler.Failure failure) {
        LocalActorRef parent = actor.getParent();
        // A parent with no instance is stopping or restarting, and has already requested that its children stop.
        parent.sendSystemMessage(
                () -> parent.getInstance().ifPresent(instance -> applySupervisorStrategy(instance, failure.cause())));
    }

    @Override
    public void stopChildren(Runnable onAllStopped) {
        actor.getLazyState().unwatchChildren();
        actor.stopChildren(() -> runUnlessStopping(onAllStopped));
    }

    @Override
    public void stopInstance() {
        actor.stopInstance();
    }

    @Override
    public void startInstance() {
        runUnlessStopping(() -> actor.startInstance("restarted"));
    }

    @Override
    public void cancelTimers() {
        actor.getLazyState().cancelTimers();
    }

    @Override
    public void stop() {
        actor.beginStop();
    }

    /** Runs in the parent's mailbox run, and sends the directive back to the failed actor. */
    private void applySupervisorStrategy(Actor parent, Throwable cause) {
        try {
            SupervisorStrategy strategy = parent.supervisorStrategy();
            Directive directive = requireNonNull(strategy.decider().apply(cause), "The decider returned null");
            actor.sendSystemMessage(() -> runUnlessStopping(() -> failureHandler.onDirective(directive, strategy)));
        } catch (RuntimeException deciderFailure) {
            actor.getParent().reportFailure(deciderFailure);
            actor.stop();
        }
    }

    /** Runs {@code step} only if the actor is alive: a stop request takes precedence at every step of a restart. */
    private void runUnlessStopping(Runnable step) {
        if (actor.isAlive()) {
            step.run();
        }
    }
}
