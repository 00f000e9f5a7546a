package workbook.integrations.pekko;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.InvalidActorNameException;
import org.apache.pekko.pattern.Patterns;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.api.ActorRefFactory;
import workbook.actors.api.ActorSelection;
import workbook.actors.api.Props;
import workbook.actors.api.Recipient;

/** The base class of {@link PekkoSystem} and {@link PekkoContext}. As thread-safe as the wrapped factory. */
abstract class PekkoActorRefFactory implements ActorRefFactory {
    protected final AdapterContext adapterContext;
    private final org.apache.pekko.actor.ActorRefFactory factory;

    PekkoActorRefFactory(org.apache.pekko.actor.ActorRefFactory factory, AdapterContext adapterContext) {
        this.factory = factory;
        this.adapterContext = adapterContext;
    }

    /** Returns the path against which relative paths are resolved. */
    protected abstract ActorPath getBasePath();

    @Override
    public final ActorRef actorOf(Props props) {
        return adapterContext.wrapRef(factory.actorOf(ActorAdapter.createProps(props, adapterContext)));
    }

    @Override
    public final ActorRef actorOf(Props props, String name) {
        try {
            return adapterContext.wrapRef(factory.actorOf(ActorAdapter.createProps(props, adapterContext), name));
        } catch (InvalidActorNameException invalidName) {
            throw new IllegalArgumentException(invalidName.getMessage(), invalidName);
        }
    }

    @Override
    public final ActorSelection actorSelection(ActorPath path) {
        return new PekkoSelection(path, factory.actorSelection(PekkoPaths.toPekko(path)), adapterContext);
    }

    @Override
    public final ActorSelection actorSelection(String path) {
        if (path.contains("://")) {
            return actorSelection(PekkoPaths.parsePath(path));
        }
        String absolutePath = path.startsWith("/") ? path : getBasePath().toStringWithoutAddress() + "/" + path;
        return new PekkoSelection(getBasePath().resolve(path), factory.actorSelection(absolutePath), adapterContext);
    }

    @Override
    public final CompletableFuture<Object> ask(Recipient target, Object message, Duration timeout) {
        CompletionStage<Object> reply = switch (target) {
            case PekkoSelection selected -> Patterns.ask(selected.selection(), message, timeout);
            case ActorRef ref -> Patterns.ask(PekkoRef.unwrap(ref), message, timeout);
            default -> throw new IllegalArgumentException(target + " was not created by the Pekko engine");
        };
        target.path().address().ifPresent(adapterContext.onSend());
        return reply.toCompletableFuture();
    }
}
