package workbook.integrations.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import workbook.kit.RunFailedException;
import workbook.kit.Todo;

class ResultLatchTest {
    private final Thread.UncaughtExceptionHandler originalHandler = Thread.getDefaultUncaughtExceptionHandler();
    private final ResultLatch resultLatch = new ResultLatch();

    @AfterEach
    void restoreGlobalHandlers() {
        Thread.setDefaultUncaughtExceptionHandler(originalHandler);
        Todo.setListener(todo -> {});
    }

    @Test
    void awaitResultThrowsOnUnexpectedValue() throws InterruptedException {
        resultLatch.complete(7);
        resultLatch.complete(8);

        resultLatch.awaitResult(7);
        assertThatThrownBy(() -> resultLatch.awaitResult(7)).hasMessage("incorrect result: expected 7, but was 8");
    }

    @Test
    void awaitResultReportsCaughtTodo() {
        Todo todo = new Todo("2.2", "queue an event");

        assertThatThrownBy(() -> resultLatch.awaitResult(7)).hasMessage(todo.getMessage());
    }

    @Test
    void extractsFailureCauseFromJmhOutput() {
        StringWriter log = new StringWriter().append("# Warmup Iteration   1: <failure>\n\n");
        new RunFailedException("incorrect result: expected 7, but was 8").printStackTrace(new PrintWriter(log, true));

        assertThat(JmhFork.extractFailureCause(log.toString())).isEqualTo("incorrect result: expected 7, but was 8");
        assertThat(JmhFork.extractFailureCause("# Fork: 1 of 1\ndisk full\n")).isEqualTo("JMH failed: disk full");
    }
}
