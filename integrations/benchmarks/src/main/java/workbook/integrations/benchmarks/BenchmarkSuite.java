package workbook.integrations.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import workbook.integrations.benchmarks.harness.BenchmarkContext;
import workbook.integrations.benchmarks.harness.Comparison;
import workbook.integrations.benchmarks.harness.ComparisonResult;
import workbook.integrations.benchmarks.harness.ComparisonRunner;
import workbook.integrations.benchmarks.harness.ResultFormatter;
import workbook.integrations.benchmarks.processes.ProcessComparisons;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;
import workbook.kit.spi.BenchmarkRunner;
import workbook.kit.spi.CommandContext;

/** Selects benchmark comparisons by name, measures them, and prints each result when it is available. */
public final class BenchmarkSuite implements BenchmarkRunner {
    static List<Comparison> getAllComparisons() {
        return Stream.of(
                        JmhComparisons.createDispatcherComparisons(),
                        JmhComparisons.createStateMachineComparisons(),
                        JmhComparisons.createActorComparisons(),
                        ProcessComparisons.createAll(),
                        List.of(JmhComparisons.createSimulatorComparison()))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void run(Request request, CommandContext context) throws IOException, InterruptedException {
        List<Comparison> comparisons = selectComparisons(getAllComparisons(), request.names());
        Consumer<String> tableOutput = request.json() ? request.progress() : context.out()::println;
        ComparisonRunner runner =
                new ComparisonRunner(new BenchmarkContext(request, context.tempDirectory()), request.rounds());
        List<ComparisonResult> results = new ArrayList<>();
        tableOutput.accept(ResultFormatter.formatHeading());
        for (Comparison comparison : comparisons) {
            ComparisonResult result = runner.measureComparison(comparison, comparisons);
            results.add(result);
            tableOutput.accept(ResultFormatter.formatLine(result));
        }
        if (request.json()) {
            context.out().println(ResultFormatter.toJson(results));
        }
        long failedCount = results.stream()
                .filter(ComparisonResult.Failed.class::isInstance)
                .count();
        if (failedCount > 0) {
            throw new RunFailedException(
                    failedCount + " of " + comparisons.size() + " benchmarks could not be measured");
        }
    }

    static List<Comparison> selectComparisons(List<Comparison> comparisons, List<String> names) {
        for (String name : names) {
            if (comparisons.stream().noneMatch(comparison -> matchesName(comparison, name))) {
                List<String> suggestions = comparisons.stream()
                        .filter(comparison -> name.startsWith(comparison.getGroup() + "/"))
                        .map(Comparison::name)
                        .toList();
                List<String> groups = comparisons.stream()
                        .map(Comparison::getGroup)
                        .distinct()
                        .toList();
                throw new InvalidInputException("there is no benchmark '" + name + "'; choose from "
                        + String.join(", ", suggestions.isEmpty() ? groups : suggestions));
            }
        }
        return comparisons.stream()
                .filter(comparison -> names.isEmpty() || names.stream().anyMatch(name -> matchesName(comparison, name)))
                .toList();
    }

    private static boolean matchesName(Comparison comparison, String name) {
        return name.equals(comparison.name()) || name.equals(comparison.getGroup());
    }
}
