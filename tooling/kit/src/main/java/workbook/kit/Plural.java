package workbook.kit;

/** Formats a count with a noun that has a regular plural. */
public final class Plural {
    private Plural() {}

    /** Returns a string such as {@code 1 core} or {@code 2 cores}. */
    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
