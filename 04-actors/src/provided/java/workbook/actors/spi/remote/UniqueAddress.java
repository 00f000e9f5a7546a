package workbook.actors.spi.remote;

import workbook.kit.net.Address;

/** The advertised address and the incarnation of an actor system. */
public record UniqueAddress(Address address, long incarnation) {
    /** Returns a wildcard for any incarnation at {@code address}. Selections use it; refs have an incarnation. */
    public static UniqueAddress ofAnyIncarnation(Address address) {
        return new UniqueAddress(address, 0);
    }

    /** Returns false for port 0: that system does not listen, and is reachable only on connections that it opens. */
    public boolean isConnectable() {
        return address.port() != 0;
    }
}
