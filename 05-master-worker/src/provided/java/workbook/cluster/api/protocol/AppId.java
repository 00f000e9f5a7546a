package workbook.cluster.api.protocol;

import workbook.kit.net.Address;

/** Identifies an application. The driver generates the id, so registration is idempotent. */
public record AppId(Address address, long incarnation) implements MemberId, Comparable<AppId> {
    public AppId {
        MessageValidation.checkAddress(address);
        MessageValidation.checkArgument(incarnation >= 0, "incarnation must not be negative");
    }

    @Override
    public int compareTo(AppId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "app-" + incarnation + "-" + address.host() + "-" + address.port();
    }
}
