package workbook.integrations.benchmarks.harness;

import static workbook.integrations.benchmarks.harness.MetricUnit.formatRounded;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.TerminalText;

/** Formats results as table rows or as JSON. */
public final class ResultFormatter {
    private ResultFormatter() {}

    public static String formatHeading() {
        return formatLine("Benchmark", "Workbook", "Baseline", "", "Ratio", "Spread", "Target");
    }

    public static String formatLine(ComparisonResult result) {
        return switch (result) {
            case ComparisonResult.Measured measured -> formatMeasuredLine(measured);
            case ComparisonResult.Failed(Comparison comparison, String reason) ->
                "%-33s not measured: %s".formatted(comparison.name(), TerminalText.escapeLine(reason));
        };
    }

    private static String formatMeasuredLine(ComparisonResult.Measured measured) {
        Comparison comparison = measured.comparison();
        String target = comparison.target().isEmpty()
                ? ""
                : formatRounded(comparison.target().getAsDouble()) + (measured.isBelowTarget() ? "x missed" : "x met");
        return formatLine(
                comparison.name(),
                comparison.unit().formatValue(measured.workbookValue()),
                comparison.baselineName(),
                comparison.unit().formatValue(measured.baselineValue()),
                formatRounded(measured.computeRatio()) + "x",
                formatRounded(measured.minRatio()) + " to " + formatRounded(measured.maxRatio()),
                target);
    }

    public static String toJson(List<ComparisonResult> results) {
        return JsonMapper.shared()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(
                        results.stream().map(ResultFormatter::toJsonFields).toList());
    }

    private static Map<String, @Nullable Object> toJsonFields(ComparisonResult result) {
        Comparison comparison = result.comparison();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", comparison.name());
        fields.put("ratio", result instanceof ComparisonResult.Measured measured ? measured.computeRatio() : null);
        fields.put(
                "target", comparison.target().isPresent() ? comparison.target().getAsDouble() : null);
        fields.put("peer", comparison.baselineName());
        if (result instanceof ComparisonResult.Measured measured) {
            fields.put("lowest", measured.minRatio());
            fields.put("highest", measured.maxRatio());
        } else {
            fields.put("failure", ((ComparisonResult.Failed) result).reason());
        }
        return fields;
    }

    private static String formatLine(Object... columns) {
        return "%-33s %10s  %-11s %10s %7s  %-15s %s".formatted(columns).stripTrailing();
    }
}
