package workbook.actors.internal;

import java.util.Optional;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorSelection;
import workbook.kit.net.Address;

/** Sends messages to other actor systems. Thread-safe. */
public interface RemoteTransport {
    /** The transport of a system with remoting disabled. */
    RemoteTransport NONE = new RemoteTransport() {
        @Override
        public Optional<Address> getAddress() {
            return Optional.empty();
        }

        @Override
        public ActorSelection createSelection(ActorPath path) {
            throw new IllegalArgumentException(path + " is remote, but this system has no messageTypes");
        }

        @Override
        public void close() {}
    };

    /** Returns the address in this system's serialized refs. The port is 0 if the system does not listen. */
    Optional<Address> getAddress();

    ActorSelection createSelection(ActorPath path);

    void close();
}
