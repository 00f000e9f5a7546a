package workbook.testkit.sim;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.platform.commons.support.AnnotationSupport;
import workbook.testkit.ExerciseExtension;
import workbook.testkit.Seeds;

/** The test class that called {@link SimulationRunner}, and its exercise if it has one. */
record CallingTest(Class<?> type, Optional<String> exercise) {
    // Counted per loaded class, so that each run of an exercise starts with the file name that has no suffix.
    private static final ClassValue<AtomicInteger> FAILURE_COUNTS = new ClassValue<>() {
        @Override
        protected AtomicInteger computeValue(Class<?> type) {
            return new AtomicInteger();
        }
    };

    static CallingTest fromStack() {
        List<Class<?>> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.<Class<?>>map(
                                frame -> frame.getDeclaringClass().getNestHost())
                        .filter(type -> type != CallingTest.class && type != SimulationRunner.class)
                        .toList());
        Class<?> type = Stream.concat(
                        callers.stream().filter(caller -> findExerciseId(caller).isPresent()),
                        callers.stream().filter(caller -> caller.getSimpleName().endsWith("Test")))
                .findFirst()
                .orElse(callers.get(0));
        return new CallingTest(type, findExerciseId(type));
    }

    String formatReplayCommand(long seed) {
        return exercise.map(id -> "./workbook check " + id + " --seed " + seed)
                .orElse("run " + type.getSimpleName() + " with -D" + Seeds.PROPERTY + "=" + seed);
    }

    /**
     * Returns {@code 5.2}, then {@code 5.2-2} and so on, so that a later failure does not overwrite an earlier trace.
     */
    String allocateFileName() {
        int failureCount = FAILURE_COUNTS.get(type).incrementAndGet();
        return exercise.orElse(type.getSimpleName()) + (failureCount == 1 ? "" : "-" + failureCount);
    }

    private static Optional<String> findExerciseId(Class<?> type) {
        return ExerciseExtension.findExerciseId(AnnotationSupport.findRepeatableAnnotations(type, Tag.class).stream()
                .map(Tag::value));
    }
}
