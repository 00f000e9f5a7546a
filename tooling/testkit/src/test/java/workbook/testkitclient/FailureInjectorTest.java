package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import workbook.testkit.ExceptionAssertions;
import workbook.testkit.FailureInjector;

class FailureInjectorTest {
    @Test
    void injectsEachKindIntoEachCall() {
        List<String> failures = new ArrayList<>();
        FailureInjector.checkEachCall(injector -> {
            Closeable resource = injector.wrap(Closeable.class, () -> {});
            injector.assertPropagates("Rule 1", resource::close);
            injector.assertPropagates("Rule 1", resource::close);
            failures.add(injector.findInjectedFailure()
                    .map(failure -> failure.getClass().getSimpleName())
                    .orElse("none"));
            assertThat(injector.hasFailed("Closeable.close")).isEqualTo(failures.size() > 1);
        });

        assertThat(String.join(" ", failures))
                .isEqualTo("none" + " IOException RuntimeException InjectedError RuntimeException".repeat(2));
    }

    @Test
    void catchesACleanupThatMissesErrors() {
        assertThatThrownBy(() -> FailureInjector.checkEachCall(injector -> {
                    AtomicInteger heldCount = new AtomicInteger(1);
                    ExceptionAssertions.captureThrowable(() -> {
                        try {
                            injector.onCall("Thread.start");
                            heldCount.decrementAndGet();
                        } catch (RuntimeException _) {
                            heldCount.decrementAndGet();
                        }
                    });
                    assertThat(heldCount).as("The slot is released").hasValue(0);
                }))
                .hasMessageStartingWith("When call 1 to Thread.start throws InjectedError")
                .hasMessageContaining("The slot is released");
    }

    @Test
    void catchesADereferencedNullMessage() {
        assertThatThrownBy(() -> FailureInjector.checkEachCall(injector -> {
                    Throwable thrown = ExceptionAssertions.captureThrowable(() -> injector.onCall("Task.run"));
                    if (thrown != null) {
                        assertThat(thrown.getMessage()).isNotNull();
                    }
                }))
                .hasMessageStartingWith("When call 1 to Task.run throws RuntimeException with a null message:");
    }

    @Test
    void rejectsAScenarioThatCannotInjectAFailure() {
        assertThatThrownBy(() -> FailureInjector.checkEachCall(_ -> {})).hasMessageContaining("made no call");
        assertThatThrownBy(() ->
                        FailureInjector.checkEachCall(injector -> injector.wrap(Runnable.class, () -> {}, "start")))
                .hasRootCauseMessage("java.lang.Runnable has no method start");
    }
}
