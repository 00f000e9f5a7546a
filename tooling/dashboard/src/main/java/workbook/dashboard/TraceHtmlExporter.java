package workbook.dashboard;

import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import workbook.kit.trace.RelevantEventSelector;
import workbook.kit.trace.TraceEvent;

/** Exports the viewer and a trace as one HTML file, which opens at the invariant violation. */
public final class TraceHtmlExporter {
    /** Bounds the file size. Earlier events are omitted, unless {@link RelevantEventSelector} selects them. */
    static final int MAX_EVENTS = 5_000;

    private TraceHtmlExporter() {}

    public static String renderHtml(String title, List<TraceEvent> trace) {
        List<Integer> relevantIndexes = RelevantEventSelector.selectIndexes(trace);
        int end = relevantIndexes.isEmpty() ? 0 : Collections.max(relevantIndexes) + 1;
        TreeSet<Integer> includedIndexes = new TreeSet<>(relevantIndexes);
        IntStream.range(Math.max(0, end - MAX_EVENTS), end).forEach(includedIndexes::add);
        List<ViewerEvent> events = includedIndexes.stream()
                .map(index -> new ViewerEvent(index + 1L, relevantIndexes.contains(index), trace.get(index)))
                .toList();
        ObjectNode data = JsonNodeFactory.instance.objectNode().put("title", title);
        return HtmlBundler.renderHtml(
                data.set("rows", ViewerEvent.toJson(events)).toString());
    }
}
