package workbook.actors.api;

/**
 * An object that is accessed only through messages. The system calls its methods one at a time, but not always on the
 * same thread. Its fields need no lock if they are confined to the actor. No method may block.
 */
public abstract class Actor implements Behavior {
    private final ActorContext context = Props.takePendingContext();

    /** Called after the constructor and before the first message, also on the new instance after a restart. */
    public void preStart() throws Exception {}

    /** Called after the last message that this instance handles, on a stop and on a restart. */
    public void postStop() throws Exception {}

    /** Returns the strategy to apply when a child of this actor throws. */
    public SupervisorStrategy supervisorStrategy() {
        return SupervisorStrategy.DEFAULT;
    }

    protected final ActorContext context() {
        return context;
    }

    protected final ActorRef self() {
        return context.self();
    }

    /** See {@link ActorContext#sender}. */
    protected final ActorRef sender() {
        return context.sender();
    }

    protected final TimerScheduler timers() {
        return context.timers();
    }

    /** Publishes {@code message} as a {@link SystemEvent.UnhandledMessage}. The actor keeps running. */
    protected final void unhandled(Object message) {
        context.unhandled(message);
    }
}
