package workbook.cluster.internal.compute;

/**
 * Divides a task's memory among its spillable collections. Each may use half of what the others leave, so a pipeline
 * of them stays within the limit. Confined to the task's thread.
 */
final class TaskMemory {
    /** Every collection may use this fraction of the limit, so that none spills after each record. */
    private static final int MIN_SHARE_DIVISOR = 16;

    private final long limitBytes;
    private long reservedBytes;

    TaskMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    long getLimitBytes() {
        return limitBytes;
    }

    Reservation createReservation() {
        return new Reservation();
    }

    /** The memory of one collection. */
    final class Reservation {
        private long sizeBytes;

        /** Records that the collection uses {@code newSizeBytes}, and returns whether that is within its share. */
        boolean resize(long newSizeBytes) {
            long otherBytes = reservedBytes - sizeBytes;
            sizeBytes = newSizeBytes;
            reservedBytes = otherBytes + newSizeBytes;
            return newSizeBytes <= Math.max(limitBytes / MIN_SHARE_DIVISOR, (limitBytes - otherBytes) / 2);
        }

        void release() {
            resize(0);
        }
    }
}
