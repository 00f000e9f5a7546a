package workbook.testkit;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.mockito.Mockito;
import org.mockito.invocation.Invocation;

/** Replaces Mockito's {@code verifyNoInteractions} and {@code verifyNoMoreInteractions}, which take no description. */
public final class MockAssertions {
    private MockAssertions() {}

    public static void assertNoCalls(String description, Object... mocks) {
        assertNoMatchingCalls(description + "\nExpected no call", _ -> true, mocks);
    }

    /** Asserts that each call to {@code mocks} has been verified. */
    public static void assertNoMoreCalls(String description, Object... mocks) {
        assertNoMatchingCalls(description + "\nExpected no other call", call -> !call.isVerified(), mocks);
    }

    private static void assertNoMatchingCalls(String expectation, Predicate<Invocation> isUnexpected, Object[] mocks) {
        List<String> calls = Arrays.stream(mocks)
                .flatMap(mock -> Mockito.mockingDetails(mock).getInvocations().stream())
                .filter(isUnexpected)
                .map(MockAssertions::formatCall)
                .toList();
        if (!calls.isEmpty()) {
            throw new AssertionError(expectation + ", but your code called:\n  " + String.join("\n  ", calls));
        }
    }

    private static String formatCall(Invocation call) {
        return call.getMethod().getDeclaringClass().getSimpleName() + "."
                + call.getMethod().getName()
                + Arrays.stream(call.getArguments()).map(String::valueOf).collect(Collectors.joining(", ", "(", ")"));
    }
}
