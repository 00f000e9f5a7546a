package workbook.dashboard;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import workbook.kit.InvalidInputException;
import workbook.kit.time.MonotonicTime;

/**
 * A position in a run: after {@code step} steps and all events due by {@code time}. The time alone is ambiguous,
 * because many steps can have the same timestamp.
 */
record ReplayPosition(long step, MonotonicTime time) {
    /** Exceeds the duration of any run, and is exactly representable as a JavaScript number. */
    static final long MAX_VALUE = 1L << 52;

    static ReplayPosition fromJson(JsonNode json) {
        return new ReplayPosition(parseNumber(json.path("step")), new MonotonicTime(parseNumber(json.path("nanos"))));
    }

    ObjectNode toJson() {
        return JsonNodeFactory.instance.objectNode().put("step", step).put("nanos", time.nanos());
    }

    static long parseNumber(JsonNode json) {
        if (!json.isIntegralNumber()
                || !json.canConvertToLong()
                || json.longValue() < 0
                || json.longValue() > MAX_VALUE) {
            throw new InvalidInputException("\"step\" and \"nanos\" must be integers from 0 to " + MAX_VALUE);
        }
        return json.longValue();
    }
}
