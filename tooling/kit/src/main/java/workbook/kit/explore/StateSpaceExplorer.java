package workbook.kit.explore;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import workbook.kit.explore.ExplorationResult.Violation;

/**
 * Searches a model's states breadth-first, so the first violation found has a shortest action sequence. Models cannot
 * be copied, so a state is restored by replaying its actions on a new model. Not thread-safe.
 */
public final class StateSpaceExplorer {
    private static final int CYCLE_CHECK_RUN_COUNT = 50;
    private static final int FALLBACK_RUN_COUNT = 2000;
    private static final int MAX_RUN_LENGTH = 1000;
    private static final int REPORTED_PREFIX_LENGTH = 40;
    private static final int REPORTED_SUFFIX_LENGTH = 10;

    /** Identifies a state by the path to its parent state and the index of the action executed there. */
    private record ActionPath(@Nullable ActionPath parent, int actionIndex) {}

    private record FrontierState(@Nullable ActionPath path, int actionCount) {}

    private final Supplier<? extends Model> modelFactory;
    private final int maxStates;
    private final Set<Long> visitedFingerprints = new HashSet<>();
    private final Queue<FrontierState> frontier = new ArrayDeque<>();

    private StateSpaceExplorer(Supplier<? extends Model> modelFactory, int maxStates) {
        this.modelFactory = modelFactory;
        this.maxStates = maxStates;
    }

    /**
     * Explores every action sequence, on new models from {@code modelFactory}. A field that records history, such as a
     * counter or a log, makes equivalent states distinct. So the search stops after {@code maxStates} states, and then
     * checks seeded random runs instead. A few random runs also follow an exhaustive search, which does not detect a
     * cycle. A random run that does not end is a violation.
     *
     * @throws IllegalStateException if an action is no longer enabled during a replay
     */
    public static ExplorationResult explore(Supplier<? extends Model> modelFactory, int maxStates) {
        StateSpaceExplorer explorer = new StateSpaceExplorer(modelFactory, maxStates);
        Optional<Violation> violation = explorer.searchBreadthFirst().or(explorer::checkRandomRuns);
        return new ExplorationResult(explorer.visitedFingerprints.size(), explorer.isWithinLimit(), violation);
    }

    private boolean isWithinLimit() {
        return visitedFingerprints.size() <= maxStates;
    }

    private Optional<Violation> searchBreadthFirst() {
        Optional<Violation> violation = visitState(modelFactory.get(), null);
        while (violation.isEmpty() && !frontier.isEmpty() && isWithinLimit()) {
            FrontierState state = frontier.remove();
            for (int action = 0; action < state.actionCount() && violation.isEmpty(); action++) {
                violation = executePath(new ActionPath(state.path(), action));
            }
        }
        return violation;
    }

    private Optional<Violation> executePath(ActionPath path) {
        Model model = replayPath(path.parent(), earlier -> {});
        return executeAction(getLastAction(path, model), path, true).or(() -> visitState(model, path));
    }

    private Optional<Violation> visitState(Model model, @Nullable ActionPath path) {
        if (visitedFingerprints.add(model.computeFingerprint())) {
            frontier.add(new FrontierState(path, model.getEnabledActions().size()));
        }
        return checkInvariants(model, path, true);
    }

    private Optional<Violation> checkRandomRuns() {
        Random random = new Random(0);
        return IntStream.range(0, isWithinLimit() ? CYCLE_CHECK_RUN_COUNT : FALLBACK_RUN_COUNT)
                .mapToObj(runIndex -> {
                    // With a uniform choice, an action that is always enabled, such as a kill, would never occur late.
                    int meanInterval = 1 << (runIndex % 5);
                    return executeRun(count -> random.nextInt(meanInterval) == 0 ? random.nextInt(count) : 0);
                })
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Executes one run. {@code indexSelector} maps the number of enabled actions to the index of the next one. */
    private Optional<Violation> executeRun(IntUnaryOperator indexSelector) {
        Model model = modelFactory.get();
        ActionPath path = null;
        for (int step = 0; step < MAX_RUN_LENGTH; step++) {
            List<ModelAction> actions = model.getEnabledActions();
            if (actions.isEmpty()) {
                return Optional.empty();
            }
            ActionPath next = new ActionPath(path, indexSelector.applyAsInt(actions.size()));
            Optional<Violation> violation = executeAction(actions.get(next.actionIndex()), next, false)
                    .or(() -> checkInvariants(model, next, false));
            if (violation.isPresent()) {
                return violation;
            }
            path = next;
        }
        List<String> descriptions = describePath(path);
        List<String> lastActions = descriptions.stream()
                .skip(MAX_RUN_LENGTH - REPORTED_SUFFIX_LENGTH)
                .map(String::strip)
                .toList();
        String message = "Expected every run to end, but this one has not ended after " + MAX_RUN_LENGTH
                + " actions. Only its first " + REPORTED_PREFIX_LENGTH
                + " actions are numbered below. Its last are:\n  "
                + String.join("\n  ", lastActions);
        return Optional.of(
                new Violation(message, descriptions.subList(0, REPORTED_PREFIX_LENGTH), false, Optional.empty()));
    }

    private Optional<Violation> executeAction(ModelAction action, ActionPath path, boolean shortest) {
        try {
            action.effect().run();
            return Optional.empty();
        } catch (RuntimeException thrown) {
            String message = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
            return Optional.of(new Violation(message, describePath(path), shortest, Optional.of(thrown)));
        }
    }

    private Optional<Violation> checkInvariants(Model model, @Nullable ActionPath path, boolean shortest) {
        return model.findViolation()
                .map(message -> new Violation(message, describePath(path), shortest, Optional.empty()));
    }

    /** Returns the action descriptions of {@code path}. Does not execute the last action, which may throw. */
    private List<String> describePath(@Nullable ActionPath path) {
        List<String> descriptions = new ArrayList<>();
        if (path != null) {
            Model model = replayPath(
                    path.parent(),
                    action -> descriptions.add(action.description().get()));
            descriptions.add(getLastAction(path, model).description().get());
        }
        return descriptions;
    }

    private Model replayPath(@Nullable ActionPath path, Consumer<ModelAction> beforeEach) {
        Deque<ActionPath> steps = new ArrayDeque<>();
        for (ActionPath step = path; step != null; step = step.parent()) {
            steps.push(step);
        }
        Model model = modelFactory.get();
        for (ActionPath step : steps) {
            ModelAction action = getLastAction(step, model);
            beforeEach.accept(action);
            action.effect().run();
        }
        return model;
    }

    private static ModelAction getLastAction(ActionPath path, Model model) {
        List<ModelAction> actions = model.getEnabledActions();
        if (path.actionIndex() >= actions.size()) {
            throw new IllegalStateException(
                    "Replay reached a different state. Does the model use static or random data?");
        }
        return actions.get(path.actionIndex());
    }
}
