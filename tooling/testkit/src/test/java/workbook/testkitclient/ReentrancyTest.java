package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.testkit.Reentrancy;

class ReentrancyTest {
    @Test
    void reentersFromEachInvocationInTurn() {
        List<Integer> reenteredAt = new ArrayList<>();
        Reentrancy.checkEachCallback("add()", reentrancy -> {
            List<Integer> listeners = new ArrayList<>(List.of(1, 2, 3));
            List.copyOf(listeners)
                    .forEach(listener -> reentrancy.onCallback(() -> {
                        listeners.add(4);
                        reenteredAt.add(listener);
                    }));
            assertThat(reentrancy.hasReentered()).isTrue();
        });

        assertThat(reenteredAt).containsExactly(1, 2, 3);
    }

    @Test
    void catchesIterationOverAListThatTheCallbackModifies() {
        assertThatThrownBy(() -> Reentrancy.checkEachCallback("add()", reentrancy -> {
                    List<Integer> listeners = new ArrayList<>(List.of(1, 2));
                    listeners.forEach(_ -> reentrancy.onCallback(() -> listeners.add(3)));
                }))
                .hasMessageStartingWith("When invocation 1 of the callback calls add():")
                .hasCauseInstanceOf(ConcurrentModificationException.class);
    }

    @Test
    void reportsAReentrantCallThatThrows() {
        assertThatThrownBy(() -> Reentrancy.checkEachCallback(
                        "stop()",
                        reentrancy -> reentrancy.onCallback(() -> {
                            throw new IllegalStateException("still running");
                        })))
                .hasRootCauseMessage("still running");
    }

    @Test
    void reportsACallbackThatIsNeverInvoked() {
        assertThatThrownBy(() -> Reentrancy.checkEachCallback("stop()", _ -> {}))
                .hasMessageContaining("never did");
    }
}
