package workbook.dashboard;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import workbook.kit.InvalidInputException;
import workbook.kit.time.MonotonicTime;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;

class ViewerSessionTest {
    private final TickVisualization visualization = new TickVisualization();

    @Test
    void replaysActionsIndependentlyOfAdvanceGranularity() throws IOException {
        ViewerSession first = createSession(List.of());
        List<ViewerEvent> events = new ArrayList<>(advanceAndDrainEvents(3, first));
        first.activateControl(createSetTextAction("tock", first.getPosition()));
        first.advanceTo(toTime(60), ViewerSession.StopCondition.EVENT);
        first.activateControl(createSetTextAction("tack", first.getPosition()));
        first.activateControl(createSetTextAction("tuck", first.getPosition()));
        events.addAll(advanceAndDrainEvents(9, first));

        assertThat(advanceAndDrainEvents(9, createSession(first.getActions()))).isEqualTo(events);
        assertThat(getEventTexts(events))
                .containsSubsequence("tick", "tock", "tuck")
                .doesNotContain("tack");
    }

    @Test
    void activateControlAtEarlierPositionDiscardsLaterActions() throws IOException {
        ViewerSession session = createSession(List.of());
        advanceAndDrainEvents(2, session);
        session.activateControl(createSetTextAction("tock", session.getPosition()));
        ViewerEvent earlierEvent = advanceAndDrainEvents(5, session).get(1);
        session.activateControl(createSetTextAction("never", session.getPosition()));
        advanceAndDrainEvents(8, session);

        ReplayPosition position =
                new ReplayPosition(earlierEvent.step(), earlierEvent.event().time());
        session.activateControl(createSetTextAction("again", position));

        assertThat(session.getActions())
                .map(action -> action.activation().target())
                .containsExactly("tock", "again");
        assertThat(session.getPosition()).isEqualTo(new ReplayPosition(earlierEvent.step() + 1, position.time()));
        assertThat(getEventTexts(advanceAndDrainEvents(9, session))).containsOnly("again");
        assertThat(visualization.closeCount).hasValue(1);
    }

    @Test
    void activateControlAtCurrentPositionDoesNotReplay() throws IOException {
        ViewerSession session = createSession(List.of());
        advanceAndDrainEvents(2, session);
        session.activateControl(createSetTextAction("tock", session.getPosition()));

        assertThat(visualization.startCount).hasValue(1);
    }

    @Test
    void doesNotRecordRejectedAction() throws IOException {
        ViewerSession session = createSession(List.of());
        advanceAndDrainEvents(2, session);

        assertThatThrownBy(() -> session.activateControl(createSetTextAction("", session.getPosition())))
                .hasMessage("The text must not be empty.");
        assertThatThrownBy(
                        () -> session.activateControl(createSetTextAction("soon", new ReplayPosition(99, toTime(1)))))
                .hasMessageContaining("not reached that position");
        assertThat(session.getActions()).isEmpty();
        assertThat(getEventTexts(advanceAndDrainEvents(4, session))).containsOnly("tick");
    }

    @Test
    void discardsLaterActionsWhenReplayFails() throws IOException {
        ReplayPosition start = new ReplayPosition(0, MonotonicTime.START);
        ViewerSession session = createSession(List.of(
                new RecordedAction(start, new Control.Activation("unknown-verb", "")),
                createSetTextAction("tock", start)));

        assertThatThrownBy(() -> advanceAndDrainEvents(1, session))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("unknown-verb");
        assertThat(getEventTexts(advanceAndDrainEvents(3, session)))
                .contains("tick")
                .doesNotContain("tock");
    }

    @Test
    void advanceToLimitsEventsPerCall() throws IOException {
        ViewerSession session = createSession(List.of());

        assertThat(session.advanceTo(new MonotonicTime(ReplayPosition.MAX_VALUE), ViewerSession.StopCondition.TIME))
                .isTrue();
        assertThat(session.drainEvents()).hasSizeBetween(2, 5_000);
    }

    @Test
    void rejectsMoreThanMaxActions() throws IOException {
        List<RecordedAction> actions = Collections.nCopies(
                ViewerSession.MAX_ACTIONS + 1, createSetTextAction("tock", new ReplayPosition(0, MonotonicTime.START)));

        createSession(actions.subList(0, ViewerSession.MAX_ACTIONS)).close();
        assertThatThrownBy(() -> createSession(actions)).hasMessageContaining("at most 1000 actions");
    }

    private ViewerSession createSession(List<RecordedAction> actions) throws IOException {
        return new ViewerSession(visualization, ParameterValues.DEFAULTS, actions);
    }

    private static List<ViewerEvent> advanceAndDrainEvents(int seconds, ViewerSession session) {
        boolean hasMore = true;
        while (hasMore) {
            hasMore = session.advanceTo(toTime(seconds), ViewerSession.StopCondition.TIME);
        }
        return session.drainEvents();
    }

    private static List<String> getEventTexts(List<ViewerEvent> events) {
        return events.stream().map(viewerEvent -> viewerEvent.event().text()).toList();
    }

    private static RecordedAction createSetTextAction(String text, ReplayPosition position) {
        return new RecordedAction(position, new Control.Activation("say", text));
    }

    private static MonotonicTime toTime(int seconds) {
        return MonotonicTime.START.plus(ofSeconds(seconds));
    }
}
