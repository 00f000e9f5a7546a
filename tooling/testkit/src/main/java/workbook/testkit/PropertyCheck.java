package workbook.testkit;

import java.util.Iterator;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.sessions.JqwikSession;
import org.assertj.core.presentation.StandardRepresentation;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Checks a property on jqwik's generated values in an ordinary JUnit test, because jqwik's own engine would bypass
 * {@link Exercise}. Each value is generated from one of the {@link Seeds}, and a failing value is shrunk.
 */
public final class PropertyCheck {
    private static final int DEFAULT_TRIES = 100;
    private static final int GENERATOR_SIZE = 1000;
    private static final int MAX_SHRINKS = 500;

    private record FailingValue<T>(Shrinkable<T> value, Throwable failure) {}

    private PropertyCheck() {}

    public static <T> void checkForAll(Arbitrary<T> values, ThrowingConsumer<T> check) {
        checkForAll(DEFAULT_TRIES, values, check);
    }

    public static <T> void checkForAll(int tries, Arbitrary<T> values, ThrowingConsumer<T> check) {
        // jqwik has one session for the whole JVM, and a test that hung may have left it open.
        if (JqwikSession.isActive()) {
            JqwikSession.finish();
        }
        JqwikSession.start();
        try {
            RandomGenerator<T> generator = values.generator(GENERATOR_SIZE, true);
            for (long seed : Seeds.streamSeeds(tries).toArray()) {
                // Consecutive seeds give Random nearly equal first values, so scramble the seed.
                Random random = new Random(seed * 0x9E3779B97F4A7C15L);
                Optional<FailingValue<T>> counterexample = checkValue(generator.next(random), check);
                if (counterexample.isPresent()) {
                    throw createFailure(shrinkCounterexample(counterexample.get(), check), seed);
                }
            }
        } finally {
            JqwikSession.finish();
        }
    }

    private static <T> Optional<FailingValue<T>> checkValue(Shrinkable<T> value, ThrowingConsumer<T> check) {
        RunningTest.resetTimeouts();
        try {
            check.accept(value.value());
            return Optional.empty();
        } catch (Throwable failure) {
            if (failure instanceof Error fatal && !(fatal instanceof AssertionError)) {
                throw fatal;
            }
            return Optional.of(new FailingValue<>(value, failure));
        }
    }

    private static <T> FailingValue<T> shrinkCounterexample(FailingValue<T> counterexample, ThrowingConsumer<T> check) {
        FailingValue<T> smallest = counterexample;
        Iterator<Shrinkable<T>> candidates = smallest.value().shrink().iterator();
        for (int tried = 0; tried < MAX_SHRINKS && candidates.hasNext(); tried++) {
            Optional<FailingValue<T>> smaller = checkValue(candidates.next(), check);
            if (smaller.isPresent()) {
                smallest = smaller.get();
                candidates = smallest.value().shrink().iterator();
            }
        }
        return smallest;
    }

    private static AssertionError createFailure(FailingValue<?> counterexample, long seed) {
        Throwable failure = counterexample.failure();
        String input = StandardRepresentation.STANDARD_REPRESENTATION
                .toStringOf(counterexample.value().value())
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t")
                .replace("\f", "\\f");
        String result = failure instanceof AssertionError ? failure.getMessage() : failure.toString();
        AssertionError report =
                new AssertionError("For the input " + input + " (seed " + seed + "):\n" + result, failure);
        report.setStackTrace(failure.getStackTrace());
        return report;
    }
}
