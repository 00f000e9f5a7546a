package workbook.actors.api;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A factory for an actor: {@code Props.of(Counter::new)} or {@code Props.of(() -> new Worker(master))}. The system
 * keeps it to create a new instance on each restart. Thread-safe.
 */
public final class Props {
    /** Passes the context to {@link Actor}'s constructor, so that subclasses need no context parameter. */
    private static final ThreadLocal<@Nullable ActorContext> PENDING_CONTEXT = new ThreadLocal<>();

    private final Supplier<? extends Actor> constructor;

    private Props(Supplier<? extends Actor> constructor) {
        this.constructor = constructor;
    }

    public static Props of(Supplier<? extends Actor> constructor) {
        return new Props(constructor);
    }

    /** Creates an instance with {@code context}. For engines only: applications call {@code actorOf}. */
    public Actor newActor(ActorContext context) {
        PENDING_CONTEXT.set(context);
        try {
            Actor actor = constructor.get();
            if (PENDING_CONTEXT.get() != null) {
                throw new IllegalStateException("Props returned an existing actor; it must create a new instance");
            }
            return actor;
        } finally {
            PENDING_CONTEXT.set(null);
        }
    }

    static ActorContext takePendingContext() {
        ActorContext context = PENDING_CONTEXT.get();
        if (context == null) {
            throw new IllegalStateException("An actor cannot be instantiated directly: use actorOf(Props.of(...))");
        }
        PENDING_CONTEXT.set(null);
        return context;
    }
}
