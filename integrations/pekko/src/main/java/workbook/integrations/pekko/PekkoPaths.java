package workbook.integrations.pekko;

import java.util.List;
import org.apache.pekko.actor.ActorPaths;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.RootActorPath;
import scala.jdk.javaapi.CollectionConverters;
import workbook.actors.api.ActorPath;
import workbook.integrations.pekko.artery.PekkoAddresses;

/** Converts actor paths between the workbook's type and Pekko's. Thread-safe. */
final class PekkoPaths {
    private static final String SCHEME = "pekko";

    private PekkoPaths() {}

    static ActorPath fromPekko(org.apache.pekko.actor.ActorPath path) {
        List<String> names = path instanceof RootActorPath
                ? List.of()
                : CollectionConverters.asJava(path.elements().toList());
        return new ActorPath(path.address().system(), PekkoAddresses.fromPekko(path.address()), names);
    }

    static org.apache.pekko.actor.ActorPath toPekko(ActorPath path) {
        Address system = path.address()
                .map(address -> new Address(SCHEME, path.system(), PekkoAddresses.toUriHost(address), address.port()))
                .orElseGet(() -> new Address(SCHEME, path.system()));
        return new RootActorPath(system, "/").descendant(path.names());
    }

    /** Parses the format of {@link ActorPath#toString}, or throws {@link IllegalArgumentException}. */
    static ActorPath parsePath(String text) {
        try {
            if (text.startsWith(ActorPath.SCHEME + "://")) {
                return fromPekko(ActorPaths.fromString(text));
            }
        } catch (Exception malformed) { // Scala throws MalformedURLException without declaring it.
            throw new IllegalArgumentException("Not an actor path: " + text, malformed);
        }
        throw new IllegalArgumentException("Not an actor path: " + text);
    }
}
