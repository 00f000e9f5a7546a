package workbook.cluster.internal.election;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import workbook.actors.api.SystemEvent.Disassociated;
import workbook.kit.net.Address;
import workbook.kit.net.CloseReasons;

/** Tracks which masters a worker or a driver cannot reach, and the reason for each. Thread-safe. */
public final class UnreachableMasters {
    private final List<Address> masters;
    private final Map<Address, Disassociated> disconnects = new LinkedHashMap<>();

    public UnreachableMasters(List<Address> masters) {
        this.masters = masters;
    }

    /** Records {@code event}, and returns whether it is for one of {@code masters} that was not already unreachable. */
    public synchronized boolean recordDisconnect(Disassociated event) {
        return masters.contains(event.address()) && disconnects.put(event.address(), event) == null;
    }

    public synchronized void markReachable(Address master) {
        disconnects.remove(master);
    }

    public synchronized boolean areAllUnreachable() {
        return disconnects.size() == masters.size();
    }

    /** Returns a permanent rejection, such as a wrong token, but only if all masters are unreachable. */
    public synchronized Optional<Disassociated> findRejection() {
        return disconnects.values().stream()
                .filter(event -> areAllUnreachable() && CloseReasons.isPermanentRejection(event.reason()))
                .findFirst();
    }

    /** Returns each address with its reason, in the form {@code a:1 (reason) or b:1 (reason)}. */
    public synchronized String formatReasons() {
        return masters.stream()
                .map(master -> disconnects.getOrDefault(master, new Disassociated(master, CloseReasons.TIMED_OUT)))
                .map(event -> event.address() + " (" + event.reason() + ")")
                .collect(Collectors.joining(" or "));
    }
}
