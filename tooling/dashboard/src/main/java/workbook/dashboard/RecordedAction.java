package workbook.dashboard;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import workbook.kit.visualization.Control;

/** A control activation and its position. A run can be replayed from its parameter values and these actions. */
record RecordedAction(ReplayPosition position, Control.Activation activation) {
    static RecordedAction fromJson(JsonNode json) {
        return new RecordedAction(
                ReplayPosition.fromJson(json),
                new Control.Activation(
                        json.path("verb").asString(""), json.path("target").asString("")));
    }

    ObjectNode toJson() {
        return position.toJson().put("verb", activation.verb()).put("target", activation.target());
    }
}
