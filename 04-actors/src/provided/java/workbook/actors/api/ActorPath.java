package workbook.actors.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import workbook.kit.net.Address;

/**
 * The path of an actor: {@code workbook://system/user/a} if local, {@code workbook://system@host:port/user/a} if
 * remote. Other systems see a system that does not listen under a generated address with port 0.
 */
public record ActorPath(String system, Optional<Address> address, List<String> names) {
    public static final String SCHEME = "workbook";

    public ActorPath {
        names = List.copyOf(names);
    }

    public static ActorPath ofLocal(String system, String... names) {
        return new ActorPath(system, Optional.empty(), List.of(names));
    }

    public static ActorPath ofRemote(String system, Address address, String... names) {
        return new ActorPath(system, Optional.of(address), List.of(names));
    }

    /** Returns the last element of {@code names}, or an empty string for the root. */
    public String name() {
        return names.isEmpty() ? "" : names.getLast();
    }

    /** Resolves {@code other}, such as {@code child}, {@code ../sibling} or {@code /user/a}, against this path. */
    public ActorPath resolve(String other) {
        List<String> resolved = new ArrayList<>(other.startsWith("/") ? List.of() : names);
        for (String name : other.split("/", -1)) {
            if (name.equals("..")) {
                if (resolved.isEmpty()) {
                    throw new IllegalArgumentException(other + " resolves to a path above the root");
                }
                resolved.removeLast();
            } else if (!name.isEmpty()) {
                resolved.add(name);
            }
        }
        return new ActorPath(system, address, resolved);
    }

    /** Returns the path within its system, such as {@code /user/a}. */
    public String toStringWithoutAddress() {
        return "/" + String.join("/", names);
    }

    @Override
    public String toString() {
        return SCHEME + "://" + system + address.map(at -> "@" + at).orElse("") + toStringWithoutAddress();
    }
}
