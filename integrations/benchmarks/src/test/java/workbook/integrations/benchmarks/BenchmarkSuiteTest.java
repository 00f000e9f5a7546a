package workbook.integrations.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import workbook.integrations.benchmarks.harness.Comparison;
import workbook.integrations.benchmarks.harness.JmhFork;
import workbook.kit.InvalidInputException;

class BenchmarkSuiteTest {
    private final List<Comparison> comparisons = BenchmarkSuite.getAllComparisons();

    @Test
    void selectsComparisonsByNameOrGroup() {
        assertThat(BenchmarkSuite.selectComparisons(comparisons, List.of("simulator", "dispatcher/chain")))
                .extracting(Comparison::name)
                .containsExactly("dispatcher/chain", "simulator/heartbeats");
        assertThat(BenchmarkSuite.selectComparisons(comparisons, List.of())).isEqualTo(comparisons);
    }

    @Test
    void rejectsUnknownNameAndListsValidNames() {
        assertThatThrownBy(() -> BenchmarkSuite.selectComparisons(comparisons, List.of("dispatch")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("choose from dispatcher, machines");
        assertThatThrownBy(() -> BenchmarkSuite.selectComparisons(comparisons, List.of("dispatcher/ring")))
                .hasMessageContaining("choose from dispatcher/one-producer, ");
    }

    @Test
    void hasUniqueComparisonNames() {
        assertThat(comparisons).extracting(Comparison::name).doesNotHaveDuplicates();
    }

    @Test
    void everyJmhForkNamesExistingBenchmarkMethodAndParameterValue() throws NoSuchFieldException {
        List<JmhFork> forks = comparisons.stream()
                .flatMap(comparison -> comparison.pairs().stream())
                .flatMap(pair -> Stream.of(
                        pair.workbookMetric().run(), pair.baselineMetric().run()))
                .filter(JmhFork.class::isInstance)
                .map(JmhFork.class::cast)
                .toList();

        assertThat(forks).isNotEmpty();
        for (JmhFork fork : forks) {
            assertThat(fork.benchmark().getMethods())
                    .filteredOn(method -> method.isAnnotationPresent(Benchmark.class))
                    .extracting(Method::getName)
                    .contains(fork.method());
            Param parameter =
                    fork.benchmark().getDeclaredField("implementation").getAnnotation(Param.class);
            assertThat(parameter.value()).contains(fork.implementation());
        }
    }
}
