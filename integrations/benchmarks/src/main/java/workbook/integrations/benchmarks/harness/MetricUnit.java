package workbook.integrations.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The unit of a metric. Values are stored in the base unit and scaled only for display. */
public enum MetricUnit {
    MILLIONS_PER_SECOND(true, 1e6, " M/s"),
    THOUSANDS_PER_SECOND(true, 1e3, " k/s"),
    TIMES_REAL_TIME(true, 1, " s/s"),
    SECONDS(false, 1, " s"),
    BYTES(false, 1, " B"),
    MEBIBYTES(false, 1 << 20, " MiB");

    private static final MathContext THREE_DIGITS = new MathContext(3, RoundingMode.HALF_EVEN);

    private final boolean higherIsBetter;
    private final double scale;
    private final String suffix;

    MetricUnit(boolean higherIsBetter, double scale, String suffix) {
        this.higherIsBetter = higherIsBetter;
        this.scale = scale;
        this.suffix = suffix;
    }

    /** Returns the ratio of the two values. It is greater than 1 if {@code workbookValue} is better. */
    double computeRatio(double workbookValue, double baselineValue) {
        return higherIsBetter ? workbookValue / baselineValue : baselineValue / workbookValue;
    }

    String formatValue(double value) {
        return formatRounded(value / scale) + suffix;
    }

    static String formatRounded(double number) {
        return BigDecimal.valueOf(number)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }
}
