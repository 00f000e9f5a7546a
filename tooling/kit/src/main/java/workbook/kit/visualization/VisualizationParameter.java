package workbook.kit.visualization;

import java.util.List;
import workbook.kit.InvalidInputException;

/** A parameter of a visualization. Changing its value restarts the run. */
public sealed interface VisualizationParameter {
    Range SEED = new Range("seed", "Seed", 0, 999_999, 1, 1);

    /** Returns the parameter's name in the page's URL. */
    String name();

    String label();

    String getDefaultValue();

    /** Throws {@link InvalidInputException} if {@code value} is invalid for this parameter. */
    void validateValue(String value);

    /** An integer parameter with inclusive bounds. */
    record Range(String name, String label, int min, int max, int step, int defaultValue)
            implements VisualizationParameter {
        @Override
        public String getDefaultValue() {
            return String.valueOf(defaultValue);
        }

        @Override
        public void validateValue(String value) {
            if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < min || Integer.parseInt(value) > max) {
                throw new InvalidInputException(name + " must be a number from " + min + " to " + max);
            }
        }
    }

    /** A parameter with a fixed list of {@code options}. The first is the default. */
    record Enumeration(String name, String label, List<String> options) implements VisualizationParameter {
        @Override
        public String getDefaultValue() {
            return options.getFirst();
        }

        @Override
        public void validateValue(String value) {
            if (!options.contains(value)) {
                throw new InvalidInputException(name + " must be one of: " + String.join(", ", options));
            }
        }
    }
}
