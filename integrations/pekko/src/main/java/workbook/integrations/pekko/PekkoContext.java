package workbook.integrations.pekko;

import java.util.concurrent.Callable;
import java.util.function.Function;
import workbook.actors.api.ActorContext;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.Behavior;
import workbook.actors.api.BlockingCalls;
import workbook.actors.api.SystemEvent;
import workbook.actors.api.TimerScheduler;
import workbook.kit.time.Clock;
import workbook.kit.trace.Trace;

/** The {@link ActorContext} of the actor that an {@link ActorAdapter} wraps. Confined to the actor. */
final class PekkoContext extends PekkoActorRefFactory implements ActorContext {
    private final ActorAdapter adapter;
    private final ActorRef self;
    private final TimerScheduler timers;

    PekkoContext(ActorAdapter adapter, AdapterContext adapterContext) {
        super(adapter.getContext(), adapterContext);
        this.adapter = adapter;
        this.self = adapterContext.wrapRef(adapter.getSelf());
        this.timers = new PekkoTimers(adapter.getTimers());
    }

    @Override
    protected ActorPath getBasePath() {
        return self.path();
    }

    @Override
    public ActorRef self() {
        return self;
    }

    @Override
    public ActorRef sender() {
        return adapterContext.wrapRef(adapter.getSender());
    }

    @Override
    public ActorRef parent() {
        return adapterContext.wrapRef(adapter.getContext().getParent());
    }

    @Override
    public TimerScheduler timers() {
        return timers;
    }

    @Override
    public Clock getClock() {
        return adapterContext.host().clock();
    }

    @Override
    public Trace getTrace() {
        return adapterContext.host().trace();
    }

    @Override
    public void stop(ActorRef actor) {
        adapter.getContext().stop(PekkoRef.unwrapLocal(actor));
    }

    @Override
    public void become(Behavior next) {
        adapter.getContext().become(adapter.toReceive(next));
    }

    @Override
    public void unhandled(Object message) {
        adapter.unhandled(message);
    }

    @Override
    public void watch(ActorRef actor) {
        adapter.getContext().watch(PekkoRef.unwrapLocal(actor));
    }

    @Override
    public void unwatch(ActorRef actor) {
        adapter.getContext().unwatch(PekkoRef.unwrapLocal(actor));
    }

    @Override
    public void subscribe(Class<? extends SystemEvent> eventType) {
        adapter.getContext().getSystem().getEventStream().subscribe(adapter.getSelf(), eventType);
    }

    @Override
    public void runBlocking(Callable<?> work, Function<Throwable, ?> onFailure) {
        adapterContext.host().io().execute(() -> self.tell(BlockingCalls.callForMessage(work, onFailure)));
    }
}
