package workbook.actors.internal;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.TempRefRegistry;

/** The refs under {@code /temp}, indexed by name so that a remote reply can be routed to them. Thread-safe. */
final class LocalTempRefRegistry implements TempRefRegistry {
    static final String PATH_ELEMENT = "temp";

    private final LocalActorSystem system;
    private final Map<String, ActorRef> refsByName = new ConcurrentHashMap<>();

    LocalTempRefRegistry(LocalActorSystem system) {
        this.system = system;
    }

    @Override
    public ActorRef registerTempRef(Predicate<Object> onReply) {
        TempActorRef tempRef = new TempActorRef(system.allocateUid(), onReply);
        refsByName.put(tempRef.name, tempRef);
        return tempRef;
    }

    @Override
    public void unregisterTempRef(ActorRef tempRef) {
        refsByName.remove(tempRef.path().name());
    }

    Optional<ActorRef> findRef(String name) {
        return Optional.ofNullable(refsByName.get(name));
    }

    private final class TempActorRef extends InternalActorRef {
        private final String name;
        private final Predicate<Object> onReply;

        TempActorRef(int uid, Predicate<Object> onReply) {
            super(uid);
            this.name = "$" + Integer.toUnsignedString(uid);
            this.onReply = onReply;
        }

        @Override
        public long getIncarnation() {
            return system.getIncarnation();
        }

        @Override
        public ActorPath path() {
            return ActorPath.ofLocal(system.getName(), PATH_ELEMENT, name);
        }

        @Override
        public void tell(Object message, @Nullable ActorRef sender) {
            system.getTracer().recordSend(requireNonNull(message, "message"), sender, this);
            deliverInbound(message, sender);
        }

        @Override
        public void deliverInbound(Object message, @Nullable ActorRef sender) {
            if (refsByName.containsKey(name) && onReply.test(message)) {
                system.getTracer().recordDelivery(message, sender, this);
            } else {
                system.publishDeadLetter(message, sender, path(), "the ask has already completed");
            }
        }
    }
}
