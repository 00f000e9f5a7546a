package workbook.cluster.api.protocol;

import java.util.Comparator;

/**
 * A leadership term. No two masters have the same term, and a later leader has a greater one.
 *
 * @param epochMillis the creation time of the election state. If that state is lost and {@code number} restarts at 1,
 *     this still orders the new terms after the old ones.
 */
public record Term(long epochMillis, long number) {
    /** The term of a master that runs without leader election. */
    public static final Term NONE = new Term(0, 0);

    private static final Comparator<Term> ORDER =
            Comparator.comparingLong(Term::epochMillis).thenComparingLong(Term::number);

    public Term {
        MessageValidation.checkArgument(epochMillis >= 0 && number >= 0, "epochMillis and number must not be negative");
    }

    public boolean isAfter(Term other) {
        return ORDER.compare(this, other) > 0;
    }

    /** Returns a number that increases with each term, independent of the leader and its clock. */
    public long toIncarnation() {
        return epochMillis + number;
    }

    @Override
    public String toString() {
        return equals(NONE) ? "no term" : "term " + number;
    }
}
