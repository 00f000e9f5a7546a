package workbook.kit.sim;

import java.util.random.RandomGenerator;

/**
 * A SplitMix64 generator. The JDK does not specify how {@link RandomGenerator} derives bounded values, so this class
 * implements that too, and a seed produces the same values on every JDK. Not thread-safe.
 */
final class SeededRandom implements RandomGenerator {
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private long state;

    SeededRandom(long state) {
        this.state = state;
    }

    /** Returns an independent random stream derived from {@code seed} and {@code names}. */
    static SeededRandom of(long seed, String... names) {
        long state = mixBits(seed + GOLDEN_RATIO);
        for (String name : names) {
            for (int i = 0; i < name.length(); i++) {
                state = mixBits(state + name.charAt(i));
            }
            state = mixBits(state + GOLDEN_RATIO);
        }
        return new SeededRandom(state);
    }

    boolean nextBooleanWithPercent(int percent) {
        return nextInt(100) < percent;
    }

    @Override
    public long nextLong() {
        state += GOLDEN_RATIO;
        return mixBits(state);
    }

    @Override
    public long nextLong(long origin, long bound) {
        if (origin >= bound) {
            throw new IllegalArgumentException("Empty range: origin " + origin + ", bound " + bound);
        }
        // The high half of the unsigned product: a fraction in [0, 1) times the width, with no division.
        return origin + Math.unsignedMultiplyHigh(nextLong(), bound - origin);
    }

    @Override
    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    @Override
    public int nextInt(int origin, int bound) {
        return (int) nextLong(origin, bound);
    }

    @Override
    public int nextInt(int bound) {
        return nextInt(0, bound);
    }

    @Override
    public int nextInt() {
        return (int) (nextLong() >>> 32);
    }

    @Override
    public boolean nextBoolean() {
        return nextLong() < 0;
    }

    @Override
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1.0p-53;
    }

    @Override
    public double nextDouble(double origin, double bound) {
        if (!(origin < bound) || !Double.isFinite(bound - origin)) {
            throw new IllegalArgumentException("Empty or infinite range: origin " + origin + ", bound " + bound);
        }
        return Math.min(origin + nextDouble() * (bound - origin), Math.nextDown(bound));
    }

    @Override
    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    @Override
    public double nextExponential() {
        return -StrictMath.log(1 - nextDouble());
    }

    @Override
    public double nextGaussian() {
        return StrictMath.sqrt(2 * nextExponential()) * StrictMath.cos(2 * StrictMath.PI * nextDouble());
    }

    @Override
    public double nextGaussian(double mean, double deviation) {
        return mean + deviation * nextGaussian();
    }

    private static long mixBits(long bits) {
        long z = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
