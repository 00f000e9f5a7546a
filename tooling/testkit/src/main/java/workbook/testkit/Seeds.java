package workbook.testkit;

import java.util.stream.LongStream;

/**
 * The seeds of every randomized test. They are consecutive, starting at the system property {@code workbook.seed},
 * which {@code --seed} sets. Passing the seed of a failure therefore runs that seed first.
 */
public final class Seeds {
    public static final String PROPERTY = "workbook.seed";

    private Seeds() {}

    public static long getFirstSeed() {
        return Long.parseLong(System.getProperty(PROPERTY, "1"));
    }

    public static LongStream streamSeeds(int count) {
        return LongStream.iterate(getFirstSeed(), seed -> seed + 1).limit(count);
    }
}
