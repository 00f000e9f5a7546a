package workbook.dashboard;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import workbook.kit.InvalidInputException;
import workbook.kit.time.Clock;
import workbook.kit.time.MonotonicTime;
import workbook.kit.trace.TraceEvent;
import workbook.kit.visualization.Control;
import workbook.kit.visualization.ParameterValues;
import workbook.kit.visualization.Visualization;
import workbook.kit.visualization.VisualizationRun;

/**
 * One browser tab's run of a visualization. The browser stores the events and seeks locally, and calls the server only
 * to fetch more events or to activate a control. An activation at an earlier position replays the run up to that
 * position. Not thread-safe.
 */
final class ViewerSession implements AutoCloseable {
    static final int MAX_ACTIONS = 1_000;

    private static final int MAX_EVENTS_PER_RESPONSE = 5_000;

    /** Bounds one request, so that the viewer can show progress and be interrupted between requests. */
    private static final Duration MAX_ADVANCE_TIME = Duration.ofMillis(250);

    /** The condition on which {@link #advanceTo} stops. */
    enum StopCondition {
        TIME,
        EVENT,
        KEY_EVENT
    }

    private final Visualization visualization;
    private final ParameterValues parameterValues;
    private final List<RecordedAction> actions;
    private final List<ViewerEvent> unsentEvents = new ArrayList<>();
    private VisualizationRun run;
    private int replayedActionCount;
    private long stepCount;

    /** The number of the step in progress, or 0 while the run starts. */
    private long currentStep;

    private boolean sawKeyEvent;

    /** Starts a run. Each of {@code actions} is replayed when the run reaches its position. */
    ViewerSession(Visualization visualization, ParameterValues parameterValues, List<RecordedAction> actions)
            throws IOException {
        if (actions.size() > MAX_ACTIONS) {
            throw createActionLimitError();
        }
        this.visualization = visualization;
        this.parameterValues = parameterValues;
        this.run = visualization.start(parameterValues, this::handleEvent);
        this.actions = new ArrayList<>(run.isReplayable() ? actions : List.of());
    }

    VisualizationRun getRun() {
        return run;
    }

    List<RecordedAction> getActions() {
        return List.copyOf(actions);
    }

    ReplayPosition getPosition() {
        return new ReplayPosition(stepCount, run.now());
    }

    boolean isFinished() {
        return replayedActionCount == actions.size() && run.isFinished();
    }

    /** Removes and returns the events that have not been sent to the viewer. */
    List<ViewerEvent> drainEvents() {
        List<ViewerEvent> events = List.copyOf(unsentEvents);
        unsentEvents.clear();
        return events;
    }

    /** Advances toward {@code deadline}. Returns true if it stopped early at the per-request event or time limit. */
    boolean advanceTo(MonotonicTime deadline, StopCondition stopCondition) {
        Clock stopwatch = Clock.createSystemClock();
        int before = unsentEvents.size();
        sawKeyEvent = false;
        while (!isFinished() && runNextStep(deadline)) {
            if (stopCondition == StopCondition.EVENT
                    ? unsentEvents.size() > before
                    : stopCondition == StopCondition.KEY_EVENT && sawKeyEvent) {
                return false;
            }
            if (unsentEvents.size() >= MAX_EVENTS_PER_RESPONSE
                    || stopwatch.now().nanos() > MAX_ADVANCE_TIME.toNanos()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Rewinds to the position of {@code action}, discards later actions and activates the control. A run that is not
     * replayable activates it at the current time. If the control rejects it, the run remains rewound.
     */
    void activateControl(RecordedAction action) throws IOException {
        Control control = findControl(action.activation().verb());
        if (!run.isReplayable()) {
            control.effect().accept(action.activation().target());
            return;
        }
        rewindTo(action.position());
        actions.subList(replayedActionCount, actions.size()).clear();
        if (actions.size() == MAX_ACTIONS) {
            throw createActionLimitError();
        }
        actions.add(new RecordedAction(getPosition(), action.activation()));
        replayNextAction();
    }

    @Override
    public void close() {
        run.close();
    }

    private void rewindTo(ReplayPosition target) throws IOException {
        if (target.step() > stepCount || target.time().isAfter(run.now())) {
            throw new InvalidInputException("The run has not reached that position.");
        }
        if (target.equals(getPosition())) {
            return;
        }
        run.close();
        stepCount = 0;
        currentStep = 0;
        replayedActionCount = 0;
        run = visualization.start(parameterValues, this::handleEvent);
        unsentEvents.clear();
        while (stepCount < target.step() && runNextStep(target.time())) {
            unsentEvents.clear();
        }
        actions.subList(replayedActionCount, actions.size()).clear();
        if (target.time().isAfter(run.now())) {
            runUntil(target.time());
        }
    }

    private boolean runNextStep(MonotonicTime deadline) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        if (replayedActionCount < actions.size()) {
            ReplayPosition due = actions.get(replayedActionCount).position();
            if (due.step() <= stepCount && !due.time().isAfter(deadline)) {
                if (due.time().isAfter(run.now())) {
                    runUntil(due.time());
                }
                replayNextAction();
                return true;
            }
        }
        return !run.now().isAfter(deadline) && runVisualizationStep(deadline);
    }

    private void runUntil(MonotonicTime time) {
        boolean stepped = true;
        while (stepped) {
            stepped = runVisualizationStep(time);
        }
    }

    private boolean runVisualizationStep(MonotonicTime deadline) {
        currentStep = stepCount + 1;
        boolean stepped = run.runStep(deadline);
        stepCount += stepped ? 1 : 0;
        return stepped;
    }

    /** Replays the next action. If it is rejected, because the code or URL changed, discards it and all later ones. */
    private void replayNextAction() {
        Control.Activation activation = actions.get(replayedActionCount).activation();
        currentStep = stepCount + 1;
        try {
            findControl(activation.verb()).effect().accept(activation.target());
        } catch (InvalidInputException rejection) {
            actions.subList(replayedActionCount, actions.size()).clear();
            throw rejection;
        }
        replayedActionCount++;
        stepCount++;
    }

    private Control findControl(String verb) {
        return run.getControls().stream()
                .filter(control -> control.verb().equals(verb))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("Unknown control '" + verb + "'."));
    }

    private void handleEvent(TraceEvent event) {
        ViewerEvent viewerEvent = ViewerEvent.ofLiveEvent(currentStep, event);
        sawKeyEvent |= viewerEvent.keyEvent();
        unsentEvents.add(viewerEvent);
    }

    private static InvalidInputException createActionLimitError() {
        return new InvalidInputException("A run can have at most " + MAX_ACTIONS + " actions. Restart it.");
    }
}
