package workbook.integrations.benchmarks.actors;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import workbook.integrations.benchmarks.actors.WorkloadMessages.Total;

/** Sums the counts of many actors without a message from each, like the latch in Savina. Thread-safe. */
final class CompletionCounter {
    private final AtomicInteger remaining;
    private final AtomicLong sum = new AtomicLong();

    CompletionCounter(int actorCount) {
        remaining = new AtomicInteger(actorCount);
    }

    /** Adds {@code count} to the sum. Returns the total to the last actor that completes, and empty to the others. */
    Optional<Total> recordCompletion(long count) {
        sum.addAndGet(count);
        return remaining.decrementAndGet() == 0 ? Optional.of(new Total(sum.get())) : Optional.empty();
    }
}
