package workbook.kit.visualization;

import java.util.Map;

/** The values of a visualization's parameters, by name. A missing parameter has its default value. */
public record ParameterValues(Map<String, String> values) {
    public static final ParameterValues DEFAULTS = new ParameterValues(Map.of());

    public ParameterValues {
        values = Map.copyOf(values);
    }

    /**
     * Returns the value of {@code parameter}, or throws {@link workbook.kit.InvalidInputException} if it is invalid.
     */
    public String getString(VisualizationParameter parameter) {
        String value = values.getOrDefault(parameter.name(), parameter.getDefaultValue());
        parameter.validateValue(value);
        return value;
    }

    public int getInt(VisualizationParameter.Range range) {
        return Integer.parseInt(getString(range));
    }
}
