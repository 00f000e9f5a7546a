package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import workbook.kit.Todo;
import workbook.testkit.Cycles;

class CyclesTest {
    @Test
    void runsThreeCycles() {
        List<Integer> numbers = new ArrayList<>();
        Cycles.checkCycles("tick", numbers::add);

        assertThat(numbers).containsExactly(1, 2, 3);
    }

    @Test
    void catchesStateThatIsNotReset() {
        AtomicInteger failureCount = new AtomicInteger();

        assertThatThrownBy(() -> Cycles.checkCycles(
                        "restart",
                        _ -> assertThat(failureCount.incrementAndGet()).isOne()))
                .hasMessageStartingWith("In restart 2 of 3 on the same object");
    }

    @Test
    void propagatesATodo() {
        assertThatThrownBy(() -> Cycles.checkCycles("tick", _ -> {
                    throw new Todo("1.1", "count");
                }))
                .isInstanceOf(Todo.class);
    }
}
