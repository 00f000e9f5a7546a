package workbook.actors.api;

import java.util.List;
import java.util.Optional;
import workbook.kit.net.Address;

/**
 * The configuration of an actor system. Create one with {@link #of}.
 *
 * @param bindAddress where to listen; if empty, the system can still connect to others and receive replies
 * @param advertisedAddress replaces the bound address in serialized refs; port 0 means the bound port
 * @param messageTypes the serializable records, or sealed interfaces of them; if empty, remoting is disabled.
 *     Components must be non-null primitives, strings, enums, {@code byte[]}, durations, refs, records, sealed
 *     interfaces of records, or lists, optionals and string-keyed maps of those.
 */
public record ActorSystemSettings(
        String name, Optional<Address> bindAddress, Optional<Address> advertisedAddress, List<Class<?>> messageTypes) {
    public ActorSystemSettings {
        messageTypes = List.copyOf(messageTypes);
    }

    public static ActorSystemSettings of(String name) {
        return new ActorSystemSettings(name, Optional.empty(), Optional.empty(), List.of());
    }

    public ActorSystemSettings withBindAddress(Address address) {
        return new ActorSystemSettings(name, Optional.of(address), advertisedAddress, messageTypes);
    }

    public ActorSystemSettings withAdvertisedAddress(Address address) {
        return new ActorSystemSettings(name, bindAddress, Optional.of(address), messageTypes);
    }

    public ActorSystemSettings withMessageTypes(Class<?>... types) {
        return new ActorSystemSettings(name, bindAddress, advertisedAddress, List.of(types));
    }
}
