package workbook.integrations.pekko;

import java.util.function.Supplier;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorInitializationException;
import org.apache.pekko.actor.OneForOneStrategy;
import org.apache.pekko.japi.pf.DeciderBuilder;
import workbook.actors.api.Actor;
import workbook.actors.api.Behavior;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.Terminated;

/**
 * A Pekko actor that wraps one workbook {@link Actor} instance. It forwards {@code preStart} and {@code postStop}, and
 * does not override {@code preRestart} or {@code postRestart}, so restarts follow Pekko's behavior. Confined to the
 * actor.
 */
final class ActorAdapter extends AbstractActorWithTimers {
    private final AdapterContext adapterContext;
    private final Actor actor;

    private ActorAdapter(Props props, AdapterContext adapterContext) {
        this.adapterContext = adapterContext;
        actor = callReportingFailure(() -> props.newActor(new PekkoContext(this, adapterContext)));
    }

    static org.apache.pekko.actor.Props createProps(Props props, AdapterContext adapterContext) {
        return org.apache.pekko.actor.Props.create(ActorAdapter.class, () -> new ActorAdapter(props, adapterContext));
    }

    @Override
    public void preStart() throws Exception {
        runReportingFailure(actor::preStart);
    }

    @Override
    public Receive createReceive() {
        return toReceive(actor);
    }

    @Override
    public void postStop() throws Exception {
        runReportingFailure(actor::postStop);
    }

    /** Unsubscribes before {@code postStop}, because Pekko does so asynchronously. Not called on a restart. */
    @Override
    public void aroundPostStop() {
        getContext().getSystem().getEventStream().unsubscribe(getSelf());
        super.aroundPostStop();
    }

    @Override
    public org.apache.pekko.actor.SupervisorStrategy supervisorStrategy() {
        SupervisorStrategy strategy = callReportingFailure(actor::supervisorStrategy);
        return new OneForOneStrategy(
                strategy.maxRestarts(),
                strategy.window(),
                DeciderBuilder.match(
                                ActorInitializationException.class,
                                cause -> org.apache.pekko.actor.SupervisorStrategy.stop())
                        .matchAny(cause -> selectDirective(strategy, cause))
                        .build());
    }

    Receive toReceive(Behavior behavior) {
        return receiveBuilder()
                .matchAny(message -> runReportingFailure(() -> behavior.receive(translateMessage(message))))
                .build();
    }

    private Object translateMessage(Object message) {
        return message instanceof org.apache.pekko.actor.Terminated terminated
                ? new Terminated(adapterContext.wrapRef(terminated.actor()))
                : message;
    }

    private org.apache.pekko.actor.SupervisorStrategy.Directive selectDirective(
            SupervisorStrategy strategy, Throwable cause) {
        return switch (callReportingFailure(() -> strategy.decider().apply(cause))) {
            case RESUME -> org.apache.pekko.actor.SupervisorStrategy.resume();
            case RESTART -> org.apache.pekko.actor.SupervisorStrategy.restart();
            case STOP -> org.apache.pekko.actor.SupervisorStrategy.stop();
        };
    }

    /** Returns {@code supplier}'s result. Wraps any failure, as Pekko escalates an {@code Error} to system shutdown. */
    private <T> T callReportingFailure(Supplier<T> supplier) {
        try {
            return supplier.get();
        } catch (RuntimeException | Error failure) {
            reportFailure(failure);
            throw new IllegalStateException(failure);
        }
    }

    /** Runs {@code action}, and publishes any failure as {@link SystemEvent.ActorFailed}. Pekko only logs it. */
    private void runReportingFailure(ThrowingRunnable action) throws Exception {
        try {
            action.run();
        } catch (Exception failure) {
            reportFailure(failure);
            throw failure;
        } catch (Error fatal) {
            // Do not rethrow: Pekko would terminate the system or the JVM before the node reports the cause.
            reportFailure(fatal);
            getContext().stop(getSelf());
        }
    }

    private void reportFailure(Throwable failure) {
        adapterContext
                .listeners()
                .publishEvent(new SystemEvent.ActorFailed(
                        PekkoPaths.fromPekko(getSelf().path()), failure));
    }

    @FunctionalInterface
    private interface ThrowingRunnable {
        void run() throws Exception;
    }
}
