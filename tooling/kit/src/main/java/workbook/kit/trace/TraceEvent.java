package workbook.kit.trace;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import workbook.kit.time.MonotonicTime;

/** An event recorded by one node. {@code details} preserves insertion order. */
public record TraceEvent(
        MonotonicTime time, String node, Trace.Kind kind, String subject, String text, Map<String, String> details) {

    public TraceEvent {
        details = details.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    /** Creates an event from {@code details} given as alternating keys and values. */
    public static TraceEvent of(
            MonotonicTime time, String node, Trace.Kind kind, String subject, String text, String... details) {
        if (details.length % 2 != 0) {
            throw new IllegalArgumentException("The detail '" + details[details.length - 1] + "' has no value");
        }
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0; i < details.length; i += 2) {
            pairs.put(details[i], details[i + 1]);
        }
        return new TraceEvent(time, node, kind, subject, text, pairs);
    }

    public TraceEvent withoutDetail(String key) {
        Map<String, String> others = new LinkedHashMap<>(details);
        others.remove(key);
        return new TraceEvent(time, node, kind, subject, text, others);
    }

    public Optional<String> findDetail(String key) {
        return Optional.ofNullable(details.get(key));
    }
}
