package workbook.actors.demo.web;

import workbook.actors.api.Actor;
import workbook.actors.api.Directive;
import workbook.actors.api.Props;
import workbook.actors.api.SupervisorStrategy;
import workbook.kit.trace.Trace;

/** Wraps an actor. It throws on {@link Crash}, and traces the directives for its children. */
final class FaultInjectingActor extends Actor {
    record Crash() {}

    private final Actor delegate;
    private final SupervisorStrategy strategy;

    private FaultInjectingActor(Props props, SupervisorStrategy strategy) {
        this.delegate = props.newActor(context());
        this.strategy = strategy;
    }

    static Props of(Props props, SupervisorStrategy strategy) {
        return Props.of(() -> new FaultInjectingActor(props, strategy));
    }

    @Override
    public void preStart() throws Exception {
        delegate.preStart();
    }

    @Override
    public void receive(Object message) throws Exception {
        if (message instanceof Crash) {
            throw new IllegalStateException("Failure injected by a Crash message");
        }
        delegate.receive(message);
    }

    @Override
    public void postStop() throws Exception {
        delegate.postStop();
    }

    @Override
    public SupervisorStrategy supervisorStrategy() {
        return new SupervisorStrategy(this::decideDirective, strategy.maxRestarts(), strategy.window());
    }

    private Directive decideDirective(Throwable cause) {
        Directive directive = strategy.decider().apply(cause);
        String path = self().path().toStringWithoutAddress();
        context().getTrace().recordEvent(Trace.Kind.NOTE, path, "decides: " + directive, "directive", directive.name());
        return directive;
    }
}
