package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.kit.Todo;
import workbook.testkit.ExceptionAssertions;
import workbook.testkit.MockAssertions;
import workbook.testkit.SentenceDisplayNameGenerator;

class AssertionMessagesTest {
    private final IOException diskFull = new IOException("disk full");

    @Test
    void returnsTheExpectedException() {
        assertThat(ExceptionAssertions.assertThrows("Rule 1", IOException.class, this::throwDiskFull))
                .isSameAs(diskFull);
        ExceptionAssertions.assertRethrows("Rule 1", diskFull, this::throwDiskFull);
    }

    @Test
    void statesTheExpectedAndTheActualOutcome() {
        assertThatThrownBy(() -> ExceptionAssertions.assertThrows("Rule 1", IOException.class, () -> {}))
                .hasMessage("Rule 1\nExpected the call to throw IOException, but it returned normally.");
        assertThatThrownBy(() -> ExceptionAssertions.assertDoesNotThrow("Rule 1", this::throwDiskFull))
                .hasMessage("Rule 1\nExpected the call to return normally, but it threw IOException(\"disk full\").");
        assertThatThrownBy(() ->
                        ExceptionAssertions.assertRethrows("Rule 1", new IOException("disk full"), this::throwDiskFull))
                .hasMessageContaining("rethrow the same IOException");
    }

    @Test
    void doesNotCaptureATodo() {
        assertThatThrownBy(() -> ExceptionAssertions.assertThrows("Rule 1", Error.class, () -> {
                    throw new Todo("1.1", "count");
                }))
                .isInstanceOf(Todo.class);
    }

    @Test
    @SuppressWarnings("DirectInvocationOnMock") // The call stands for one by the code under test.
    void listsTheUnexpectedCallsToAMock() throws IOException {
        Appendable output = mock(Appendable.class);
        MockAssertions.assertNoCalls("Rule 2", output);
        output.append("text");

        assertThatThrownBy(() -> MockAssertions.assertNoCalls("Rule 2", output))
                .hasMessage("Rule 2\nExpected no call, but your code called:\n  Appendable.append(text)");
        assertThatThrownBy(() -> MockAssertions.assertNoMoreCalls("Rule 2", output))
                .hasMessageContaining("Expected no other call");
        verify(output).append("text");
        MockAssertions.assertNoMoreCalls("Rule 2", output);
    }

    @Test
    void keepsAName_sApostrophe() throws NoSuchMethodException {
        assertThat(new SentenceDisplayNameGenerator()
                        .generateDisplayNameForMethod(
                                List.of(), getClass(), getClass().getDeclaredMethod("keepsAName_sApostrophe")))
                .isEqualTo("keeps a name's apostrophe");
    }

    private void throwDiskFull() throws IOException {
        throw diskFull;
    }
}
