package workbook.dashboard;

import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationParameter;
import workbook.kit.visualization.VisualizationRun;

/** Serializes the parameters and controls from which the page builds its inputs and buttons. */
final class VisualizationJson {
    private VisualizationJson() {}

    static ArrayNode serializeParameters(Visualization visualization, ParameterValues values) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (VisualizationParameter parameter : visualization.getParameters()) {
            ObjectNode json = array.addObject()
                    .put("name", parameter.name())
                    .put("label", parameter.label())
                    .put("value", values.getString(parameter));
            switch (parameter) {
                case VisualizationParameter.Range range ->
                    json.put("least", range.min()).put("most", range.max()).put("step", range.step());
                case VisualizationParameter.Enumeration enumeration ->
                    enumeration.options().forEach(json.putArray("options")::add);
            }
        }
        return array;
    }

    static ArrayNode serializeControls(VisualizationRun run) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        run.getControls()
                .forEach(control -> array.addObject()
                        .put("verb", control.verb())
                        .put("label", control.label())
                        .put("target", control.target().name()));
        return array;
    }
}
