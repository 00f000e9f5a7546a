package workbook.testkit;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.ThrowingConsumer;
import workbook.testkit.CallSequence.Choice;

/** Generates random call sequences, and shrinks the first one that fails. */
final class CallSequenceSearch {
    private static final int WEIGHT_LEVELS = 4;
    private static final int MAX_SHRINK_RUNS = 5000;

    private record FailingSequence(List<Choice> choices, List<String> lines, Throwable failure) {}

    private final ThrowingConsumer<CallSequence> setUp;
    private long callCount;

    CallSequenceSearch(ThrowingConsumer<CallSequence> setUp) {
        this.setUp = setUp;
    }

    void checkSequences(int sequenceCount, int maxLength) {
        for (long seed : Seeds.streamSeeds(sequenceCount).toArray()) {
            CallSequence sequence = createSequence();
            List<Choice> choices = generateChoices(sequence.getArgumentCounts(), maxLength, seed);
            Optional<FailingSequence> failing = runSequence(sequence, choices);
            if (failing.isPresent()) {
                throw createFailure(shrinkSequence(failing.get()), seed);
            }
        }
        if (callCount == 0) {
            throw new AssertionError("Expected at least one call, but every operation's precondition was false.");
        }
    }

    /** Each sequence has its own weights, because uniform choices rarely fill or drain a buffer. */
    private static List<Choice> generateChoices(List<Integer> argumentCounts, int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] weightedOperations = IntStream.range(0, argumentCounts.size())
                .flatMap(index -> IntStream.generate(() -> index).limit(1L << random.nextInt(WEIGHT_LEVELS)))
                .toArray();
        return random.ints(length, 0, weightedOperations.length)
                .map(index -> weightedOperations[index])
                .mapToObj(operation -> new Choice(operation, random.nextInt(argumentCounts.get(operation))))
                .toList();
    }

    private CallSequence createSequence() {
        CallSequence sequence = new CallSequence();
        FailureContext.runCase(() -> "Before the first call:", () -> setUp.accept(sequence));
        return sequence;
    }

    private Optional<FailingSequence> runSequence(CallSequence sequence, List<Choice> choices) {
        Optional<Throwable> failure = sequence.runCalls(choices);
        callCount += sequence.getCallLines().size();
        return failure.map(thrown -> new FailingSequence(choices, sequence.getCallLines(), thrown));
    }

    private FailingSequence shrinkSequence(FailingSequence original) {
        FailingSequence smallest = original;
        Iterator<List<Choice>> candidates =
                listSmallerSequences(smallest.choices()).iterator();
        for (int runCount = 0; runCount < MAX_SHRINK_RUNS && candidates.hasNext(); runCount++) {
            Optional<FailingSequence> smaller = runSequence(createSequence(), candidates.next());
            if (smaller.isPresent()) {
                smallest = smaller.get();
                candidates = listSmallerSequences(smallest.choices()).iterator();
            }
        }
        return smallest;
    }

    /** Lists {@code choices} with a range removed, longest range first, and then with one earlier argument. */
    private static List<List<Choice>> listSmallerSequences(List<Choice> choices) {
        List<List<Choice>> candidates = new ArrayList<>();
        int size = choices.size();
        for (int length = size; length > 0; length = length > 4 ? length / 2 : length - 1) {
            int stride = length > 4 ? length : 1;
            for (int end = size; end >= length; end -= stride) {
                candidates.add(Stream.concat(
                                choices.subList(0, end - length).stream(),
                                choices.stream().skip(end))
                        .toList());
            }
        }
        for (int index = 0; index < size; index++) {
            Choice choice = choices.get(index);
            for (int argumentIndex = 0; argumentIndex < choice.argumentIndex(); argumentIndex++) {
                List<Choice> candidate = new ArrayList<>(choices);
                candidate.set(index, new Choice(choice.operationIndex(), argumentIndex));
                candidates.add(candidate);
            }
        }
        return candidates;
    }

    private static AssertionError createFailure(FailingSequence sequence, long seed) {
        StringBuilder text = new StringBuilder("The shortest failing sequence of calls found (seed " + seed + "):");
        for (int index = 0; index < sequence.lines().size(); index++) {
            text.append("\n  ")
                    .append(index + 1)
                    .append(". ")
                    .append(sequence.lines().get(index));
        }
        return FailureContext.createFailure(
                sequence.lines().isEmpty() ? "With no call:" : text.toString(), sequence.failure());
    }
}
