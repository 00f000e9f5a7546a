package workbook.testkit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** The operations and invariants of one object under test, and the history of one random sequence. Not thread-safe. */
public final class CallSequence {
    private static final int DEFAULT_SEQUENCE_COUNT = 200;
    private static final int DEFAULT_MAX_LENGTH = 40;

    /** A completed call. {@code name} is the operation's format up to its first parenthesis. */
    public record Call(
            String name,
            @Nullable Object argument,
            @Nullable Object result) {}

    /** An operation that takes an argument and returns a result. */
    @FunctionalInterface
    public interface Query<A> {
        @Nullable
        Object apply(A argument) throws Throwable;
    }

    /** An operation that a sequence may call. */
    public final class Operation<A> {
        private final String format;
        private final List<A> arguments;
        private final Query<A> body;
        private final boolean hasResult;
        private Predicate<A> precondition = _ -> true;

        private Operation(String format, List<A> arguments, Query<A> body, boolean hasResult) {
            this.format = format;
            this.arguments = List.copyOf(arguments);
            this.body = body;
            this.hasResult = hasResult;
        }

        /** Skips the call while {@code condition} is false. */
        public void onlyIf(BooleanSupplier condition) {
            precondition = _ -> condition.getAsBoolean();
        }

        /** Skips the call while {@code condition} is false for its argument. */
        public void onlyIfArgument(Predicate<A> condition) {
            precondition = condition;
        }

        private void callIfEnabled(int argumentIndex) throws Throwable {
            A argument = arguments.get(argumentIndex);
            if (!precondition.test(argument)) {
                return;
            }
            lines.add(format.replace("%s", String.valueOf(argument)));
            Object result = body.apply(argument);
            if (hasResult) {
                lines.add(lines.removeLast() + " returned " + result);
            }
            history.add(new Call(format.split("\\(", 2)[0], argument instanceof NoArgument ? null : argument, result));
            checkInvariants(invariants);
        }
    }

    /** One element of a generated sequence. */
    record Choice(int operationIndex, int argumentIndex) {}

    private record Invariant(String statement, ThrowingConsumer<List<Call>> check) {}

    private enum NoArgument {
        INSTANCE
    }

    private final List<Operation<?>> operations = new ArrayList<>();
    private final List<Invariant> invariants = new ArrayList<>();
    private final List<Invariant> finalChecks = new ArrayList<>();
    private final List<Call> history = new ArrayList<>();
    private final List<String> lines = new ArrayList<>();

    CallSequence() {}

    /**
     * Checks 200 sequences of at most 40 calls, one for each of the {@link Seeds}, and shrinks the first that fails.
     * {@code setUp} creates a new object under test for each sequence, and always adds the same operations.
     */
    public static void checkRandomSequences(ThrowingConsumer<CallSequence> setUp) {
        checkRandomSequences(DEFAULT_SEQUENCE_COUNT, DEFAULT_MAX_LENGTH, setUp);
    }

    public static void checkRandomSequences(int sequenceCount, int maxLength, ThrowingConsumer<CallSequence> setUp) {
        new CallSequenceSearch(setUp).checkSequences(sequenceCount, maxLength);
    }

    /** Adds an operation with no result. {@code text} is the call as a student would write it. */
    public Operation<?> addCommand(String text, Executable body) {
        return addCommand(text, List.of(NoArgument.INSTANCE), _ -> body.execute());
    }

    /** Adds an operation whose argument replaces {@code %s} in {@code format}. Shrinking prefers earlier arguments. */
    public <A> Operation<A> addCommand(String format, List<A> arguments, ThrowingConsumer<A> body) {
        Query<A> query = argument -> {
            body.accept(argument);
            return null;
        };
        return addOperation(new Operation<>(format, arguments, query, false));
    }

    /** Adds an operation whose result is recorded and printed. */
    public Operation<?> addQuery(String text, ThrowingSupplier<?> body) {
        return addQuery(text, List.of(NoArgument.INSTANCE), _ -> body.get());
    }

    public <A> Operation<A> addQuery(String format, List<A> arguments, Query<A> body) {
        return addOperation(new Operation<>(format, arguments, body, true));
    }

    /** Adds an assertion on the history, which runs after each call. */
    public void addInvariant(String statement, ThrowingConsumer<List<Call>> check) {
        invariants.add(new Invariant(statement, check));
    }

    /** Adds an assertion that runs once after the last call, and may first drain or stop the object under test. */
    public void addFinalCheck(String statement, ThrowingConsumer<List<Call>> check) {
        finalChecks.add(new Invariant(statement, check));
    }

    /** Returns the first failure of the calls that {@code choices} select. */
    Optional<Throwable> runCalls(List<Choice> choices) {
        try {
            for (Choice choice : choices) {
                operations.get(choice.operationIndex()).callIfEnabled(choice.argumentIndex());
            }
            checkInvariants(finalChecks);
            return Optional.empty();
        } catch (Throwable failure) {
            FailureContext.rethrowIfAborted(failure);
            if (failure instanceof InterruptedException) {
                // The watchdog has ended the test, so shrinking would run during the next one.
                FailureContext.throwUnchecked(failure);
            }
            return Optional.of(failure);
        }
    }

    /** Returns the number of arguments of each operation. */
    List<Integer> getArgumentCounts() {
        return operations.stream().map(operation -> operation.arguments.size()).toList();
    }

    List<String> getCallLines() {
        return lines;
    }

    private <A> Operation<A> addOperation(Operation<A> operation) {
        operations.add(operation);
        return operation;
    }

    private void checkInvariants(List<Invariant> checks) {
        for (Invariant invariant : checks) {
            try {
                invariant.check().accept(Collections.unmodifiableList(history));
            } catch (Throwable failure) {
                throw FailureContext.createFailure(invariant.statement(), failure);
            }
        }
    }
}
