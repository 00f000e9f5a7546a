package workbook.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.Trace;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceKeys;

class TraceHtmlExporterTest {
    @Test
    void escapesMarkupInEmbeddedData() {
        String markup = "</script><!--<img src=x>{{data}}$1";
        String html = TraceHtmlExporter.renderHtml(
                markup, List.of(createEvent(markup, Trace.Kind.NOTE, markup, markup, markup)));

        assertThat(html).doesNotContain("<img", "<!--", "http:", "https:");
        assertThat(parseEmbeddedData(html).path("title").stringValue()).isEqualTo(markup);
        assertThat(parseEmbeddedData(html).at("/rows/0/event/node").stringValue())
                .isEqualTo(markup);
    }

    @Test
    void truncatesLongTraceKeepingFaultsAndViolation() {
        List<TraceEvent> trace = new ArrayList<>(List.of(createEvent("a", Trace.Kind.FAULT, "crashes")));
        trace.addAll(Collections.nCopies(
                2 * TraceHtmlExporter.MAX_EVENTS, createEvent("a", Trace.Kind.DELIVER, "receives")));
        trace.add(createEvent("a", Trace.Kind.NOTE, "a violates rule 1", TraceKeys.RULE, "Rule 1"));
        trace.add(createEvent("a", Trace.Kind.NOTE, "continues"));

        JsonNode events =
                parseEmbeddedData(TraceHtmlExporter.renderHtml("title", trace)).path("rows");

        assertThat(events.size()).isEqualTo(TraceHtmlExporter.MAX_EVENTS + 1);
        assertThat(events.get(0).path("line").stringValue()).isEqualTo("a crashes");
        assertThat(events.get(TraceHtmlExporter.MAX_EVENTS).path("line").stringValue())
                .isEqualTo("a violates rule 1");
    }

    private static JsonNode parseEmbeddedData(String html) {
        int start = html.indexOf('>', html.indexOf("id=\"data\"")) + 1;
        return JsonMapper.shared().readTree(html.substring(start, html.indexOf("</script>", start)));
    }

    private static TraceEvent createEvent(String node, Trace.Kind kind, String text, String... details) {
        return TraceEvent.of(MonotonicTime.START, node, kind, node, text, details);
    }
}
