package workbook.cluster.recovery;

import java.util.Set;
import workbook.cluster.api.protocol.MemberId;

/** One entry of the recovery log: the addition or removal of {@code member}. */
public record MembershipChange(Kind kind, MemberId member) {
    public enum Kind {
        ADDED,
        REMOVED
    }

    public static MembershipChange ofAdded(MemberId member) {
        return new MembershipChange(Kind.ADDED, member);
    }

    public static MembershipChange ofRemoved(MemberId member) {
        return new MembershipChange(Kind.REMOVED, member);
    }

    /** Applies this change to {@code members}. Idempotent. */
    public void applyTo(Set<MemberId> members) {
        if (kind == Kind.ADDED) {
            members.add(member);
        } else {
            members.remove(member);
        }
    }
}
