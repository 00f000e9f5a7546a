package workbook.testkitclient;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import workbook.testkit.Reachability;

class ReachabilityTest {
    private record Report(String id) {}

    private static final class Registry {
        static final List<Object> SHARED = new ArrayList<>();

        final Map<Integer, Object> entries = new ConcurrentHashMap<>();
        final BitSet seen = new BitSet();
    }

    private final Registry registry = new Registry();
    private final Report report = new Report("r1");

    @Test
    void namesTheFieldThatRetainsACapturedValue() {
        Report captured = report;
        Supplier<Report> supplier = () -> captured;
        registry.entries.put(1, new AtomicReference<>(List.of(supplier)));

        assertThatThrownBy(() -> Reachability.of(registry).assertReleased("Rule 1", report))
                .hasMessage(
                        "Rule 1\nExpected no remaining reference to Report[id=r1], but it is still reachable through Registry.entries.");
        registry.entries.remove(1);
        Reachability.of(registry).assertReleased("Rule 1", report);
    }

    @Test
    void traversesStaticFields() {
        Registry.SHARED.add(report);
        try {
            assertThatThrownBy(() -> Reachability.of(registry).assertReleased("Rule 1", report))
                    .hasMessageContaining("Registry.SHARED");
        } finally {
            Registry.SHARED.clear();
        }
    }

    @Test
    void skipsExcludedObjectsAndTerminatesOnACycle() {
        List<Report> recorder = List.of(report);
        registry.entries.put(1, recorder);
        registry.entries.put(2, registry);

        Reachability.of(registry, recorder).assertReleased("Rule 1", report);
    }

    @Test
    void catchesRetainedNumbers() {
        assertThatThrownBy(() -> Reachability.of(registry)
                        .assertNoGrowth("Rule 2", number -> registry.entries.put(number, true)))
                .hasMessageEndingWith("retained 400 more elements. The largest growth is in Registry.entries.");
        assertThatThrownBy(() -> Reachability.of(registry).assertNoGrowth("Rule 2", registry.seen::set))
                .hasMessageEndingWith("Registry.seen.");
    }

    @Test
    void acceptsABoundedBuffer() {
        Reachability.of(registry).assertNoGrowth("Rule 2", number -> registry.entries.put(number % 64, number));
    }
}
