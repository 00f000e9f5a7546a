package workbook.kit.trace;

import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import workbook.kit.time.MonotonicTime;

/** Selects the trace events that explain an invariant violation. */
public final class RelevantEventSelector {
    private static final int MAX_FAULTS = 8;
    private static final int MAX_CHANGES = 3;

    private final List<TraceEvent> trace;
    private final int violationIndex;
    private final NavigableSet<Integer> selectedIndexes = new TreeSet<>();

    private RelevantEventSelector(List<TraceEvent> trace, int violationIndex) {
        this.trace = trace;
        this.violationIndex = violationIndex;
    }

    /**
     * Returns the indexes of these events in {@code trace}: the faults, the last state changes of the nodes that the
     * violation mentions, the last frame from each of those nodes, the message being handled, and the violation.
     */
    public static List<Integer> selectIndexes(List<TraceEvent> trace) {
        return trace.isEmpty() ? List.of() : new RelevantEventSelector(trace, findViolationIndex(trace)).selectEvents();
    }

    /** Returns the index of the violation event, or of the last event if there is no violation. */
    private static int findViolationIndex(List<TraceEvent> trace) {
        return IntStream.range(0, trace.size())
                .filter(i -> trace.get(i).findDetail(TraceKeys.RULE).isPresent())
                .findFirst()
                .orElse(trace.size() - 1);
    }

    private List<Integer> selectEvents() {
        TraceEvent violation = trace.get(violationIndex);
        Set<String> mentionedNodes = trace.stream()
                .map(TraceEvent::node)
                .distinct()
                .filter(node -> containsNodeName(violation.text(), node))
                .collect(Collectors.toSet());
        Predicate<TraceEvent> onMentionedNode = event -> mentionedNodes.isEmpty()
                || mentionedNodes.contains(event.node())
                || event.node().equals(violation.node());
        selectedIndexes.add(violationIndex);
        selectLastEvents(MAX_FAULTS, RelevantEventSelector::isFault);
        selectLastEvents(MAX_CHANGES, onMentionedNode.and(RelevantEventSelector::isStateChange));
        selectLastEvents(
                1, event -> event.kind() == Trace.Kind.DELIVER && event.time().equals(violation.time()));
        for (String node : mentionedNodes) {
            selectLastEvents(1, event -> isFrameFrom(node, event) && !node.equals(violation.node()));
        }
        return List.copyOf(selectedIndexes);
    }

    private void selectLastEvents(int count, Predicate<TraceEvent> filter) {
        IntStream.iterate(violationIndex - 1, i -> i >= 0, i -> i - 1)
                .filter(i -> filter.test(trace.get(i)))
                .limit(count)
                .forEach(selectedIndexes::add);
    }

    static boolean isFault(TraceEvent event) {
        return event.kind() == Trace.Kind.FAULT
                || (event.kind() == Trace.Kind.TRANSITION
                        && event.findDetail(TraceKeys.FAULT).isPresent());
    }

    private static boolean isStateChange(TraceEvent event) {
        boolean hasChangeKind = event.kind() == Trace.Kind.TRANSITION || event.kind() == Trace.Kind.NOTE;
        return hasChangeKind && !isFault(event) && event.time().isAfter(MonotonicTime.START);
    }

    private static boolean isFrameFrom(String node, TraceEvent event) {
        return event.kind() != Trace.Kind.SEND
                && event.findDetail(TraceKeys.FRAME).isPresent()
                && event.findDetail(TraceKeys.FROM).filter(node::equals).isPresent();
    }

    private static boolean containsNodeName(String text, String node) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(node) + "(?!\\w)")
                .matcher(text)
                .find();
    }
}
