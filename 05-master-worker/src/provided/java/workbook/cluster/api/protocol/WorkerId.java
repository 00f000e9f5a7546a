package workbook.cluster.api.protocol;

import workbook.kit.net.Address;

/** Identifies one incarnation of a worker. Ids sort by address, then by incarnation. */
public record WorkerId(Address address, long incarnation) implements MemberId, Comparable<WorkerId> {
    public WorkerId {
        MessageValidation.checkAddress(address);
        MessageValidation.checkArgument(incarnation >= 0, "incarnation must not be negative");
    }

    @Override
    public int compareTo(WorkerId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "worker-" + incarnation + "-" + address.host() + "-" + address.port();
    }
}
