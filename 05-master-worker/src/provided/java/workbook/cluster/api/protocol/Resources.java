package workbook.cluster.api.protocol;

import workbook.kit.Plural;

/** A non-negative amount of cores and memory. */
public record Resources(int cores, int memoryMiB) {
    public static final int MAX_CORES = 10_000;
    public static final int MAX_MEMORY_MIB = 64 << 20;
    public static final Resources NONE = new Resources(0, 0);

    public Resources {
        MessageValidation.checkArgument(cores >= 0 && cores <= MAX_CORES, "cores must be from 0 to " + MAX_CORES);
        MessageValidation.checkArgument(
                memoryMiB >= 0 && memoryMiB <= MAX_MEMORY_MIB, "memoryMiB must be from 0 to " + MAX_MEMORY_MIB);
    }

    /** Returns whether this has at least the cores and the memory of {@code other}. */
    public boolean canFit(Resources other) {
        return cores >= other.cores && memoryMiB >= other.memoryMiB;
    }

    public Resources plus(Resources other) {
        return new Resources(cores + other.cores, memoryMiB + other.memoryMiB);
    }

    /** Subtracts {@code other}, clamping cores and memory at zero. */
    public Resources minus(Resources other) {
        return new Resources(Math.max(0, cores - other.cores), Math.max(0, memoryMiB - other.memoryMiB));
    }

    @Override
    public String toString() {
        return Plural.of(cores, "core") + ", " + memoryMiB + " MiB";
    }
}
