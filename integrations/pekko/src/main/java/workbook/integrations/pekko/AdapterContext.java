package workbook.integrations.pekko;

import java.util.function.Consumer;
import workbook.actors.api.ActorRef;
import workbook.kit.host.Host;
import workbook.kit.net.Address;

/**
 * The state shared by all adapters of one actor system. Thread-safe.
 *
 * @param onSend called with the destination address of each remote message
 */
record AdapterContext(Host host, SystemEventListeners listeners, Consumer<Address> onSend) {
    ActorRef wrapRef(org.apache.pekko.actor.ActorRef ref) {
        return new PekkoRef(ref, this);
    }
}
