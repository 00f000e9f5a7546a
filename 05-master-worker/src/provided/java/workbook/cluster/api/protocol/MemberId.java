package workbook.cluster.api.protocol;

import java.util.Comparator;
import workbook.kit.net.Address;

/**
 * Identifies one incarnation of a worker or an application. A process keeps its id when it reconnects. It gets a new id
 * when it restarts, because it has lost its state.
 */
public sealed interface MemberId permits WorkerId, AppId {
    /** Sorts workers before applications, then by address, then by incarnation. */
    Comparator<MemberId> ORDER = Comparator.comparing((MemberId id) -> id instanceof AppId)
            .thenComparing(MemberId::address)
            .thenComparingLong(MemberId::incarnation);

    Address address();

    /** Returns a number that increases with each process start at {@link #address}. */
    long incarnation();
}
